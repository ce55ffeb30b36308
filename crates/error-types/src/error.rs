use std::ops::Range;

/// Why edits could not be analysed or typed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The parser failed.
    #[error(transparent)]
    Syntax(#[from] ud_syntax::Error),
    /// One side of an edit is reversed, or runs past the end of its sentence.
    #[error("the span {} {} does not lie in a sentence of {words} words", range.start, range.end)]
    Range {
        /// The side's range.
        range: Range<usize>,
        /// The sentence's length.
        words: usize,
    },
}
