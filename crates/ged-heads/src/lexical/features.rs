//! What the lexical controls see of a word or a gap, as a hashed row of unit length.

use serde::{Deserialize, Serialize};
use unicase::UniCase;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::LexicalShape;
use super::sgd::Entry;
use crate::Task;

pub const DIMENSIONS: usize = 1 << 18;

/// Longer words count as this long.
const MAX_LENGTH: usize = 15;

/// How far a lexical head looks. Words are compared without case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LexicalFeatures {
    /// A word's identity, case shape, digits, length, and prefixes and suffixes of one to three
    /// characters. A gap's two neighbours, and whether it is at an edge of the sentence.
    Local,
    /// For a word, also two words on each side and its two bigrams. For a gap, also its
    /// neighbours as a pair, and one more word on each side.
    Context,
}

/// Sparse rows, one for each decision.
#[derive(Debug, Default)]
pub struct Rows {
    entries: Vec<Entry>,
    ends: Vec<usize>,
}

impl Rows {
    pub fn push_sentence(&mut self, shape: LexicalShape, words: &[impl AsRef<str>]) {
        let folded: Vec<_> = words.iter().map(|word| UniCase::new(word).to_folded_case()).collect();
        let mut row = Row::default();
        for at in 0..shape.task.decisions(words.len()) {
            // No word is a space or two, so these stand for what lies beyond the two edges.
            let word = |offset| match at.checked_add_signed(offset) {
                Some(index) => folded.get(index).map_or("  ", String::as_str),
                None => " ",
            };
            match shape.task {
                Task::Word => row.add_spelling(words[at].as_ref(), word(0)),
                Task::Gap => {
                    row.add("left", &[word(-1)]);
                    row.add("right", &[word(0)]);
                    row.add("boundary", &[yes_or_no(at == 0 || at == words.len())]);
                }
            }
            if shape.features == LexicalFeatures::Context {
                row.add("left 2", &[word(-2)]);
                row.add("left pair", &[word(-1), word(0)]);
                row.add("next", &[word(1)]);
                if shape.task == Task::Word {
                    row.add("left", &[word(-1)]);
                    row.add("next pair", &[word(0), word(1)]);
                    row.add("next 2", &[word(2)]);
                }
            }
            self.entries.extend(row.drain_normalised());
            self.ends.push(self.entries.len());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Entry]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.entries[start..end])
    }
}

#[derive(Default)]
struct Row(Vec<Entry>);

impl Row {
    /// Saved models depend on these hashes, and so on the features' names.
    fn add(&mut self, name: &str, values: &[&str]) {
        let chain = |hash, value: &&str| xxh3_64_with_seed(value.as_bytes(), hash);
        let hash = values.iter().fold(xxh3_64(name.as_bytes()), chain);
        let (column, sign) = (hash as u32 % DIMENSIONS as u32, (hash as i64 | 1).signum() as f32);
        match self.0.iter_mut().find(|entry| entry.0 == column) {
            Some(collision) => collision.1 += sign,
            None => self.0.push((column, sign)),
        }
    }

    fn add_spelling(&mut self, word: &str, folded: &str) {
        self.add("word", &[folded]);
        self.add("case", &[case_shape(word)]);
        self.add("digits", &[yes_or_no(word.chars().all(char::is_numeric))]);
        self.add("length", &[&word.chars().take(MAX_LENGTH).count().to_string()]);
        let starts = || folded.char_indices().map(|(start, _)| start);
        for (length, name) in (1..).zip(["1", "2", "3"]) {
            self.add("prefix", &[name, &folded[..starts().nth(length).unwrap_or(folded.len())]]);
            self.add("suffix", &[name, &folded[starts().nth_back(length - 1).unwrap_or(0)..]]);
        }
    }

    fn drain_normalised(&mut self) -> impl Iterator<Item = Entry> {
        // Values are whole numbers, so only a row that collisions cancelled is shorter than 1.
        let norm = self.0.iter().map(|(_, value)| value * value).sum::<f32>().sqrt().max(1.0);
        self.0.drain(..).map(move |(column, value)| (column, value / norm))
    }
}

fn case_shape(word: &str) -> &'static str {
    let has = |case: fn(char) -> bool| word.chars().any(case);
    match (has(char::is_uppercase), has(char::is_lowercase)) {
        (false, false) => "none",
        (false, true) => "lower",
        (true, false) => "upper",
        (true, true) if word.chars().skip(1).any(char::is_uppercase) => "mixed",
        (true, true) => "title",
    }
}

fn yes_or_no(answer: bool) -> &'static str {
    if answer { "yes" } else { "no" }
}

#[cfg(test)]
mod tests {
    use super::LexicalFeatures::{Context, Local};
    use super::*;

    fn row(task: Task, features: LexicalFeatures, sentence: &str, at: usize) -> Vec<Entry> {
        let mut rows = Rows::default();
        rows.push_sentence(LexicalShape { task, features }, &Vec::from_iter(sentence.split(' ')));
        rows.iter().nth(at).unwrap().to_vec()
    }

    #[test]
    fn each_row_has_the_papers_features_its_reach_and_unit_length() {
        for (task, features, count, reach) in [
            (Task::Word, Local, 10, 3..=3),
            (Task::Word, Context, 16, 1..=5),
            (Task::Gap, Local, 3, 2..=3),
            (Task::Gap, Context, 6, 1..=4),
        ] {
            let sentence = "a b c d e f g";
            let plain = row(task, features, sentence, 3);
            assert_eq!(plain.len(), count);
            assert!((plain.iter().map(|entry| entry.1.powi(2)).sum::<f32>() - 1.0).abs() < 1e-6);
            for (at, word) in sentence.split(' ').enumerate() {
                let changed = row(task, features, &sentence.replace(word, "é"), 3);
                assert_eq!(changed != plain, reach.contains(&at), "{task} {features:?} {word}");
            }
        }
    }

    #[test]
    fn case_changes_only_the_shape() {
        let [title, lower] = ["Éclair", "éclair"].map(|word| row(Task::Word, Local, word, 0));
        assert_eq!(title.iter().zip(&lower).filter(|(a, b)| a != b).count(), 1);
        assert!(title.iter().any(|entry| entry.1 < 0.0) && title.iter().any(|entry| entry.1 > 0.0));
    }
}
