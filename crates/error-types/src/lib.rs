//! Error types for edits, in any language.
//!
//! An [`Analysis`] puts each edit of some M2 sentences between its written and its corrected
//! sentence, parsed by any [`Parser`](ud_syntax::Parser) or by none.
//!
//! ```
//! use error_types::{Analysis, Operation};
//! use m2_labels::{Annotator, Edit, Sentence};
//!
//! let mut sentence = Sentence::new(["She", "is", "teacher"]);
//! sentence.push(Edit::new(2..2, "M:DET", "a", Annotator(0)))?;
//! let analysis = Analysis::new([&sentence], None)?;
//! let edit = analysis.edits().next().unwrap().context;
//! assert_eq!(edit.operation(), Operation::Insertion);
//! assert_eq!(edit.corrected.words()[0].form, "a");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod context;
mod error;
mod maxent;

pub use analysis::{Analysis, AnalyzedEdit};
pub use context::{EditInContext, Operation, Side};
pub use error::Error;
pub use maxent::{
    Candidate, Depth, Evaluation, FeatureVector, Features, MAX_TYPES, Provenance, Review,
    TrainingOptions, TypeModel,
};

mod confusion;
mod sercl;

pub use confusion::{ConfusionMatrix, Layout};
pub use sercl::{
    FeatureChange, NO_WORD, Profile, RecallBound, RecallBounds, Representatives, Sercl, Similarity,
    Survey, SurveyedEdit,
};
