//! Writers, overlap and manifests for annotated corpora.

mod error;
mod removal;
mod source;
mod split;

pub use error::Error;
pub use removal::{Reason, Removal, remove_overlap};
pub use split::{HeldOut, Split, hold_out};
