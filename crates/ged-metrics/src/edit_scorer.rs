use std::cmp::Reverse;
use std::ops::Range;

use crate::{Breakdown, Counts, Edit, EditMode, EditOptions, Error};

/// No sentence is this long. The bound keeps a wrong span from being split into tokens for ever.
const MAX_SPAN_END: usize = 1 << 24;

/// Scores a system's edits against a reference, sentence by sentence, as ERRANT does.
///
/// With several annotators on either side, each sentence takes the pair that gives the best F
/// score so far, rounded to four places. Ties go to more TP, then fewer FP, then fewer FN, then
/// the pair that comes first. The order of the sentences can therefore matter.
///
/// ```
/// use ged_metrics::{Counts, Edit, EditOptions, EditScorer, Tier};
///
/// let system = [Edit::new(1..2, "R:VERB:SVA", "walks")];
/// let gold = [
///     Edit::new(1..2, "R:VERB:TENSE", "walked"),
///     Edit::new(1..2, "R:VERB:SVA", "walks").by(1),
///     Edit::new(3..3, "M:PUNCT", ".").by(1),
/// ];
/// let mut scorer = EditScorer::new(EditOptions::default());
/// assert_eq!(scorer.add(&system, &gold)?.reference, 1);
/// assert_eq!(scorer.total(), Counts::new(1, 0, 1));
/// let by_operation = scorer.by_type().regroup(|name| Tier::Operation.of(name));
/// assert_eq!(by_operation.get("M"), Counts::new(0, 0, 1));
/// # Ok::<(), ged_metrics::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct EditScorer {
    options: EditOptions,
    total: Counts,
    by_type: Breakdown<String>,
    totals_only: bool,
}

/// One annotator of the hypothesis against one of the reference, on one sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pairing {
    /// The hypothesis's annotator.
    pub hypothesis: u32,
    /// The reference's annotator.
    pub reference: u32,
    /// Their counts on this sentence.
    pub counts: Counts,
}

/// A [`Pairing`] with what was compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation<'a> {
    /// The annotators and their counts.
    pub pairing: Pairing,
    /// The hypothesis's scored edits, in order of span. Token detection has one for each token.
    pub hypothesis: Vec<Edit<'a>>,
    /// The reference's, likewise.
    pub reference: Vec<Edit<'a>>,
    /// The counts by error type.
    pub by_type: Breakdown<&'a str>,
}

/// What one annotator contributes to a sentence, in order of span.
struct Annotation<'a> {
    annotator: u32,
    edits: Vec<Edit<'a>>,
}

