//! Learners' text as sentences and tokens with offsets, and corpora in one shape.

mod bea;
mod corpus;

pub use bea::{BeaDocument, CharacterEdit};
pub use corpus::{Annotation, Corpus, CorpusError, CorpusFormat, Entry, Gold, Labelled, Origin};
