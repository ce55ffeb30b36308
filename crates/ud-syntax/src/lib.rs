//! CoNLL-U, dependency trees and syntax features.
//!
//! A [`Parser`] gives each sentence a [`Tree`], and a [`FeatureSet`] turns that into columns of
//! numbers for a model. Words are counted from 0 everywhere but in CoNLL-U's own HEAD column.
//!
//! ```
//! use ud_syntax::{Coverage, FeatureSet, Parser, Reader, StoredParses};
//!
//! let conllu = "1\tDogs\tdog\tNOUN\t_\tNumber=Plur\t2\tnsubj\t_\t_\n\
//!               2\tbark\tbark\tVERB\t_\tVerbForm=Fin\t0\troot\t_\t_\n";
//! let parser: StoredParses = Reader::from_reader(conllu.as_bytes(), "stanza.conllu")
//!     .collect::<Result<_, _>>()?;
//! let tokens = vec!["Dogs", "bark"];
//! let parses = parser.parse(std::slice::from_ref(&tokens))?;
//!
//! let features = FeatureSet::builtin().select(&["relation", "clause-depth"])?;
//! let (mut columns, mut coverage) = (Vec::new(), Coverage::default());
//! features.write(&tokens, &parses[0], &mut columns, &mut coverage)?;
//! assert_eq!(columns.len(), 2 * (46 + 6));
//! assert_eq!(coverage.fallbacks(), 0);
//! # Ok::<(), ud_syntax::Error>(())
//! ```

mod accuracy;
mod clauses;
mod coverage;
mod error;
mod feature;
mod feature_set;
mod features;
mod parser;
mod reader;
mod sentence;
mod tree;
mod word;

pub use accuracy::Accuracy;
pub use coverage::Coverage;
pub use error::{Error, TreeError};
pub use feature::{FeatureLayout, SyntaxFeature, Value};
pub use feature_set::FeatureSet;
pub use parser::{Fallback, Parse, Parser, StoredParses};
pub use reader::Reader;
pub use sentence::Sentence;
pub use tree::Tree;
pub use word::Word;
