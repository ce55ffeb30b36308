use std::io;

use crate::{Encoding, Location, MAX_LINE_BYTES};

const ADVICE: &str = "save the file as plain text in UTF-8, or name its encoding, as in \
                      `ged --encoding windows-1252`";

/// Why an input could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be opened or read.
    #[error("cannot read {name}")]
    Io {
        /// The file's path, or the name given to a reader.
        name: String,
        /// The operating system's reason.
        source: io::Error,
    },
    /// The bytes are not text in an encoding that announces itself.
    #[error("{0}: found bytes that are not UTF-8 text; {ADVICE}")]
    Encoding(Location),
    /// The bytes are not text in the encoding that was named, or that their mark announced.
    #[error("{0}: found bytes that are not {1} text; {ADVICE}")]
    WrongEncoding(Location, Encoding),
    /// A line is longer than [`MAX_LINE_BYTES`].
    #[error("{0}: the line is longer than the limit of {limit} MiB", limit = MAX_LINE_BYTES >> 20)]
    LineTooLong(Location),
    /// Something that is held in memory whole is longer than its limit.
    #[error("{location}: the {what} is longer than the limit of {} MiB", .limit >> 20)]
    TooLong {
        /// Where it starts, or where it passed the limit.
        location: Location,
        /// What it is, such as `record`.
        what: &'static str,
        /// The limit in bytes.
        limit: usize,
    },
    /// A line breaks the rules of its format.
    #[error("{location}: expected {expected}, found {found:?}")]
    Malformed {
        /// Where the line is.
        location: Location,
        /// What the format wants there.
        expected: String,
        /// What stands there, shortened if it is long.
        found: String,
    },
}

impl Error {
    /// An [`Error::Malformed`] that quotes no more of `found` than a message can hold.
    pub fn malformed(location: Location, expected: impl Into<String>, found: &str) -> Self {
        let found = match found.char_indices().nth(80) {
            Some((cut, _)) => format!("{}…", &found[..cut]),
            None => found.to_owned(),
        };
        Self::Malformed { location, expected: expected.into(), found }
    }
}
