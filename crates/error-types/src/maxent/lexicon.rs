//! What training taught about single words: which exist, and how each is usually analysed.
//!
//! It tells a misspelling from a wrong word, and stands in for a parser where there is none.

use std::collections::HashSet;

use ud_syntax::Word;

use super::key::{Key, KeyIndex, KeyMap, combine_set, key};
use super::token::{Tags, lowercase};
use crate::{Depth, EditInContext, Side};

/// A word seen only once is there because of the very edit that is being learned from, and so
/// would be better known in training than such words are later.
const MIN_COUNT: u32 = 2;
/// A word's other classes count from one use in this many.
const RARE_CLASS: u32 = 10;
/// The words around an edit that show whether its tags are familiar.
const SAMPLE: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lexicon {
    /// The words of the trainer's word list.
    pub listed: KeyIndex,
    /// The words that recur in corrected sentences.
    pub seen: KeyIndex,
    /// For each of those.
    pub usages: Vec<Usage>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Usage {
    /// The commonest analysis.
    pub tags: Tags,
    /// The word classes that it often has.
    pub classes: Key,
}

/// How often a word has each analysis.
type Counts = Vec<(Tags, u32)>;

impl Lexicon {
    /// Learns from the distinct sentences of `corrected`.
    pub fn learn<'a>(corrected: impl Iterator<Item = Side<'a>>, word_list: &[String]) -> Self {
        let (mut met, mut words) = (HashSet::new(), KeyMap::<(&Word, u32, Counts)>::default());
        for side in corrected.filter(|side| met.insert(side.sentence().as_ptr())) {
            for word in side.sentence() {
                let lower = key(&lowercase(&word.form));
                let (_, total, counts) = words.entry(lower).or_insert((word, 0, Vec::new()));
                *total += 1;
                if side.is_tagged() {
                    count(counts, Tags::of(word), 1);
                }
            }
        }
        let recurring = words.into_iter().filter(|(_, (_, total, _))| *total >= MIN_COUNT);
        let usages = recurring.map(|(lower, (word, _, counts))| (lower, usage(word, &counts)));
        let (seen, usages) = KeyIndex::split(usages.collect());
        let listed = word_list.iter().map(|word| (listed_key(word), ()));
        Self { listed: KeyIndex::split(listed.collect()).0, seen, usages }
    }

    pub fn usage(&self, lower: Key) -> Option<Usage> {
        Some(self.usages[self.seen.find(lower)?])
    }

    /// How much of the edit's analysis is of use: none if its tags are not those of training, as
    /// from another tagger, or from a parser of another language.
    pub fn usable_depth(&self, edit: &EditInContext<'_>) -> Depth {
        let depth = Depth::of(edit);
        if depth == Depth::Forms {
            return depth;
        }
        let from_start = edit.corrected.start.saturating_sub(SAMPLE / 2);
        let (mut known, mut usual) = (0, 0);
        for word in edit.corrected.sentence().iter().skip(from_start).take(SAMPLE) {
            if let Some(usage) = self.usage(key(&lowercase(&word.form))) {
                known += 1;
                usual += usize::from(usage.tags.tag == Tags::of(word).tag);
            }
        }
        if 3 * usual < known { Depth::Forms } else { depth }
    }

    /// Whether the list has the word as it is written, or in lower case.
    pub fn lists(&self, form: &str) -> bool {
        [listed_key(form), key(&lowercase(form))].iter().any(|&key| self.listed.find(key).is_some())
    }
}

fn listed_key(word: &str) -> Key {
    key(&learner_text::normalize(word))
}

fn count<T: PartialEq>(counts: &mut Vec<(T, u32)>, value: T, times: u32) {
    match counts.iter_mut().find(|(counted, _)| *counted == value) {
        Some((_, count)) => *count += times,
        None => counts.push((value, times)),
    }
}

fn usage(word: &Word, counts: &Counts) -> Usage {
    let tally = |field: fn(&Tags) -> Key| {
        let mut tally = Vec::new();
        counts.iter().for_each(|(tags, times)| count(&mut tally, field(tags), *times));
        tally
    };
    let commonest = |field: fn(&Tags) -> Key| {
        let best = tally(field).into_iter().max_by_key(|&(value, times)| (times, value));
        best.map_or_else(|| field(&Tags::guess(&word.form)), |(value, _)| value)
    };
    let total: u32 = counts.iter().map(|(_, times)| times).sum();
    let classes = tally(|tags| tags.class).into_iter();
    let classes = classes.filter(|(_, times)| *times >= total.div_ceil(RARE_CLASS));
    let tags = Tags {
        lemma: commonest(|tags| tags.lemma),
        upos: commonest(|tags| tags.upos),
        tag: commonest(|tags| tags.tag),
        class: commonest(|tags| tags.class),
        relation: commonest(|tags| tags.relation),
    };
    Usage { tags, classes: combine_set(classes.map(|(class, _)| class)) }
}
