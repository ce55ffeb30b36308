//! Scores of a classifier: on edits that it has not seen, or by cross-validation.

use std::collections::HashSet;

use corpus_audit::Fold;
use ged_metrics::{Beta, Breakdown, Counts};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::Depth;
use super::model::TypeModel;
use super::training::{TrainingOptions, check_types, gold_type};
use crate::{AnalyzedEdit, ConfusionMatrix, Error};

/// How a model's types compare with those that the edits had. It holds at least one edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    confusion: ConfusionMatrix,
    /// Each answer's probability, and whether it was right.
    answers: Vec<(f32, bool)>,
    from_forms: usize,
}

/// What it costs, and leaves, when a person reviews the edits below some probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Review {
    /// The share of the edits that are reviewed.
    pub share: f64,
    /// The accuracy on the others, or 0 if there are none.
    pub accuracy_of_rest: f64,
}

struct Answer<'a> {
    gold: &'a str,
    given: String,
    probability: f32,
    depth: Depth,
}

impl TypeModel {
    /// Types the edits, and compares with the types that they have.
    pub fn evaluate<'a>(
        &self,
        edits: impl IntoIterator<Item = AnalyzedEdit<'a>>,
    ) -> Result<Evaluation, Error> {
        let edits = Vec::from_iter(edits);
        check_types(edits.iter().map(gold_type))?;
        Evaluation::new(self.answers(&edits))
    }

    /// Trains a model for each fold, and pools their scores. The `folds` number the sentences of
    /// the edits' [`Analysis`](crate::Analysis).
    pub fn cross_validate<'a>(
        edits: impl IntoIterator<Item = AnalyzedEdit<'a>>,
        folds: &[Fold],
        options: &TrainingOptions,
    ) -> Result<Evaluation, Error> {
        let edits = Vec::from_iter(edits);
        check_types(edits.iter().map(gold_type))?;
        let within = |sentences: &[usize]| {
            let sentences = HashSet::<_>::from_iter(sentences);
            Vec::from_iter(edits.iter().filter(|edit| sentences.contains(&edit.sentence)).copied())
        };
        let answers = folds.par_iter().map(|fold| match within(&fold.test) {
            test if test.is_empty() => Ok(Vec::new()),
            test => Ok(Self::train_for(&within(&fold.train), Some(&test), options)?.answers(&test)),
        });
        let answers: Vec<_> = answers.collect::<Result<_, Error>>()?;
        Evaluation::new(answers.into_iter().flatten().collect())
    }

    fn answers<'a>(&self, edits: &[AnalyzedEdit<'a>]) -> Vec<Answer<'a>> {
        let answer = |edit: &AnalyzedEdit<'a>| {
            let (best, depth) = (self.candidates(&edit.context)[0], self.depth_for(&edit.context));
            let (given, probability) = (best.error_type.to_owned(), best.probability);
            Answer { gold: gold_type(edit), given, probability, depth }
        };
        edits.par_iter().map(answer).collect()
    }
}

impl Evaluation {
    fn new(answers: Vec<Answer<'_>>) -> Result<Self, Error> {
        if answers.is_empty() {
            return Err(Error::NoEdits);
        }
        let outcome = |answer: &Answer<'_>| (answer.probability, answer.gold == answer.given);
        Ok(Self {
            confusion: answers.iter().map(|answer| (answer.gold, &answer.given)).collect(),
            answers: answers.iter().map(outcome).collect(),
            from_forms: answers.iter().filter(|answer| answer.depth == Depth::Forms).count(),
        })
    }

    /// How many edits were scored.
    pub fn edit_count(&self) -> usize {
        self.answers.len()
    }

    /// How many of them were typed [from their forms alone](TypeModel::depth_for).
    pub fn from_forms_count(&self) -> usize {
        self.from_forms
    }

    /// The share of the edits that got their own type.
    pub fn accuracy(&self) -> f64 {
        self.confusion.diagonal() as f64 / self.edit_count() as f64
    }

    /// The counts of each type that an edit had or got.
    pub fn by_type(&self) -> Breakdown<&str> {
        let counts = self.confusion.cells().flat_map(|(gold, given, count)| {
            let (right, wrong) = if gold == given { (count, 0) } else { (0, count) };
            [(gold, Counts::new(right, 0, wrong)), (given, Counts::new(0, wrong, 0))]
        });
        counts.collect()
    }

    /// The mean F1 of the types that the edits had.
    pub fn macro_f1(&self) -> f64 {
        let mut counts = self.by_type().values();
        counts.retain(|counts| counts.tp + counts.fn_ > 0);
        counts.iter().map(|counts| counts.f(Beta::ONE)).sum::<f64>() / counts.len() as f64
    }

    /// The types that the edits had, in rows, by those that they got.
    pub fn confusion(&self) -> &ConfusionMatrix {
        &self.confusion
    }

    /// What comes of reviewing each edit whose likeliest type has a probability under `below`.
    pub fn review(&self, below: f32) -> Review {
        let sure = self.answers.iter().filter(|(probability, _)| *probability >= below);
        let rest = Counts::from_pairs(sure.map(|&(_, is_right)| (is_right, true)));
        let share = 1.0 - (rest.tp + rest.fp) as f64 / self.edit_count() as f64;
        Review { share, accuracy_of_rest: rest.precision() }
    }
}
