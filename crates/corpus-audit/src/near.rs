//! Near duplicates, by MinHash: sentences that agree on a band of hashes are compared exactly.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use learner_text::Corpus;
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
        let grams: Vec<_> = letters_of(corpus.entries()).map(|letters| grams(&letters)).collect();
        let hashes = BANDS * at_least.hashes_in_a_band();
        let multipliers: Vec<_> = (0..hashes as u64).map(|n| hash(&n.to_le_bytes()) | 1).collect();
        let mut bands = vec![Vec::with_capacity(grams.len()); BANDS];
        let mut least = vec![0; hashes];
        for (index, grams) in grams.iter().enumerate().filter(|(_, grams)| !grams.is_empty()) {
            // Signed, because every x86-64 processor compares signed lanes at once.
            least.fill(i32::MAX);
            for gram in grams {
                for (least, multiplier) in least.iter_mut().zip(&multipliers) {
                    *least = gram.wrapping_mul(*multiplier).cast_signed().min(*least);
                }
            }
            for (band, least) in bands.iter_mut().zip(least.chunks(hashes / BANDS)) {
                let mix = |key: u32, one: &i32| {
                    (key.rotate_left(13) ^ one.cast_unsigned()).wrapping_mul(0x9e37_79b1)
                };
                band.push((least.iter().fold(0, mix), index));
            }
        }
        bands.iter_mut().for_each(|band| band.sort_unstable());
        Self { at_least, grams, bands }
    }

    pub(crate) fn find_in(&self, others: &Self) -> Vec<NearDuplicate> {
        let mut found = vec![None; self.grams.len()];
        for (ours, theirs) in self.bands.iter().zip(&others.bands) {
            for &(key, sentence) in ours {
                found[sentence] = found[sentence].or_else(|| {
                    let from = &theirs[theirs.partition_point(|&(other, _)| other < key)..];
                    let met = from.iter().take_while(|&&(other, _)| other == key);
                    met.take(TRIED_IN_A_BAND).find_map(|&(_, other)| {
                        let similarity = jaccard(&self.grams[sentence], &others.grams[other]);
                        let pair = NearDuplicate { sentence, other, similarity };
                        (similarity >= self.at_least.get()).then_some(pair)
                    })
                });
            }
        }
        found.into_iter().flatten().collect()
    }
}

fn hash(bytes: &[u8]) -> u32 {
    xxh3_64(bytes) as u32
}

/// A text shorter than a gram is one gram.
fn grams(letters: &str) -> Vec<u32> {
    let starts = letters.char_indices().map(|(at, _)| at);
    let ends = starts.clone().skip(GRAM).chain([letters.len()]);
    let mut grams: Vec<_> =
        starts.zip(ends).map(|(start, end)| hash(&letters.as_bytes()[start..end])).collect();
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
