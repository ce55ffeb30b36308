//! Near duplicates, by MinHash: sentences that agree on a band of hashes are compared exactly.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use learner_text::Corpus;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::Error;
use crate::source::letters_of;

/// The characters in a gram.
const GRAM: usize = 4;
/// With these two, a pair at the threshold meets in some band 99.6 times in 100.
const BANDS: usize = 32;
const CHANCE_IN_A_BAND: f64 = 0.16;
/// How many sentences of a crowded band are tried. The cap keeps the time near linear.
const TRIED_IN_A_BAND: usize = 32;

/// How alike two sentences must be to count as near duplicates, from 0.5 to 1. The default is 0.7.
///
/// It is the Jaccard index of their sets of character 4-grams, taken over letters and digits
/// without case or accents. It needs no spaces, so it suits any script and any tokeniser.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Similarity(f64);

impl Similarity {
    /// A threshold from 0.5 to 1.
    pub fn new(at_least: f64) -> Result<Self, Error> {
        let valid = (0.5..=1.0).contains(&at_least);
        valid.then_some(Self(at_least)).ok_or_else(|| Error::Similarity(at_least.to_string()))
    }

    /// The threshold.
    pub fn get(self) -> f64 {
        self.0
    }

    /// The more hashes a band has, the fewer unlike sentences meet in it.
    fn hashes_in_a_band(self) -> usize {
        (1..=8).take_while(|&hashes| self.0.powi(hashes) >= CHANCE_IN_A_BAND).count()
    }
}

impl Default for Similarity {
    fn default() -> Self {
        Self(0.7)
    }
}

impl fmt::Display for Similarity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Similarity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(text.parse().map_err(|_| Error::Similarity(text.to_owned()))?)
    }
}

/// A sentence that is close to one of another corpus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearDuplicate {
    /// Its index in its own corpus.
    pub sentence: usize,
    /// The index of a close sentence, not always the closest, in the other corpus.
    pub other: usize,
    /// Their [`Similarity`].
    pub similarity: f64,
}

/// The sentences of `corpus` that have a near or exact duplicate in `other`, in order.
///
/// Every pair is verified, so none is false. The search takes near-linear time and can miss a few,
/// the same ones on every run. Sentences without letters or digits are never reported.
///
/// ```
/// use corpus_audit::{Similarity, near_duplicates};
/// use m2_labels::Sentence;
///
/// let corpus = |text: &str| [Sentence::new(text.split(' '))].into_iter().collect();
/// let draft = corpus("Our neighbour keeps seven goat behind the old bakery .");
/// let revised = corpus("Our neighbour keeps seven goats behind the old bakery !");
/// assert_eq!(near_duplicates(&draft, &revised, Similarity::default()).len(), 1);
/// ```
pub fn near_duplicates(
    corpus: &Corpus,
    other: &Corpus,
    at_least: Similarity,
) -> Vec<NearDuplicate> {
    Sketch::new(corpus, at_least).find_in(&Sketch::new(other, at_least))
}

/// A corpus made ready to be compared with many others.
pub(crate) struct Sketch {
    at_least: Similarity,
    /// Each sentence's hashed grams, sorted and distinct.
    grams: Vec<Vec<u32>>,
    /// For each band, the sentences' keys and indices, sorted.
    bands: Vec<Vec<(u32, usize)>>,
}

impl Sketch {
    pub(crate) fn new(corpus: &Corpus, at_least: Similarity) -> Self {
        let grams: Vec<_> =
            corpus.entries().par_iter().map(|one| grams(&letters_of(one))).collect();
        let hashes = BANDS * at_least.hashes_in_a_band();
        let multipliers: Vec<_> = (0..hashes as u64).map(|n| hash(&n.to_le_bytes()) | 1).collect();
        let keys: Vec<_> = grams.par_iter().map(|grams| band_keys(grams, &multipliers)).collect();
        let band = |band: usize| {
            let lettered = (0..grams.len()).filter(|&index| !grams[index].is_empty());
            let mut band: Vec<_> = lettered.map(|index| (keys[index][band], index)).collect();
            band.sort_unstable();
            band
        };
        let bands = (0..BANDS).into_par_iter().map(band).collect();
        Self { at_least, grams, bands }
    }

    pub(crate) fn find_in(&self, others: &Self) -> Vec<NearDuplicate> {
        let mut found = vec![None; self.grams.len()];
        for (ours, theirs) in self.bands.iter().zip(&others.bands) {
            let open = ours.par_iter().filter(|&&(_, sentence)| found[sentence].is_none());
            let search = |&(key, sentence): &(u32, usize)| {
                let from = &theirs[theirs.partition_point(|&(other, _)| other < key)..];
                let met = from.iter().take_while(|&&(other, _)| other == key);
                met.take(TRIED_IN_A_BAND).find_map(|&(_, other)| {
                    let similarity = jaccard(&self.grams[sentence], &others.grams[other]);
                    let pair = NearDuplicate { sentence, other, similarity };
                    (similarity >= self.at_least.get()).then_some(pair)
                })
            };
            for pair in open.filter_map(search).collect::<Vec<_>>() {
                found[pair.sentence] = Some(pair);
            }
        }
        found.into_iter().flatten().collect()
    }
}

/// The least value of each hash function over the grams, mixed band by band.
fn band_keys(grams: &[u32], multipliers: &[u32]) -> [u32; BANDS] {
    // Signed, because every x86-64 processor compares signed lanes at once.
    let mut least = vec![i32::MAX; multipliers.len()];
    for gram in grams {
        for (least, multiplier) in least.iter_mut().zip(multipliers) {
            *least = gram.wrapping_mul(*multiplier).cast_signed().min(*least);
        }
    }
    let mix =
        |key: u32, one: &i32| (key.rotate_left(13) ^ one.cast_unsigned()).wrapping_mul(0x9e37_79b1);
    let size = least.len() / BANDS;
    std::array::from_fn(|band| least[band * size..][..size].iter().fold(0, mix))
}

fn hash(bytes: &[u8]) -> u32 {
    xxh3_64(bytes) as u32
}

/// A text shorter than a gram is one gram.
fn grams(letters: &str) -> Vec<u32> {
    let starts = letters.char_indices().map(|(at, _)| at);
    let ends = starts.clone().skip(GRAM).chain([letters.len()]);
    let mut grams = Vec::with_capacity(letters.len());
    grams.extend(starts.zip(ends).map(|(start, end)| hash(&letters.as_bytes()[start..end])));
    grams.sort_unstable();
    grams.dedup();
    grams
}

fn jaccard(one: &[u32], other: &[u32]) -> f64 {
    let (mut i, mut j, mut shared) = (0, 0, 0);
    while let (Some(a), Some(b)) = (one.get(i), other.get(j)) {
        let order = a.cmp(b);
        shared += usize::from(order == Ordering::Equal);
        i += usize::from(order.is_le());
        j += usize::from(order.is_ge());
    }
    shared as f64 / (one.len() + other.len() - shared) as f64
}
