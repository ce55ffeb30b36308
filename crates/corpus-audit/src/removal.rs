use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;
use std::fmt;
use std::hash::Hash;

use learner_text::{Corpus, Entry};
use m2_labels::Location;
use serde::Serialize;

use crate::source::source;

/// Why a sentence left its partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// Its group also wrote for another partition.
    SharedGroup,
    /// Another partition has the same source.
    SharedSource,
    /// An earlier sentence of its own partition has the same source.
    Repeated,
    /// Another partition has nearly the same source.
    NearDuplicate,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::SharedGroup => "shared group",
            Self::SharedSource => "shared source",
            Self::Repeated => "repeated source",
            Self::NearDuplicate => "near duplicate",
        })
    }
}

/// A sentence that was removed, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Removal {
    /// The sentence.
    pub entry: Entry,
    /// The first rule that it broke.
    pub reason: Reason,
    /// The sentence that it gave way to, if that was read from a file.
    pub other: Option<Location>,
}

/// Removes from `train` what would give `held_out` away: the sentences of its groups, and then
/// those whose source it has.
pub fn remove_overlap(train: &mut Corpus, held_out: &Corpus) -> Vec<Removal> {
    let mut removed = remove_shared_groups(train, held_out);
    removed.extend(remove_shared_sources(train, held_out));
    removed
}

pub(crate) fn remove_shared_groups(corpus: &mut Corpus, other: &Corpus) -> Vec<Removal> {
    let groups = first_with(other, Entry::group);
    remove(corpus, Reason::SharedGroup, |entry| {
        Some(groups.get(entry.group()?)?.location().cloned())
    })
}

pub(crate) fn remove_shared_sources(corpus: &mut Corpus, other: &Corpus) -> Vec<Removal> {
    let sources = first_with(other, |entry| Some(source(entry)));
    remove(corpus, Reason::SharedSource, |entry| {
        Some(sources.get(&source(entry))?.location().cloned())
    })
}

pub(crate) fn remove_repeats(corpus: &mut Corpus) -> Vec<Removal> {
    let mut seen = HashMap::<_, Option<Location>>::with_capacity(corpus.len());
    remove(corpus, Reason::Repeated, |entry| match seen.entry(source(entry)) {
        Slot::Occupied(first) => Some(first.get().clone()),
        Slot::Vacant(slot) => {
            slot.insert(entry.location().cloned());
            None
        }
    })
}

/// Removes each sentence for which `clash` gives the place of another.
pub(crate) fn remove(
    corpus: &mut Corpus,
    reason: Reason,
    mut clash: impl FnMut(&Entry) -> Option<Option<Location>>,
) -> Vec<Removal> {
    let mut others = Vec::new();
    let removed = corpus.extract(|entry| clash(entry).map(|other| others.push(other)).is_some());
    removed.into_iter().zip(others).map(|(entry, other)| Removal { entry, reason, other }).collect()
}

/// The first sentence that has each key.
pub(crate) fn first_with<'a, K: Eq + Hash>(
    corpus: &'a Corpus,
    key: impl Fn(&'a Entry) -> Option<K>,
) -> HashMap<K, &'a Entry> {
    corpus.entries().iter().rev().filter_map(|entry| Some((key(entry)?, entry))).collect()
}
