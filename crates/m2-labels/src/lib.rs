//! Sentences, edits, and word and gap labels; M2 and token TSV files.
//!
//! A sentence of n words has n word labels and n + 1 gap labels. An edit over a span marks each
//! word in it, and a pure insertion marks its gap.
//!
//! ```
//! use m2_labels::{Annotator, M2Reader};
//!
//! let m2 = "S She is teacher\nA 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0\n";
//! for sentence in M2Reader::from_reader(m2.as_bytes(), "example.m2") {
//!     let labels = sentence?.labels(Annotator(0));
//!     assert_eq!(labels.words(), [false, false, false]);
//!     assert_eq!(labels.gaps(), [false, false, true, false]);
//!     assert!(labels.folded().eq([false, false, true]));
//! }
//! # Ok::<(), m2_labels::Error>(())
//! ```

mod edit;
mod error;
mod m2;
mod positions;
mod sentence;
mod tsv;

pub use edit::{Annotator, Edit};
pub use error::Error;
pub use m2::{M2Reader, M2Writer};
pub use positions::{Labels, Position, Positions, Scores};
pub use sentence::Sentence;
pub use text_input::Location;
pub use tsv::{FoldedSentence, TsvReader, TsvWriter};
