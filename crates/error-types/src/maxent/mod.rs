//! The maximum-entropy classifier of Oyama, Komachi and Matsumoto (2013), with better features.

mod evaluation;
mod features;
mod fit;
mod key;
mod lexicon;
mod logistic;
mod model;
mod storage;
mod token;
mod training;

pub use evaluation::{Evaluation, Review};
pub use features::{Depth, Features};
pub use model::{Candidate, FeatureVector, TypeModel};
pub use model_store::Provenance;
pub use training::{MAX_TYPES, TrainingOptions};
