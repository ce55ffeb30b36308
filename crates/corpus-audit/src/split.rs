use std::collections::BTreeMap;

use learner_text::Corpus;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Error, Removal, remove_overlap};

/// Several essays long, so that few are cut, yet short enough to sample the whole corpus.
pub(crate) const LONGEST_RUN: usize = 100;

/// How much of a corpus to hold out. Groups stay whole, so the size is met only as nearly as they allow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    /// The share of the sentences, above 0 and below 1. The default is a tenth.
    pub share: f64,
    /// A cap on the number of sentences aimed at. By default there is none.
    pub at_most: Option<usize>,
    /// The same seed gives the same split on any machine. The default is 0.
    pub seed: u64,
}

impl Default for Split {
    fn default() -> Self {
        Self { share: 0.1, at_most: None, seed: 0 }
    }
}

impl Split {
    /// How many of these sentences to aim at.
    fn target(&self, sentences: usize) -> Result<usize, Error> {
        if !(self.share > 0.0 && self.share < 1.0) {
            return Err(Error::Share(self.share));
        }
        let by_share = (self.share * sentences as f64).round() as usize;
        Ok(by_share.min(self.at_most.unwrap_or(usize::MAX)).max(1))
    }
}

/// A corpus cut in two parts that share no group and no source. Neither is empty.
#[derive(Clone, Debug)]
pub struct HeldOut {
    /// What is left to train on.
    pub train: Corpus,
    /// What was held out.
    pub dev: Corpus,
    /// The sentences that are in neither, because `dev` has their source.
    pub removed: Vec<Removal>,
}

/// Holds a development set out of a corpus.
///
/// It takes whole groups. Where groups are unknown it takes runs of up to 100 neighbouring
/// sentences, so that most essays stay whole.
///
/// ```
/// use corpus_audit::{Split, hold_out};
/// use m2_labels::Sentence;
///
/// let corpus = (0..200).map(|n| Sentence::new(["Page".to_owned(), n.to_string()])).collect();
/// let parts = hold_out(corpus, &Split::default())?;
/// assert_eq!((parts.train.len(), parts.dev.len()), (180, 20));
/// # Ok::<(), corpus_audit::Error>(())
/// ```
pub fn hold_out(mut corpus: Corpus, split: &Split) -> Result<HeldOut, Error> {
    let sentences = corpus.len();
    let dev = split_off(&mut corpus, split)?;
    let removed = remove_overlap(&mut corpus, &dev);
    if corpus.is_empty() {
        return Err(Error::TooLittle { sentences });
    }
    Ok(HeldOut { train: corpus, dev, removed })
}

/// Cuts items of any kind into those left and those held out, keeping each named group whole.
/// Both parts keep their order, and neither is empty. It does not look for shared text.
///
/// ```
/// use corpus_audit::{Split, hold_out_groups};
///
/// let writer = |essay: &u32| (essay / 5).to_string();
/// let (left, held_out) = hold_out_groups((0..100).collect(), writer, &Split::default())?;
/// assert_eq!((left.len(), held_out.len()), (90, 10));
/// assert!(left.iter().all(|one| held_out.iter().all(|other| writer(one) != writer(other))));
/// # Ok::<(), corpus_audit::Error>(())
/// ```
pub fn hold_out_groups<T>(
    mut items: Vec<T>,
    group: impl Fn(&T) -> String,
    split: &Split,
) -> Result<(Vec<T>, Vec<T>), Error> {
    let (target, groups) = (split.target(items.len())?, Vec::from_iter(items.iter().map(group)));
    let units = drawn(groups.iter().map(|name| Unit::Group(name)), split.seed);
    if units.len() < 2 {
        let sentences = items.len();
        return Err(if sentences > 1 { Error::OneGroup } else { Error::TooLittle { sentences } });
    }
    let mut is_taken = take(&units, target).into_iter();
    let held_out = items.extract_if(.., |_| is_taken.next() == Some(true)).collect();
    Ok((items, held_out))
}

/// What a split keeps together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Unit<'a> {
    Group(&'a str),
    Run(usize),
}

impl Unit<'_> {
    /// A hash in place of a shuffle: the draw does not depend on the order of the files.
    fn rank(&self, seed: u64) -> u64 {
        match *self {
            Self::Group(name) => xxh3_64_with_seed(name.as_bytes(), seed),
            Self::Run(number) => xxh3_64_with_seed(&(number as u64).to_le_bytes(), seed),
        }
    }
}

/// The sentences of each group, or run of the given length, in the order that the seed draws.
pub(crate) fn units(corpus: &Corpus, run: usize, seed: u64) -> Vec<Vec<usize>> {
    let entries = corpus.entries().iter().enumerate();
    drawn(
        entries.map(|(index, entry)| entry.group().map_or(Unit::Run(index / run), Unit::Group)),
        seed,
    )
}

/// The indices of each unit's members, in the order that the seed draws.
fn drawn<'a>(members: impl Iterator<Item = Unit<'a>>, seed: u64) -> Vec<Vec<usize>> {
    let mut units = BTreeMap::<_, Vec<usize>>::new();
    for (index, unit) in members.enumerate() {
        units.entry((unit.rank(seed), unit)).or_default().push(index);
    }
    units.into_values().collect()
}

/// Moves some units, and never all, out of `corpus`.
pub(crate) fn split_off(corpus: &mut Corpus, split: &Split) -> Result<Corpus, Error> {
    let sentences = corpus.len();
    let target = split.target(sentences)?;
    let run = (target.min(sentences.saturating_sub(target)) / 2).clamp(1, LONGEST_RUN);

    let units = units(corpus, run, split.seed);
    if units.len() < 2 {
        let one_group = corpus.entries().iter().any(|entry| entry.group().is_some());
        return Err(if one_group { Error::OneGroup } else { Error::TooLittle { sentences } });
    }

    let mut is_taken = take(&units, target).into_iter();
    Ok(corpus.extract(|_| is_taken.next() == Some(true)))
}

/// Whether each sentence is among the units, never all, that come nearest to `target`.
fn take(units: &[Vec<usize>], target: usize) -> Vec<bool> {
    let sentences = units.iter().map(Vec::len).sum();
    let mut taken = Vec::new();
    for unit in units {
        let size = taken.len() + unit.len();
        if size < sentences && size.abs_diff(target) < taken.len().abs_diff(target) {
            taken.extend(unit);
        }
    }
    if taken.is_empty() {
        taken.extend(units.iter().min_by_key(|unit| unit.len()).into_iter().flatten());
    }
    let mut is_taken = vec![false; sentences];
    taken.into_iter().for_each(|index: usize| is_taken[index] = true);
    is_taken
}
