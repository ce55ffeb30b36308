use m2_labels::Location;

use super::MAX_ALIGNED_TOKENS;

/// A sentence and its correction are too long, or too long for how much they differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "cannot align {source_words} words with {target_words}: the limit is 5000 words if they are \
     unrelated, and {MAX_ALIGNED_TOKENS} if they are alike; put one sentence on each line"
)]
pub struct TooCostly {
    /// The length of the sentence.
    pub source_words: usize,
    /// The length of its correction.
    pub target_words: usize,
}

/// Why sentence pairs could not be read or aligned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PairError {
    /// A file could not be read.
    #[error(transparent)]
    Input(#[from] text_input::Error),
    /// A file of corrections does not have a line for each source line.
    #[error(
        "expected one corrected line for each source line, but {source_name} has {source_lines} \
         and {target_name} has {target_lines}"
    )]
    UnequalLength {
        /// The file of sources.
        source_name: String,
        /// How many lines it has.
        source_lines: usize,
        /// The first file of corrections that has another length.
        target_name: String,
        /// How many lines that has.
        target_lines: usize,
    },
    /// A pair is past the limits of alignment.
    #[error("{}{limit}", location.as_ref().map(|at| format!("{at}: ")).unwrap_or_default())]
    TooCostly {
        /// The source's line, if it was read from a file.
        location: Option<Location>,
        /// The lengths that were refused.
        limit: TooCostly,
    },
    /// The parser failed.
    #[error(transparent)]
    Parser(#[from] ud_syntax::Error),
}
