//! Classifiers that score each word, or each gap, from an encoder's word vectors.
//!
//! A word's input is its vector, its syntax columns and a boundary flag. A gap's input is that of
//! the word on its left and then on its right, where a sentence's edge is all zeros but the flag.
//!
//! ```
//! use bart_features::{Encoder, EncoderOptions, EncoderSource};
//! use ged_heads::{Design, Examples, Features, Recipe, Task, train};
//!
//! let encoder = Encoder::load(&EncoderSource::default(), &EncoderOptions::default())?;
//! let sentence = encoder.tokenizer().pieces(&["He", "walk", "home"])?;
//! let features = Features::without_syntax(encoder.encode(&[sentence])?);
//!
//! let examples = Examples::new(&features, Task::Word, [[false, true, false]])?;
//! let trained = train(&[Design::mlp()], &examples, &examples, &Recipe::default())?;
//! assert_eq!(trained[0].head.parameter_count(), 105_345);
//! assert_eq!(trained[0].head.scores(&features)?.len(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calibration;
mod error;
mod examples;
mod features;
mod head;
mod joint;
mod lexical;
mod task;
mod training;

pub use error::Error;
pub use examples::Examples;
pub use features::{Features, Layout, PAPER_SYNTAX_COLUMNS};
pub use head::{Head, Shape, Verdict};
pub use joint::{HeadOutputs, Target};
pub use lexical::{LexicalExamples, LexicalFeatures, LexicalHead, LexicalRecipe, LexicalShape};
pub use task::Task;
pub use training::{Design, Recipe, Trained, train};
