//! The crate through its public interface.

mod agreement;
mod align;
mod corpus;
mod examples;
mod offsets;
mod reader;
mod saving;
mod token_edits;
mod uclee;
