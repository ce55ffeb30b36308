use ged_metrics::{Calibration, Counts, Decisions, DetectionCounts, FalseAlarms};
use learner_text::Gold;
use m2_labels::Sentence;

use crate::{
    Annotator, CheckOptions, Corpus, Detector, Error, Flag, Labels, Progress, TokenizedSentence,
};

/// How a detector's flags compare with a corpus's labels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// How many sentences were scored. Those that only other annotators marked are not.
    pub sentences: usize,
    /// The words' counts and the gaps', unless the corpus or the model has only folded labels.
    pub words_and_gaps: Option<(Counts, Counts)>,
    /// The view that published scores use: a gap counts as the word after it.
    pub folded: Counts,
    /// Flags on the sentences that have no error.
    pub false_alarms: FalseAlarms,
    /// The share of the true flags whose type is right, if the corpus has the model's types.
    pub type_accuracy: Option<f64>,
    /// How well the scores of the words and gaps, or else the folded ones, serve as probabilities.
    pub calibration: Calibration,
    /// How many sentences had no tree, if the model uses syntax.
    pub syntax_unknown: usize,
}

impl Detector {
    /// Checks a corpus's sentences, and scores the flags against one annotator's labels.
    pub fn evaluate(
        &self,
        corpus: &Corpus,
        annotator: Annotator,
        options: &CheckOptions,
        progress: &Progress,
    ) -> Result<Evaluation, Error> {
        let labelled = corpus.labelled(annotator)?;
        let sentences: Vec<_> =
            labelled.entries.iter().map(|entry| entry.tokens().to_vec()).collect();
        let count = sentences.len();
        let sentences =
            sentences.into_iter().map(|words| Ok(TokenizedSentence::from_tokens(words)));

        let apart = self.manifest.has_gap_head() && matches!(labelled.gold, Gold::WordsAndGaps(_));
        let mut calibration = Calibration::default();
        let (mut total, mut right_types, mut syntax_unknown) = (DetectionCounts::default(), 0, 0);
        for (index, checked) in self.check_stream((0..).zip(sentences), options)? {
            let entry = labelled.entries[index];
            let checked = checked.map_err(|error: Error| error.at(entry.location()))?;
            let flags = checked.labels();
            let no_gaps = vec![false; flags.gaps().len()];
            let gold = match &labelled.gold {
                Gold::WordsAndGaps(gold) => decisions(&gold[index])?,
                Gold::Folded(gold) => Decisions::new(&gold[index], &no_gaps)?,
            };
            total += DetectionCounts::of_sentence(gold, decisions(&flags)?)?;
            let (words, gaps) = (checked.scores().words(), checked.scores().gaps());
            let either = || words.iter().zip(gaps).map(|(word, gap)| word.max(*gap));
            let (labels, scores): (Vec<_>, Vec<_>) = match &labelled.gold {
                Gold::Folded(gold) => (gold[index].clone(), either().collect()),
                Gold::WordsAndGaps(gold) if !apart => gold[index].folded().zip(either()).unzip(),
                Gold::WordsAndGaps(gold) => {
                    gold[index].iter().map(|(at, label)| (label, checked.scores()[at])).unzip()
                }
            };
            calibration.add(&labels, &scores)?;
            let is_right = |flag: &&Flag| {
                entry.sentence().is_some_and(|gold| has_its_type(flag, gold, annotator))
            };
            right_types += checked.flags().iter().filter(is_right).count();
            syntax_unknown += usize::from(checked.syntax_unknown());
            progress.report("checking", index + 1, count);
        }

        let mut edits =
            corpus.entries().iter().filter_map(|entry| entry.sentence()).flat_map(Sentence::edits);
        let same_scheme = edits.any(|edit| {
            self.manifest.types.all().any(|known| known.name() == Some(edit.error_type()))
        });
        let true_flags = total.words.tp + total.gaps.tp;
        Ok(Evaluation {
            sentences: count,
            words_and_gaps: apart.then_some((total.words, total.gaps)),
            folded: total.folded,
            false_alarms: total.false_alarms,
            type_accuracy: (same_scheme && true_flags > 0)
                .then(|| right_types as f64 / true_flags as f64),
            calibration,
            syntax_unknown,
        })
    }
}

fn decisions(labels: &Labels) -> Result<Decisions<'_>, ged_metrics::Error> {
    Decisions::new(labels.words(), labels.gaps())
}

fn has_its_type(flag: &Flag, gold: &Sentence, annotator: Annotator) -> bool {
    let mut edits =
        gold.edits_by(annotator).filter(|edit| Some(edit.error_type()) == flag.error_type());
    edits.any(|edit| edit.positions().any(|position| position == flag.position))
}
