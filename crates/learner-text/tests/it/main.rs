//! The crate through its public interface.

mod agreement;
mod align;
mod corpus;
mod essays;
mod examples;
mod language;
mod markdown;
mod offsets;
mod reader;
mod saving;
mod token_edits;
mod uclee;
