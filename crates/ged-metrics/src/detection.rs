use std::ops::Range;

use crate::additive::additive;
use crate::counts::ratio;
use crate::{Counts, Error};

/// Which decisions are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    /// One for each word.
    Word,
    /// One for each gap.
    Gap,
    /// One for each word, which is positive when it or the gap before it is.
    Folded,
}

/// Which of a sentence's n words and n + 1 gaps are positive. Gap j lies before word j.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decisions<'a> {
    words: &'a [bool],
    gaps: &'a [bool],
}

impl<'a> Decisions<'a> {
    /// Joins the words' labels and the gaps', of which there must be one more.
    pub fn new(words: &'a [bool], gaps: &'a [bool]) -> Result<Self, Error> {
        if gaps.len() == words.len() + 1 {
            Ok(Self { words, gaps })
        } else {
            Err(Error::GapCount { words: words.len(), gaps: gaps.len() })
        }
    }

    /// How many of the positions that a gold edit marks these decisions find (TP) and miss (FN).
    /// An empty span is an insertion. Sum the results by error type for each type's recall.
    ///
    /// ```
    /// use ged_metrics::{Breakdown, Decisions, View};
    ///
    /// let flags = Decisions::new(&[false, true, false], &[false; 4])?;
    /// let mut by_type = Breakdown::new();
    /// for (error_type, span) in [("R:WO", 1..3), ("M:DET", 0..0)] {
    ///     by_type.add(error_type, flags.found(span, View::Folded)?);
    /// }
    /// assert_eq!(by_type.get("R:WO").recall(), 0.5);
    /// # Ok::<(), ged_metrics::Error>(())
    /// ```
    pub fn found(self, span: Range<usize>, view: View) -> Result<Counts, Error> {
        let words = self.words.get(span.clone()).ok_or_else(|| Error::Span(span.clone()))?;
        let against_gold = |flagged| (true, flagged);
        Ok(match view {
            View::Word => Counts::from_pairs(words.iter().copied().map(against_gold)),
            View::Gap if span.is_empty() => Counts::from_pairs([(true, self.gaps[span.start])]),
            View::Gap => Counts::default(),
            View::Folded => {
                let rest =
                    Self { words: &self.words[span.start..], gaps: &self.gaps[span.start..] };
                Counts::from_pairs(rest.folded().take(words.len().max(1)).map(against_gold))
            }
        })
    }

    fn folded(self) -> impl Iterator<Item = bool> {
        self.words.iter().zip(self.gaps).map(|(word, gap)| word | gap)
    }
}

/// A detector's results on one sentence, or on the sum of many, in every view.
///
/// ```
/// use ged_metrics::{Counts, Decisions, DetectionCounts};
///
/// // A word is missing before the second word; the detector blames that word instead.
/// let gold = Decisions::new(&[false, false], &[false, true, false])?;
/// let flags = Decisions::new(&[false, true], &[false, false, false])?;
///
/// let mut total = DetectionCounts::default();
/// total += DetectionCounts::of_sentence(gold, flags)?;
/// assert_eq!(total.words, Counts::new(0, 1, 0));
/// assert_eq!(total.gaps, Counts::new(0, 0, 1));
/// assert_eq!(total.folded, Counts::new(1, 0, 0));
/// # Ok::<(), ged_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DetectionCounts {
    /// How many sentences were scored.
    pub sentences: u64,
    /// One decision for each word.
    pub words: Counts,
    /// One decision for each gap.
    pub gaps: Counts,
    /// The view that published scores use: word i is positive when word i or gap i is, in gold
    /// and in flags alike, and the final gap is dropped.
    pub folded: Counts,
    /// Flags on the sentences that have no error.
    pub false_alarms: FalseAlarms,
}

additive!(DetectionCounts { sentences, words, gaps, folded, false_alarms });

impl DetectionCounts {
    /// Scores one sentence. Both sides must have the same number of words.
    pub fn of_sentence(gold: Decisions<'_>, predicted: Decisions<'_>) -> Result<Self, Error> {
        let words = Counts::from_labels(gold.words, predicted.words)?;
        let gaps = Counts::from_labels(gold.gaps, predicted.gaps)?;
        let folded = Counts::from_pairs(gold.folded().zip(predicted.folded()));
        let both = words + gaps;
        let clean = both.tp + both.fn_ == 0;
        let alarm = |counts: Counts| u64::from(clean && counts.fp > 0);
        let false_alarms = FalseAlarms {
            clean_sentences: u64::from(clean),
            word: alarm(words),
            gap: alarm(gaps),
            either: alarm(both),
        };
        Ok(Self { sentences: 1, words, gaps, folded, false_alarms })
    }

    /// The counts of one view.
    pub fn view(self, view: View) -> Counts {
        match view {
            View::Word => self.words,
            View::Gap => self.gaps,
            View::Folded => self.folded,
        }
    }
}

/// How many sentences with no gold error were flagged. Each rate is 0 when there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FalseAlarms {
    /// Sentences with no positive word and no positive gap in gold.
    pub clean_sentences: u64,
    /// Those with a flagged word.
    pub word: u64,
    /// Those with a flagged gap.
    pub gap: u64,
    /// Those with any flag.
    pub either: u64,
}

additive!(FalseAlarms { clean_sentences, word, gap, either });

impl FalseAlarms {
    /// The share of clean sentences with a flagged word.
    pub fn word_rate(self) -> f64 {
        self.rate(self.word)
    }

    /// The share of clean sentences with a flagged gap.
    pub fn gap_rate(self) -> f64 {
        self.rate(self.gap)
    }

    /// The share of clean sentences with any flag.
    pub fn either_rate(self) -> f64 {
        self.rate(self.either)
    }

    fn rate(self, flagged: u64) -> f64 {
        ratio(flagged as f64, self.clean_sentences as f64)
    }
}
