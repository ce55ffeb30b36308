//! A trained classifier of edits.

use model_store::Provenance;
use serde::{Deserialize, Serialize};

use super::features::{Depth, Features, View};
use super::key::Key;
use super::lexicon::Lexicon;
use super::logistic::Logistic;
use crate::{EditInContext, Operation};

/// A maximum-entropy classifier that gives edits the types of one tag set.
///
/// One that learned from analysed edits also types those that have only their forms, less well. It
/// holds hashes, and no word of its training data.
///
/// ```
/// use error_types::{Analysis, TrainingOptions, TypeModel};
/// use m2_labels::{Annotator, Edit, Sentence};
///
/// let edited = |text: &str, span, error_type, correction| {
///     let mut sentence = Sentence::new(text.split(' '));
///     sentence.push(Edit::new(span, error_type, correction, Annotator(0))).map(|()| sentence)
/// };
/// let typed = [edited("two cat", 1..2, "number", "cats")?, edited("in Monday", 0..1, "word", "on")?];
/// let model = TypeModel::train(Analysis::new(&typed, None)?.edits(), &TrainingOptions::default())?;
///
/// let untyped = [edited("three hat", 1..2, "NA", "hats")?];
/// let retyped = Analysis::new(&untyped, None)?.retyped(|edit| model.classify(&edit.context));
/// assert_eq!(retyped[0].edits()[0].error_type(), "number");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct TypeModel {
    pub(super) features: Features,
    pub(super) provenance: Provenance,
    pub(super) lexicon: Lexicon,
    /// Never empty.
    pub(super) parts: Vec<(Scope, Logistic)>,
}

/// The edits that one part of a model takes, and the types that it gives them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Scope {
    pub depth: Depth,
    /// `None` for every operation.
    pub operation: Option<Operation>,
    /// Its classes, sorted.
    pub types: Vec<String>,
}

/// A type, and how likely it is to be an edit's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Candidate<'a> {
    /// The type.
    #[serde(rename = "type")]
    pub error_type: &'a str,
    /// From 0 to 1.
    pub probability: f32,
}

/// What a model sees of an edit, to try another learner on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FeatureVector {
    /// Edits of each operation are learned apart, unless this is `None`.
    pub operation: Option<Operation>,
    /// The hashes of the binary features that the edit has, sorted.
    pub features: Vec<u32>,
}

impl TypeModel {
    /// The edit's likeliest type.
    pub fn classify(&self, edit: &EditInContext<'_>) -> &str {
        self.candidates(edit)[0].error_type
    }

    /// Every type that the edit may have, the likeliest first. Their probabilities add up to 1.
    ///
    /// With [`Features::Full`] those are the types that training gave to edits of its operation.
    pub fn candidates(&self, edit: &EditInContext<'_>) -> Vec<Candidate<'_>> {
        let (scope, logistic) = self.part(edit);
        let probabilities = logistic.probabilities(&self.extract(edit, scope));
        let mut candidates: Vec<_> = (scope.types.iter().zip(probabilities))
            .map(|(error_type, probability)| Candidate { error_type, probability })
            .collect();
        candidates.sort_by(|one, other| other.probability.total_cmp(&one.probability));
        candidates
    }

    /// The features from which the edit is typed.
    pub fn feature_vector(&self, edit: &EditInContext<'_>) -> FeatureVector {
        let (scope, _) = self.part(edit);
        FeatureVector { operation: scope.operation, features: self.extract(edit, scope) }
    }

    /// Every type that it gives, sorted.
    pub fn types(&self) -> Vec<&str> {
        let types = self.parts.iter().flat_map(|(scope, _)| &scope.types);
        let mut types: Vec<_> = types.map(String::as_str).collect();
        types.sort_unstable();
        types.dedup();
        types
    }

    /// Its set of features.
    pub fn features(&self) -> Features {
        self.features
    }

    /// The most that it can use of an analysis. At [`Depth::Forms`], parsing for it is wasted.
    pub fn depth(&self) -> Depth {
        self.parts.iter().map(|(scope, _)| scope.depth).max().unwrap_or(Depth::Forms)
    }

    /// What it uses of this edit's analysis. That is only the forms if the analysis is shallower
    /// than that of training, or has another tag set.
    pub fn depth_for(&self, edit: &EditInContext<'_>) -> Depth {
        self.part(edit).0.depth
    }

    /// Its training data and terms.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    fn extract(&self, edit: &EditInContext<'_>, scope: &Scope) -> Vec<Key> {
        self.features.extract(edit, View { depth: scope.depth, lexicon: &self.lexicon })
    }

    /// The deepest part that the edit's analysis allows, for its operation if training had that.
    fn part(&self, edit: &EditInContext<'_>) -> &(Scope, Logistic) {
        let (depth, operation) = (self.lexicon.usable_depth(edit), self.features.operation(edit));
        let fit = |(scope, _): &&(Scope, _)| {
            (scope.depth <= depth, scope.operation == operation, scope.depth, scope.operation)
        };
        self.parts.iter().max_by_key(fit).expect("a model has a part")
    }
}

impl std::fmt::Debug for TypeModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("TypeModel");
        fields.field("features", &self.features).field("types", &self.types());
        fields.finish_non_exhaustive()
    }
}