impl EditScorer {
    /// A scorer that has seen no sentence.
    pub fn new(options: EditOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// A scorer that saves time by leaving [`by_type`](Self::by_type) empty.
    pub fn totals_only(options: EditOptions) -> Self {
        Self { totals_only: true, ..Self::new(options) }
    }

    /// Scores the next sentence, and tells which annotators it chose.
    /// An empty list stands for annotator 0's `noop`.
    pub fn add(
        &mut self,
        hypothesis: &[Edit<'_>],
        reference: &[Edit<'_>],
    ) -> Result<Pairing, Error> {
        let (hypotheses, references) = (self.split(hypothesis)?, self.split(reference)?);
        let merit = |&(hypothesis, reference): &(&Annotation<'_>, &Annotation<'_>)| {
            let counts: Counts = outcomes(&self.options, hypothesis, reference).map(|o| o.1).sum();
            let f = (self.total + counts).errant_scores(self.options.beta).rounded().f;
            (f, counts.tp, Reverse(counts.fp), Reverse(counts.fn_))
        };
        let (hypothesis, reference) = pairs(&hypotheses, &references)
            .reduce(|best, next| if merit(&next) > merit(&best) { next } else { best })
            .expect("each side has an annotator");

        let mut counts = Counts::default();
        for (error_type, outcome) in outcomes(&self.options, hypothesis, reference) {
            counts += outcome;
            if !self.totals_only {
                self.by_type.add_borrowed(error_type, outcome);
            }
        }
        self.total += counts;
        Ok(Pairing { hypothesis: hypothesis.annotator, reference: reference.annotator, counts })
    }

    /// Every pair of annotators that [`add`](Self::add) would choose from. It adds nothing.
    pub fn explain<'a>(
        &self,
        hypothesis: &[Edit<'a>],
        reference: &[Edit<'a>],
    ) -> Result<Vec<Explanation<'a>>, Error> {
        let (hypotheses, references) = (self.split(hypothesis)?, self.split(reference)?);
        let explanations = pairs(&hypotheses, &references).map(|(hypothesis, reference)| {
            let by_type: Breakdown<_> = outcomes(&self.options, hypothesis, reference).collect();
            Explanation {
                pairing: Pairing {
                    hypothesis: hypothesis.annotator,
                    reference: reference.annotator,
                    counts: by_type.total(),
                },
                hypothesis: hypothesis.edits.clone(),
                reference: reference.edits.clone(),
                by_type,
            }
        });
        Ok(explanations.collect())
    }

    /// How this scorer counts.
    pub fn options(&self) -> &EditOptions {
        &self.options
    }

    /// The counts so far. [`Counts::errant_scores`] turns them into ERRANT's figures.
    pub fn total(&self) -> Counts {
        self.total
    }

    /// The counts so far by error type: the system's for FP, and the reference's for TP and FN.
    pub fn by_type(&self) -> &Breakdown<String> {
        &self.by_type
    }

    /// The annotators in order of appearance. One whose edits are all left out is still there.
    fn split<'a>(&self, edits: &[Edit<'a>]) -> Result<Vec<Annotation<'a>>, Error> {
        let annotation = |annotator| Annotation { annotator, edits: Vec::new() };
        let mut annotations = vec![annotation(edits.first().map_or(0, |edit| edit.annotator))];
        for edit in edits {
            let known = annotations.iter().rposition(|known| known.annotator == edit.annotator);
            let index = known.unwrap_or_else(|| {
                annotations.push(annotation(edit.annotator));
                annotations.len() - 1
            });
            let Some(span) = edit.span.clone() else { continue };
            if span.start > span.end || span.end > MAX_SPAN_END {
                return Err(Error::Span(span));
            }
            if !self.options.keeps(edit, &span) {
                continue;
            }
            let scored = &mut annotations[index].edits;
            if self.options.mode == EditMode::TokenDetection {
                let tokens = span.start..span.end.max(span.start + 1);
                scored.extend(tokens.map(|at| Edit { span: Some(at..at + 1), ..edit.clone() }));
            } else {
                scored.push(edit.clone());
            }
        }
        annotations.iter_mut().for_each(|annotation| annotation.edits.sort_by_key(place));
        Ok(annotations)
    }
}

impl Annotation<'_> {
    fn has(&self, wanted: &Edit<'_>, options: &EditOptions) -> bool {
        let first = self.edits.partition_point(|edit| place(edit) < place(wanted));
        let mut same_span = self.edits[first..].iter().take_while(|edit| edit.span == wanted.span);
        same_span.any(|edit| options.agree(edit, wanted))
    }
}

fn place(edit: &Edit<'_>) -> Option<(usize, usize)> {
    edit.span.as_ref().map(|&Range { start, end }| (start, end))
}

fn pairs<'a, A, B>(left: &'a [A], right: &'a [B]) -> impl Iterator<Item = (&'a A, &'a B)> {
    left.iter().flat_map(move |left| right.iter().map(move |right| (left, right)))
}

/// Each reference edit is a TP or an FN, and each hypothesis edit that matches none is an FP.
fn outcomes<'a, 'b>(
    options: &'b EditOptions,
    hypothesis: &'b Annotation<'a>,
    reference: &'b Annotation<'a>,
) -> impl Iterator<Item = (&'a str, Counts)> + use<'a, 'b> {
    let wanted = reference.edits.iter().map(|edit| (edit, (true, hypothesis.has(edit, options))));
    let unwanted = hypothesis.edits.iter().filter(|edit| !reference.has(edit, options));
    wanted
        .chain(unwanted.map(|edit| (edit, (false, true))))
        .map(|(edit, labels)| (edit.error_type, Counts::from_pairs([labels])))
}
