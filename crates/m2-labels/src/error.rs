use std::ops::Range;

use crate::Location;

/// Why a sentence could not be read, built or corrected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, or one of its lines is malformed.
    #[error(transparent)]
    Input(#[from] text_input::Error),
    /// There is not exactly one more gap than there are words.
    #[error("{words} words have {} gaps, not {gaps}", words + 1)]
    GapCount {
        /// How many word values were given.
        words: usize,
        /// How many gap values were given.
        gaps: usize,
    },
    /// An edit's span is reversed, or runs past the end of its sentence.
    #[error("the span {} {} does not lie in a sentence of {words} words", span.start, span.end)]
    Span {
        /// The edit's span.
        span: Range<usize>,
        /// The sentence's length.
        words: usize,
    },
    /// Two corrections claim the same words, so they cannot both be applied.
    #[error(
        "{}the edit at {} {} overlaps an earlier one",
        location.as_ref().map(|at| format!("{at}: ")).unwrap_or_default(), span.start, span.end
    )]
    Overlap {
        /// The later edit's line, if it was read from a file.
        location: Option<Location>,
        /// The later edit's span.
        span: Range<usize>,
    },
}
