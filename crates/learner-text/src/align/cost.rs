//! What it costs to put one word in the place of another.

use super::word::Prepared;

/// Just under a half, so that no replacement costs as much as a removal and an addition.
const OTHER_LEMMA: f64 = 0.499;
const OTHER_TAG: f64 = 0.5;
const OTHER_OPEN_TAG: f64 = 0.25;

/// The part of the cost that comes from lemmas and tags, which is quick to find.
pub fn grammar(old: &Prepared<'_>, new: &Prepared<'_>) -> f64 {
    let lemma = if old.lemma_id == new.lemma_id { 0.0 } else { OTHER_LEMMA };
    match (old.tag, new.tag) {
        (old, new) if old == new => lemma,
        (old, new) if old.is_open() && new.is_open() => lemma + OTHER_OPEN_TAG,
        _ => lemma + OTHER_TAG,
    }
}

/// Compares the characters of one word with those of many.
pub struct Speller<'a> {
    word: &'a [u32],
    /// For each character, a bit for each place where the word has it.
    places: Vec<u32>,
}

impl<'a> Speller<'a> {
    pub fn new(alphabet: usize) -> Self {
        Self { word: &[], places: vec![0; alphabet] }
    }

    pub fn hold(&mut self, word: &'a Prepared<'_>) {
        self.word.iter().for_each(|&letter| self.places[letter as usize] = 0);
        self.word = &word.letters;
        for (place, &letter) in self.word.iter().enumerate() {
            self.places[letter as usize] |= 1 << place;
        }
    }

    /// The share of both words' characters that lie outside their longest common subsequence.
    pub fn distance(&self, other: &Prepared<'_>) -> f64 {
        // The bit-parallel method: each zero is a character of the subsequence.
        let unmatched = other.letters.iter().fold(u32::MAX, |unmatched, &letter| {
            let found = unmatched & self.places[letter as usize];
            unmatched.wrapping_add(found) | (unmatched - found)
        });
        let total = (self.word.len() + other.letters.len()) as u32;
        f64::from(total - 2 * unmatched.count_zeros()) / f64::from(total.max(1))
    }
}
