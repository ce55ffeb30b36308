use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

use crate::digest::Hashing;
use crate::{Error, FileHash, Partition, Protocol, Reason, Sizes};

/// The counts and hashes of an audit. It holds no text, no writer's name and no folder's, so it
/// can be published where the corpora cannot.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of this layout: 1.
    pub format: u32,
    /// The settings.
    pub protocol: Protocol,
    /// The files that were read.
    pub inputs: Vec<FileHash>,
    /// The partitions that remain.
    pub partitions: Vec<PartitionSummary>,
}

/// One partition in a [`Manifest`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PartitionSummary {
    /// Its name.
    pub name: String,
    /// The file that [`Audit::write`](crate::Audit::write) gives it.
    pub file: FileHash,
    /// What remains in it.
    #[serde(flatten)]
    pub sizes: Sizes,
    /// How many sentences it lost, for each reason that took any.
    pub removed: BTreeMap<Reason, usize>,
    /// How many of its sentences have a near duplicate in each partition before it, by name.
    pub near_duplicates: BTreeMap<String, usize>,
}

impl PartitionSummary {
    pub(crate) fn new(partition: &Partition, protocol: &Protocol) -> Result<Self, Error> {
        let name = format!("{}.{}", partition.name, partition.corpus.format().extension());
        let mut hashing = Hashing::new(io::sink());
        let mut buffered = BufWriter::new(&mut hashing);
        (partition.corpus.write(&mut buffered).and_then(|()| buffered.flush()))
            .map_err(|source| Error::Write { path: name.clone().into(), source })?;
        drop(buffered);

        let mut removed = BTreeMap::new();
        for removal in &partition.removed {
            *removed.entry(removal.reason).or_default() += 1;
        }
        Ok(Self {
            name: partition.name.clone(),
            file: hashing.finish(&name),
            sizes: Sizes::of(&partition.corpus, protocol.annotator)?,
            removed,
            near_duplicates: BTreeMap::new(),
        })
    }
}
