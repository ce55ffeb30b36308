//! Overlap between annotated corpora, and partitions that keep writers apart.
//!
//! Read each [`Release`] with its documents, apply a [`Protocol`], and get an [`Audit`]: partitions
//! that share no writer and no source, the reason for every sentence removed, the near duplicates
//! that remain, and a [`Manifest`]. To take a development set from one corpus, call [`hold_out`].
//!
//! ```
//! use corpus_audit::{Corpora, Dev, Protocol, Reason, Release};
//!
//! let partition = |name, m2: &str, groups: &str| {
//!     let mut release = Release::default();
//!     release.add_reader(m2.as_bytes(), "essays.m2")?;
//!     release.add_reader(groups.as_bytes(), "essays.groups")?;
//!     release.into_partition(name)
//! };
//! let train = partition("train", "S Owls hoot\n\nS Bees hum\n\nS Frogs croak\n", "ana\nbo\nbo\n")?;
//! let dev = partition("dev", "S Geese honk\n\nS BEES HUM\n", "ana\ncy\n")?;
//!
//! let audit = Protocol::default().apply(Corpora { train, dev: Dev::Given(dev), test: None })?;
//! let train = &audit.partitions()[0];
//! assert_eq!(train.corpus().len(), 1);
//! assert_eq!(train.removed()[0].reason, Reason::SharedGroup);
//! assert_eq!(train.removed()[1].reason, Reason::SharedSource);
//! # Ok::<(), corpus_audit::Error>(())
//! ```

mod audit;
mod digest;
mod error;
mod folds;
mod manifest;
mod near;
mod origins;
mod output;
mod partition;
mod protocol;
mod release;
mod removal;
mod sizes;
mod source;
mod split;

pub use audit::Audit;
pub use digest::FileHash;
pub use error::Error;
pub use folds::{Fold, folds};
pub use manifest::{Manifest, PartitionSummary};
pub use near::{NearDuplicate, Similarity, near_duplicates};
pub use origins::{assign_documents, assign_groups, read_groups};
pub use partition::{Partition, check_disjoint};
pub use protocol::{Corpora, Dev, NearDuplicates, Protocol, TestOverlap};
pub use release::Release;
pub use removal::{Reason, Removal, remove_overlap};
pub use sizes::Sizes;
pub use split::{HeldOut, Split, hold_out, hold_out_groups};
