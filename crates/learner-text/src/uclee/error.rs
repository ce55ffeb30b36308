use std::ops::Range;

use m2_labels::Location;

use super::MAX_TAG_DEPTH;

/// Why tags could not be read, or put on a text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TagError {
    /// A file could not be read, or its markup is malformed.
    #[error(transparent)]
    Read(#[from] text_input::Error),
    /// A file has a tag that the tag set lacks.
    #[error("{location}: expected a tag of the tag set, found <{found}>")]
    UnknownTag {
        /// Where the tag opens.
        location: Location,
        /// Its name.
        found: String,
    },
    /// A tag's name could not be written as markup.
    #[error("expected a tag name of letters, digits, `_`, `-` and `.`, found {0:?}")]
    Name(String),
    /// A span is reversed, leaves its text or cuts a character.
    #[error("expected <{name}> to cover whole characters of its text, found bytes {span:?}")]
    Span {
        /// The tag's name.
        name: String,
        /// Its span.
        span: Range<usize>,
    },
    /// Two tags overlap, and neither holds the other.
    #[error("expected <{0}> and <{1}> to nest, found that they cross")]
    Crossing(String, String),
    /// Tags nest deeper than [`MAX_TAG_DEPTH`].
    #[error("expected tags at most {MAX_TAG_DEPTH} deep, found more")]
    TooDeep,
    /// Tags were made for other text than the document's.
    #[error("{0}: expected tags for each of the learner's passages, on its own text")]
    OtherText(String),
}
