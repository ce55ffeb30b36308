//! Hashes, which stand for all text in a model.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use xxhash_rust::xxh3::xxh3_64;

/// The hash of a word, a tag or a feature. Saved models depend on how it is made.
pub(super) type Key = u32;

/// An odd number whose bits look random: 2⁶⁴ over the golden ratio.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

pub(super) fn key(text: &str) -> Key {
    xxh3_64(text.as_bytes()) as Key
}

/// One key for a sequence of keys or small numbers.
pub(super) fn combine(parts: impl IntoIterator<Item = Key>) -> Key {
    let step = |state: u64, part| (state.rotate_left(29) ^ u64::from(part)).wrapping_mul(SPREAD);
    (parts.into_iter().fold(SPREAD, step) >> 32) as Key
}

/// One key for a set, whatever its order and repeats.
pub(super) fn combine_set(parts: impl IntoIterator<Item = Key>) -> Key {
    let mut parts: Vec<_> = parts.into_iter().collect();
    parts.sort_unstable();
    parts.dedup();
    combine(parts)
}

/// A map that does not hash its keys again.
pub(super) type KeyMap<V> = HashMap<Key, V, BuildHasherDefault<Spread>>;

#[derive(Default)]
pub(super) struct Spread(u64);

impl Hasher for Spread {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64(bytes);
    }

    fn write_u32(&mut self, key: Key) {
        self.0 = u64::from(key).wrapping_mul(SPREAD);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Sorted keys, found in a step or two. Unlike a map's, their table is ready as soon as it is read.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct KeyIndex {
    keys: Vec<Key>,
    /// Where the keys start that have each value in their top bits.
    starts: Vec<u32>,
    shift: u32,
}

impl KeyIndex {
    /// `None` unless the keys rise.
    pub fn new(keys: Vec<Key>) -> Option<Self> {
        let bits = (keys.len() / 2).max(2).ilog2();
        let (mut starts, shift) = (vec![0; (1 << bits) + 1], Key::BITS - bits);
        keys.iter().for_each(|key| starts[(key >> shift) as usize + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        keys.is_sorted_by(|key, next| key < next).then_some(Self { keys, starts, shift })
    }

    /// Sorts a table's rows, and parts their keys from their values. Of equal keys one stays.
    pub fn split<V>(mut rows: Vec<(Key, V)>) -> (Self, Vec<V>) {
        rows.sort_unstable_by_key(|row| row.0);
        rows.dedup_by_key(|row| row.0);
        let (keys, values) = rows.into_iter().unzip();
        (Self::new(keys).expect("the keys were sorted"), values)
    }

    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    pub fn find(&self, key: Key) -> Option<usize> {
        let bucket = (key >> self.shift) as usize;
        let (start, end) = (self.starts[bucket] as usize, self.starts[bucket + 1] as usize);
        Some(start + self.keys[start..end].binary_search(&key).ok()?)
    }
}
