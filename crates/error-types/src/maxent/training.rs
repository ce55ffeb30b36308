//! From typed edits to a model.

use std::collections::{BTreeMap, BTreeSet};

use m2_labels::Sentence;
use model_store::Provenance;
use rayon::prelude::*;

use super::features::{Depth, Features, View};
use super::fit::{Examples, Recipe, fit};
use super::lexicon::Lexicon;
use super::logistic::Logistic;
use super::model::{Scope, TypeModel};
use crate::{AnalyzedEdit, Error};

/// The most types that a model learns. More are likelier to be free text than a tag set.
pub const MAX_TYPES: usize = 4096;
/// What corpora without types write in their place.
const PLACEHOLDERS: [&str; 6] = ["", "NA", "-NONE-", "M", "R", "U"];

/// How a [`TypeModel`] is trained.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TrainingOptions {
    /// What it sees of an edit.
    pub features: Features,
    /// Correctly spelled words of the language, with which [`Features::Full`] tells misspellings
    /// from wrong words. Without them it knows only the words of the corrected sentences.
    pub word_list: Vec<String>,
    /// Decides the order of the edits, and which features each step leaves out.
    pub seed: u64,
    /// What the model records of its data.
    pub provenance: Provenance,
}

impl TypeModel {
    /// Learns the types that the edits have. The same edits and options give the same model, on
    /// any number of threads.
    pub fn train<'a>(
        edits: impl IntoIterator<Item = AnalyzedEdit<'a>>,
        options: &TrainingOptions,
    ) -> Result<Self, Error> {
        Self::train_for(&Vec::from_iter(edits), None, options)
    }

    /// Fails if the sentences' edits could not be learned from or scored. Call it before a long
    /// parse.
    pub fn check_typed<'a>(sentences: impl IntoIterator<Item = &'a Sentence>) -> Result<(), Error> {
        let edits = sentences.into_iter().flat_map(Sentence::edits);
        let corrected = edits.filter(|edit| edit.corrections().next().is_some());
        check_types(corrected.map(|edit| edit.error_type().trim()))
    }

    /// Given the `test` edits that the model is for, it leaves out the parts that they do not use.
    pub(super) fn train_for(
        edits: &[AnalyzedEdit<'_>],
        test: Option<&[AnalyzedEdit<'_>]>,
        options: &TrainingOptions,
    ) -> Result<Self, Error> {
        check_types(edits.iter().map(gold_type))?;
        let features = options.features;
        let corrected = edits.iter().map(|edit| edit.context.corrected);
        let lexicon = Lexicon::learn(corrected, &options.word_list);

        // The depth that at least half of the edits have.
        let mut depths: Vec<_> = edits.iter().map(|edit| Depth::of(&edit.context)).collect();
        let usual = *depths.select_nth_unstable((edits.len() - 1) / 2).1;
        let is_shallow = |edit: &AnalyzedEdit<'_>| lexicon.usable_depth(&edit.context) < usual;
        let needs_forms = test.is_none_or(|test| test.iter().any(is_shallow));
        let depths = BTreeSet::from([usual, if needs_forms { Depth::Forms } else { usual }]);

        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for edit in edits {
            let operation = features.operation(&edit.context);
            for &depth in depths.range(..=Depth::of(&edit.context)) {
                groups.entry((depth, operation)).or_default().push(edit);
            }
        }
        let parts = groups.into_par_iter().map(|((depth, operation), edits)| {
            let (types, logistic) = learn(&edits, View { depth, lexicon: &lexicon }, options);
            (Scope { depth, operation, types }, logistic)
        });
        let parts = parts.collect();
        Ok(Self { features, provenance: options.provenance.clone(), lexicon, parts })
    }
}

/// An edit's type, less any space around it.
pub(super) fn gold_type<'a>(edit: &AnalyzedEdit<'a>) -> &'a str {
    edit.edit.error_type().trim()
}

/// Fails unless there are edits, with types of their own, and not too many of those.
pub(super) fn check_types<'a>(types: impl Iterator<Item = &'a str>) -> Result<(), Error> {
    let types: BTreeSet<_> = types.collect();
    match types.len() {
        0 => Err(Error::NoEdits),
        count if count > MAX_TYPES => Err(Error::TooManyTypes(count)),
        _ if types.iter().all(|name| PLACEHOLDERS.contains(name)) => {
            Err(Error::Untyped(types.into_iter().map(String::from).collect()))
        }
        _ => Ok(()),
    }
}

fn learn(
    edits: &[&AnalyzedEdit<'_>],
    view: View<'_>,
    options: &TrainingOptions,
) -> (Vec<String>, Logistic) {
    let types = Vec::from_iter(edits.iter().copied().map(gold_type).collect::<BTreeSet<_>>());
    let mut examples = Examples::default();
    for edit in edits {
        let class = types.partition_point(|&name| name < gold_type(edit));
        examples.push(&options.features.extract(&edit.context, view), class as u16);
    }
    let recipe = if options.features == Features::Full { Recipe::REDUNDANT } else { Recipe::PLAIN };
    let logistic = fit(examples, types.len(), recipe, options.seed);
    (types.into_iter().map(String::from).collect(), logistic)
}
