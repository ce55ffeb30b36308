//! Text with inline error tags, as the Louvain error editor UCLEE writes it.

mod block;
mod document;
mod edits;
mod error;
mod markup;
mod parser;
mod passage;
mod placing;
mod plain;
mod saving;
mod spacing;
mod tag;
mod tag_set;
mod text;

pub use document::TaggedDocument;
pub use error::TagError;
pub use passage::{Passage, Speaker};
pub use tag::Tag;
pub use tag_set::{TagCategory, TagDefinition, TagSet};
pub use text::{MAX_TAG_DEPTH, TaggedText};
