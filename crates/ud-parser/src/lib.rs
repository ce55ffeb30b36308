//! A Universal Dependencies tagger, lemmatiser and parser on the states of a frozen encoder.

mod batch;
mod checkpoint;
mod error;
mod labels;
mod layers;
mod lemma;
mod model;
mod network;
mod spanning_tree;
mod spelling;
mod state_parser;
mod text_parser;
mod train;
mod treebank;

pub use bart_features::{Encoder, EncoderOptions, EncoderSource};
pub use batch::SEGMENT_WORDS;
pub use error::Error;
pub use model::ParserModel;
pub use model_store::Provenance;
pub use state_parser::StateParser;
pub use text_parser::TextParser;
pub use train::{Epoch, TrainingOptions, train};
