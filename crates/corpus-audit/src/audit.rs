use std::collections::HashSet;

use crate::near::Sketch;
use crate::{
    Error, Manifest, NearDuplicate, Partition, PartitionSummary, Protocol, check_disjoint,
};

/// Partitions that are known to share no group and no source, with their record.
#[derive(Clone, Debug)]
pub struct Audit {
    partitions: Vec<Partition>,
    /// The indices of a partition and of one before it, and what the first has in the second.
    near: Vec<(usize, usize, Vec<NearDuplicate>)>,
    manifest: Manifest,
}

impl Audit {
    /// Checks and counts partitions that you cleaned yourself, and removes nothing.
    /// [`Protocol::apply`] cleans them first.
    pub fn new(partitions: Vec<Partition>, protocol: &Protocol) -> Result<Self, Error> {
        check_names(&partitions)?;
        check_disjoint(&partitions)?;
        let summary = |partition| PartitionSummary::new(partition, protocol);
        let mut summaries = partitions.iter().map(summary).collect::<Result<Vec<_>, _>>()?;

        let mut near = Vec::new();
        if partitions.len() > 1 {
            let sketch =
                |partition: &Partition| Sketch::new(&partition.corpus, protocol.similarity);
            let sketches: Vec<_> = partitions.iter().map(sketch).collect();
            for (later, summary) in summaries.iter_mut().enumerate() {
                for (earlier, other) in partitions[..later].iter().enumerate() {
                    let pairs = sketches[later].find_in(&sketches[earlier]);
                    summary.near_duplicates.insert(other.name.clone(), pairs.len());
                    near.push((later, earlier, pairs));
                }
            }
        }
        let inputs = partitions.iter().flat_map(|partition| partition.inputs.clone()).collect();
        let manifest = Manifest { format: 1, protocol: *protocol, inputs, partitions: summaries };
        Ok(Self { partitions, near, manifest })
    }

    /// The partitions: training, then development, then test.
    pub fn partitions(&self) -> &[Partition] {
        &self.partitions
    }

    /// The partition with this name.
    pub fn partition(&self, name: &str) -> Option<&Partition> {
        self.partitions.iter().find(|partition| partition.name == name)
    }

    /// Each partition, each partition before it, and the near duplicates that it has there.
    pub fn near_duplicates(
        &self,
    ) -> impl Iterator<Item = (&Partition, &Partition, &[NearDuplicate])> {
        let all = &self.partitions;
        self.near.iter().map(|(later, earlier, pairs)| (&all[*later], &all[*earlier], &pairs[..]))
    }

    /// The counts and hashes.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }
}

/// Names become file names, also where case does not count, and cells of a CSV file.
fn check_names(partitions: &[Partition]) -> Result<(), Error> {
    let mut seen = HashSet::new();
    for Partition { name, .. } in partitions {
        let plain = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if !plain || !seen.insert(name.to_lowercase()) {
            return Err(Error::Name(name.clone()));
        }
    }
    Ok(())
}
