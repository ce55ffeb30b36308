//! A Universal Dependencies tagger, lemmatiser and parser on the states of a frozen encoder.
//!
//! [`TextParser`] brings its own encoder. [`StateParser`] parses from states that you have already
//! computed for another model, and [`train`] makes a [`ParserModel`] from any treebank.
//!
//! ```
//! use ud_parser::TextParser;
//! use ud_syntax::Parser;
//!
//! let parser = TextParser::english()?;
//! let tree = parser.parse(&[vec!["The", "cats", "were", "sleeping"]])?.remove(0)?;
//! let cats = &tree.words()[1];
//! assert_eq!((&*cats.lemma, &*cats.relation, tree.head(1)), ("cat", "nsubj", Some(3)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
