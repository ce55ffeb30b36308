//! A corpus's edits, reduced to what SErCl's analyses need.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter;

use m2_labels::{Annotator, Sentence};
use ud_syntax::Parser;

use super::{FeatureChange, Representatives, Sercl};
use crate::{Analysis, ConfusionMatrix, EditInContext, Error, Operation};

/// How many sentences' parses are in memory at once.
const BATCH: usize = 2048;

/// The edits of a corpus, each as its two representative words. Surveys can be collected into one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    edits: Vec<SurveyedEdit>,
    unparsed: usize,
}

/// One edit of a [`Survey`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SurveyedEdit {
    /// Its type in the corpus's own scheme.
    pub given_type: String,
    /// The words that stand for it.
    pub words: Representatives,
}

impl Survey {
    /// Surveys one annotator's corrections. Only the sentences that have one are parsed.
    pub fn new<'s>(
        sentences: impl IntoIterator<Item = &'s Sentence>,
        annotator: Annotator,
        parser: &dyn Parser,
    ) -> Result<Self, Error> {
        let mut survey = Self::default();
        for batch in batches(sentences, annotator) {
            survey.add_all(&Analysis::new(&batch, Some(parser))?);
        }
        Ok(survey)
    }

    pub(super) fn add_all(&mut self, analysis: &Analysis<'_>) {
        analysis.edits().for_each(|edit| self.add(&edit.context, edit.edit.error_type()));
    }

    /// Adds an edit. One that leaves its words as they are is no edit.
    pub fn add(&mut self, edit: &EditInContext<'_>, given_type: &str) {
        let [source, corrected] =
            [edit.source, edit.corrected].map(|side| side.words().iter().map(|word| &word.form));
        if source.eq(corrected) {
            return;
        }
        match Representatives::of(edit) {
            Some(words) => self.edits.push(SurveyedEdit { given_type: given_type.into(), words }),
            None => self.unparsed += 1,
        }
    }

    /// The edits, in the order given.
    pub fn edits(&self) -> &[SurveyedEdit] {
        &self.edits
    }

    /// How many more were left out, because their sentence had no parse.
    pub fn unparsed(&self) -> usize {
        self.unparsed
    }

    /// The survey of some of the edits.
    #[must_use]
    pub fn filter(&self, keep: impl Fn(&SurveyedEdit) -> bool) -> Self {
        Self { edits: self.edits.iter().filter(|edit| keep(edit)).cloned().collect(), unparsed: 0 }
    }

    /// The survey of the edits that [add, remove or change a label](Sercl::is_syntactic).
    #[must_use]
    pub fn syntactic(&self, scheme: Sercl) -> Self {
        self.filter(|edit| scheme.is_syntactic(&edit.words))
    }

    /// The survey of the edits that do one of these things.
    #[must_use]
    pub fn doing(&self, operations: &[Operation]) -> Self {
        self.filter(|edit| operations.contains(&edit.words.operation()))
    }

    /// Each type with its number of edits, the commonest first.
    pub fn types(&self, scheme: Sercl) -> Vec<(String, u64)> {
        commonest(self.words().map(|words| scheme.type_of(words)))
    }

    /// The written part of speech, in rows, against the corrected one.
    pub fn pos_matrix(&self) -> ConfusionMatrix {
        self.words().map(Representatives::pos).collect()
    }

    /// The written relation, in rows, against the corrected one.
    pub fn relation_matrix(&self) -> ConfusionMatrix {
        self.words().map(Representatives::relation).collect()
    }

    /// A feature's written value, in rows, against its corrected one, for the replacements in which
    /// both words have the tag `upos` and that feature.
    pub fn feature_matrix(&self, upos: &str, feature: &str) -> ConfusionMatrix {
        (self.words().filter(|words| words.pos() == (upos, upos)))
            .filter_map(|words| {
                words.source()?.feature(feature).zip(words.corrected()?.feature(feature))
            })
            .collect()
    }

    /// Each tag and feature whose [matrix](Self::feature_matrix) has cells off the diagonal, those
    /// with the most changes first.
    pub fn changed_features(&self) -> Vec<(&str, &str)> {
        let same_tag = self.words().filter(|words| !Sercl::Pos.is_syntactic(words));
        let changes = same_tag.flat_map(|words| {
            let changes = words.feature_changes().into_iter().filter(FeatureChange::is_on_both);
            changes.map(|change| (words.pos().0, change.name))
        });
        commonest(changes).into_iter().map(|(feature, _)| feature).collect()
    }

    /// [Cramér's V](ConfusionMatrix::cramers_v) between the types by part of speech and those by
    /// relation: how far they tell the same.
    pub fn association(&self) -> Option<f64> {
        let types = |words| (Sercl::Pos.type_of(words), Sercl::Relation.type_of(words));
        ConfusionMatrix::from_iter(self.words().map(types)).cramers_v()
    }

    /// A scheme's types, in rows, against the corpus's own. See [`ConfusionMatrix::overlap`].
    pub fn against_given(&self, scheme: Sercl) -> ConfusionMatrix {
        self.edits.iter().map(|edit| (scheme.type_of(&edit.words), &edit.given_type)).collect()
    }

    fn words(&self) -> impl Iterator<Item = &Representatives> {
        self.edits.iter().map(|edit| &edit.words)
    }
}

impl FromIterator<Self> for Survey {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), |mut whole, part| {
            whole.edits.extend(part.edits);
            whole.unparsed += part.unparsed;
            whole
        })
    }
}

fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Vec<(T, u64)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

/// The sentences that the annotator read, without the others' edits, which so need no parse.
pub(super) fn batches<'s>(
    sentences: impl IntoIterator<Item = &'s Sentence>,
    annotator: Annotator,
) -> impl Iterator<Item = Vec<Sentence>> {
    let read = sentences.into_iter().filter(move |sentence| sentence.has_labels_by(annotator));
    let mut own = read.map(move |sentence| only(annotator, sentence));
    iter::repeat_with(move || own.by_ref().take(BATCH).collect::<Vec<_>>())
        .take_while(|batch| !batch.is_empty())
}

fn only(annotator: Annotator, sentence: &Sentence) -> Sentence {
    let mut own = Sentence::new(sentence.tokens());
    for edit in sentence.edits_by(annotator) {
        own.push(edit.clone()).expect("the edit lay in the same tokens");
    }
    own
}
