use std::path::PathBuf;

use learner_text::{Corpus, Entry};
use m2_labels::Location;

use crate::removal::{
    first_with, remove, remove_repeats, remove_shared_groups, remove_shared_sources,
};
use crate::source::source;
use crate::split::split_off;
use crate::{Error, FileHash, Reason, Removal, Similarity, Split, near_duplicates};

/// A named corpus that keeps a record of every sentence that it loses.
///
/// [`Protocol`](crate::Protocol) calls its methods in the usual order. Call them yourself for another.
#[derive(Clone, Debug)]
pub struct Partition {
    pub(crate) name: String,
    pub(crate) corpus: Corpus,
    pub(crate) removed: Vec<Removal>,
    pub(crate) inputs: Vec<FileHash>,
    /// Where the inputs are, so that no output replaces one.
    pub(crate) paths: Vec<PathBuf>,
}

impl Partition {
    /// Names a corpus. To read one with its documents, use a [`Release`](crate::Release).
    pub fn new(name: &str, corpus: Corpus) -> Self {
        let name = name.to_owned();
        Self { name, corpus, removed: Vec::new(), inputs: Vec::new(), paths: Vec::new() }
    }

    /// Its name, which its files take.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The sentences that remain.
    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    /// The sentences that it lost, in the order of their removal.
    pub fn removed(&self) -> &[Removal] {
        &self.removed
    }

    /// Removes the sentences of every group that `other` has.
    pub fn remove_groups_of(&mut self, other: &Self) {
        self.removed.extend(remove_shared_groups(&mut self.corpus, &other.corpus));
    }

    /// Removes the sentences whose case-folded, space-joined tokens occur in `other`.
    pub fn remove_sources_of(&mut self, other: &Self) {
        self.removed.extend(remove_shared_sources(&mut self.corpus, &other.corpus));
    }

    /// Keeps only the first sentence with each source.
    pub fn remove_repeats(&mut self) {
        self.removed.extend(remove_repeats(&mut self.corpus));
    }

    /// Removes the sentences that have a [near duplicate](near_duplicates) in `other`.
    pub fn remove_near_duplicates_of(&mut self, other: &Self, at_least: Similarity) {
        let mut clashes = vec![None; self.corpus.len()];
        for pair in near_duplicates(&self.corpus, &other.corpus, at_least) {
            clashes[pair.sentence] = Some(other.corpus.entries()[pair.other].location().cloned());
        }
        let mut clashes = clashes.into_iter();
        self.removed.extend(remove(&mut self.corpus, Reason::NearDuplicate, |_| clashes.next()?));
    }

    /// Moves whole groups into a new partition, as [`hold_out`](crate::hold_out) chooses them.
    /// The two may still share sources.
    pub fn split_off(&mut self, name: &str, split: &Split) -> Result<Self, Error> {
        Ok(Self::new(name, split_off(&mut self.corpus, split)?))
    }
}

/// Checks that no two partitions share a group or a source.
pub fn check_disjoint(partitions: &[Partition]) -> Result<(), Error> {
    let group = |entry: &Entry| entry.group().map(String::from);
    check_key(partitions, Reason::SharedGroup, group)?;
    check_key(partitions, Reason::SharedSource, |entry| Some(source(entry)))
}

fn check_key(
    partitions: &[Partition],
    reason: Reason,
    key: impl Fn(&Entry) -> Option<String>,
) -> Result<(), Error> {
    for (index, earlier) in partitions.iter().enumerate().rev().skip(1) {
        let keys = first_with(&earlier.corpus, &key);
        for later in &partitions[index + 1..] {
            let clash = |entry| Some([*keys.get(&key(entry)?)?, entry]);
            if let Some(entries) = later.corpus.entries().iter().find_map(clash) {
                let locations: [Option<Location>; 2] =
                    entries.map(|entry| entry.location().cloned());
                let partitions = [earlier.name.clone(), later.name.clone()];
                return Err(Error::Shared { reason, partitions, locations: Box::new(locations) });
            }
        }
    }
    Ok(())
}
