//! Numbered lines of decoded text, and errors that say where.
//!
//! Every reader in the workspace goes through [`Lines`], so all formats treat a byte-order mark,
//! UTF-16, a legacy [`Encoding`] and each kind of line ending alike.
//!
//! ```
//! let mut lines = text_input::Lines::from_reader("\u{feff}one\r\ntwo".as_bytes(), "notes.txt");
//! assert_eq!(lines.next_line()?.map(|line| line.text()), Some("one"));
//! assert_eq!(lines.next_line()?.map(|line| line.location().to_string()).unwrap(), "notes.txt:2");
//! assert!(lines.next_line()?.is_none());
//! # Ok::<(), text_input::Error>(())
//! ```

mod encoding;
mod error;
mod lines;
mod location;

pub use encoding::{Encoding, UnknownEncoding};
pub use error::Error;
pub use lines::{Line, Lines, MAX_LINE_BYTES};
pub use location::Location;
