use ged_metrics::{Counts, Decisions, DetectionCounts, FalseAlarms};
use learner_text::Gold;

use crate::{Annotator, Corpus, Detector, Error, Labels, Progress, TokenizedSentence};

/// How a detector's flags compare with a corpus's labels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// How many sentences were scored.
    pub sentences: usize,
    /// How many were not, because only other annotators marked them.
    pub skipped: usize,
    /// The words' counts and the gaps', unless the corpus has only folded labels.
    pub words_and_gaps: Option<(Counts, Counts)>,
    /// The view that published scores use: a gap counts as the word after it.
    pub folded: Counts,
    /// Flags on the sentences that have no error.
    pub false_alarms: FalseAlarms,
}

impl Detector {
    /// Checks a corpus's sentences, and scores the flags against one annotator's labels.
    pub fn evaluate(
        &self,
        corpus: &Corpus,
        annotator: Annotator,
        progress: &Progress,
    ) -> Result<Evaluation, Error> {
        let labelled = corpus.labelled(annotator)?;
        let sentences: Vec<_> =
            labelled.entries.iter().map(|entry| entry.tokens().to_vec()).collect();
        let count = sentences.len();
        let sentences =
            sentences.into_iter().map(|words| Ok(TokenizedSentence::from_tokens(words)));

        let mut total = DetectionCounts::default();
        for (index, checked) in self.check_stream((0..).zip(sentences))? {
            let at = |error: Error| error.at(labelled.entries[index].location());
            let flags = checked.map_err(at)?.labels();
            total += match &labelled.gold {
                Gold::WordsAndGaps(gold) => {
                    DetectionCounts::of_sentence(decisions(&gold[index])?, decisions(&flags)?)?
                }
                Gold::Folded(gold) => {
                    let no_gaps = vec![false; gold[index].len() + 1];
                    DetectionCounts::of_sentence(
                        Decisions::new(&gold[index], &no_gaps)?,
                        decisions(&flags)?,
                    )?
                }
            };
            progress.report("checking", index + 1, count);
        }
        Ok(Evaluation {
            sentences: count,
            skipped: labelled.skipped.len(),
            words_and_gaps: matches!(labelled.gold, Gold::WordsAndGaps(_))
                .then_some((total.words, total.gaps)),
            folded: total.folded,
            false_alarms: total.false_alarms,
        })
    }
}

fn decisions(labels: &Labels) -> Result<Decisions<'_>, ged_metrics::Error> {
    Decisions::new(labels.words(), labels.gaps())
}
