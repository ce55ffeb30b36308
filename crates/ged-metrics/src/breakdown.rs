use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::AddAssign;

use crate::Counts;

/// Counts summed by key: a writer, a subset, an error type. Keys come out in sorted order.
///
/// ```
/// use ged_metrics::{Breakdown, Counts};
///
/// let sentences = [("ana", Counts::new(1, 0, 0)), ("bo", Counts::new(0, 1, 0)), ("ana", Counts::new(1, 0, 2))];
/// let by_writer: Breakdown<&str> = sentences.into_iter().collect();
/// assert_eq!(by_writer.get("ana").recall(), 0.5);
/// assert_eq!(by_writer.total(), Counts::new(2, 1, 2));
/// assert_eq!(by_writer.values().len(), 2);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Breakdown<K: Ord, T = Counts> {
    sums: BTreeMap<K, T>,
}

impl<K: Ord, T: Copy + Default + AddAssign + Sum> Breakdown<K, T> {
    /// A breakdown with no keys.
    pub fn new() -> Self {
        Self { sums: BTreeMap::new() }
    }

    /// Adds to a key's sum. A key is kept even when its sum is zero.
    pub fn add(&mut self, key: K, counts: T) {
        *self.sums.entry(key).or_default() += counts;
    }

    /// Like [`add`](Self::add), but copies the key only when it is new.
    pub fn add_borrowed<Q>(&mut self, key: &Q, counts: T)
    where
        K: Borrow<Q>,
        Q: Ord + ToOwned<Owned = K> + ?Sized,
    {
        match self.sums.get_mut(key) {
            Some(sum) => *sum += counts,
            None => self.add(key.to_owned(), counts),
        }
    }

    /// A key's sum, which is zero if nothing was added to it.
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> T
    where
        K: Borrow<Q>,
    {
        self.sums.get(key).copied().unwrap_or_default()
    }

    /// Each key with its sum.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&K, T)> {
        self.sums.iter().map(|(key, &sum)| (key, sum))
    }

    /// The sums in key order. Two systems' sums over the same keys pair up for a
    /// [`Bootstrap`](crate::Bootstrap).
    pub fn values(&self) -> Vec<T> {
        self.sums.values().copied().collect()
    }

    /// The sum over all keys.
    pub fn total(&self) -> T {
        self.sums.values().copied().sum()
    }

    /// Merges the keys to which `coarser` gives the same answer.
    pub fn regroup<'a, L: Ord>(&'a self, mut coarser: impl FnMut(&'a K) -> L) -> Breakdown<L, T> {
        self.iter().map(|(key, sum)| (coarser(key), sum)).collect()
    }
}

impl<K: Ord, T: Copy + Default + AddAssign + Sum> Default for Breakdown<K, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Ord, T: Copy + Default + AddAssign + Sum> FromIterator<(K, T)> for Breakdown<K, T> {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(parts: I) -> Self {
        let mut breakdown = Self::new();
        parts.into_iter().for_each(|(key, counts)| breakdown.add(key, counts));
        breakdown
    }
}
