//! Errors for each word written, so that corpora of different sizes compare.

use std::collections::BTreeMap;

use m2_labels::{Annotator, Sentence};
use ud_syntax::{Parser, Tree, Word};

use super::survey::batches;
use super::{NO_WORD, Survey};
use crate::{Analysis, ConfusionMatrix, Error, Side};

/// What correction does to each part of speech in a corpus, such as one proficiency level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    survey: Survey,
    words: BTreeMap<String, u64>,
    edits: ConfusionMatrix,
    unparsed: usize,
}

/// How alike two [`Profile`]s' [rates](Profile::rate) are, over the
/// [lexical tags](Profile::lexical_tags) that both have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    /// Pearson's r over all the rates. Most words keep their tag, so it is near 1 for any two.
    pub correlation: Option<f64>,
    /// Pearson's r over the rates of errors alone: the stricter measure.
    pub error_correlation: Option<f64>,
    /// The mean of the absolute differences between the rates.
    pub mean_difference: Option<f64>,
}

impl Profile {
    /// Surveys one annotator's corrections, and counts the words of every sentence, edited or not.
    /// Sentences that only other annotators marked are left out.
    pub fn new<'s>(
        sentences: impl IntoIterator<Item = &'s Sentence>,
        annotator: Annotator,
        parser: &dyn Parser,
    ) -> Result<Self, Error> {
        let (mut survey, mut words, mut unparsed) = (Survey::default(), BTreeMap::new(), 0);
        for batch in batches(sentences, annotator) {
            let analysis = Analysis::new(&batch, Some(parser))?;
            survey.add_all(&analysis);
            let edited: BTreeMap<_, _> =
                analysis.edits().map(|edit| (edit.sentence, edit.context.source)).collect();
            count(&mut words, edited.values().flat_map(Side::sentence));

            let others = batch.iter().enumerate().filter(|(index, _)| !edited.contains_key(index));
            let others = others.map(|(_, other)| other.tokens().iter().map(|t| &**t).collect());
            let parses = parser.parse(&Vec::from_iter(others))?;
            count(&mut words, parses.iter().flatten().flat_map(Tree::words));
            unparsed += parses.iter().filter(|parse| parse.is_err()).count();
        }
        Ok(Self { edits: survey.pos_matrix(), survey, words, unparsed })
    }

    /// The profile of a survey, given all the words that were written, edited or not.
    pub fn from_survey<'w>(survey: Survey, written: impl IntoIterator<Item = &'w Word>) -> Self {
        let mut words = BTreeMap::new();
        count(&mut words, written);
        Self { edits: survey.pos_matrix(), survey, words, unparsed: 0 }
    }

    /// The edits.
    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    /// How many sentences without an edit had no parse. Their words are not counted, so the rates
    /// of errors are too high.
    pub fn unparsed_sentences(&self) -> usize {
        self.unparsed
    }

    /// Each tag, with the number of words that have it.
    pub fn tags(&self) -> impl Iterator<Item = (&str, u64)> {
        self.words.iter().map(|(tag, &count)| (&**tag, count))
    }

    /// The tags but `INTJ`, `SYM` and `X`, which parsers and treebanks use very differently.
    pub fn lexical_tags(&self) -> impl Iterator<Item = &str> {
        self.tags().map(|(tag, _)| tag).filter(|tag| !matches!(*tag, "INTJ" | "SYM" | "X"))
    }

    /// The share of the words tagged `tag` that no edit removes or gives another tag.
    pub fn survival(&self, tag: &str) -> Option<f64> {
        let lost = self.edits.cells().filter(|&(from, to, _)| from == tag && to != tag);
        let lost: u64 = lost.map(|(.., count)| count).sum();
        self.words.get(tag).map(|&words| words.saturating_sub(lost) as f64 / words as f64)
    }

    /// The share of the words tagged `source` that end up as `corrected`, or as [`NO_WORD`]. With
    /// that as the source, it is the insertions for each word of any tag.
    pub fn rate(&self, source: &str, corrected: &str) -> Option<f64> {
        let words = match source {
            _ if source == corrected => return self.survival(source),
            NO_WORD => self.words.values().copied().reduce(|sum, count| sum + count),
            _ => self.words.get(source).copied(),
        };
        words.map(|words| self.edits.get(source, corrected) as f64 / words as f64)
    }

    /// Compares two corpora, or two parsers on one corpus.
    pub fn similarity(&self, other: &Self) -> Similarity {
        let shared = self.lexical_tags().filter(|&tag| other.words.contains_key(tag));
        let tags = Vec::from_iter(shared.chain([NO_WORD]));
        let (mut all, mut errors) = (Vec::new(), Vec::new());
        for (source, corrected) in tags.iter().flat_map(|a| tags.iter().map(move |b| (a, b))) {
            let rates = self.rate(source, corrected).zip(other.rate(source, corrected));
            all.extend(rates);
            errors.extend(rates.filter(|_| source != corrected));
        }
        Similarity {
            correlation: pearson(&all),
            error_correlation: pearson(&errors),
            mean_difference: mean(&all, |(ours, theirs)| (ours - theirs).abs()),
        }
    }
}

fn count<'w>(tags: &mut BTreeMap<String, u64>, words: impl IntoIterator<Item = &'w Word>) {
    for word in words.into_iter().filter(|word| word.upos != "_") {
        *tags.entry(word.upos.clone()).or_default() += 1;
    }
}

fn mean(pairs: &[(f64, f64)], value: impl Fn(&(f64, f64)) -> f64) -> Option<f64> {
    (!pairs.is_empty()).then(|| pairs.iter().map(value).sum::<f64>() / pairs.len() as f64)
}

/// `None` where either side does not vary.
fn pearson(pairs: &[(f64, f64)]) -> Option<f64> {
    let (mean_x, mean_y) = (mean(pairs, |(x, _)| *x)?, mean(pairs, |(_, y)| *y)?);
    let covariance = mean(pairs, |(x, y)| (x - mean_x) * (y - mean_y))?;
    let variances =
        mean(pairs, |(x, _)| (x - mean_x).powi(2))? * mean(pairs, |(_, y)| (y - mean_y).powi(2))?;
    (variances > 0.0).then(|| (covariance / variances.sqrt()).clamp(-1.0, 1.0))
}
