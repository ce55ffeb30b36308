//! All that the analyses need to know of the sentences: numbers, and no text or names.

use std::collections::HashMap;
use std::hash::Hash;

use ged_heads::Task;
use m2_labels::{Labels, Position};
use serde::{Deserialize, Serialize};

use super::audit::Part;
use super::extraction::Extracted;

#[derive(Serialize, Deserialize)]
pub struct GoldPartition {
    pub name: String,
    pub sentences: Vec<GoldSentence>,
}

#[derive(Serialize, Deserialize)]
pub struct GoldSentence {
    /// What the bootstrap resamples. Where writers are unknown, each sentence is a group.
    pub group: usize,
    pub document: Option<usize>,
    pub words: usize,
    pub pieces: usize,
    pub positive_words: Vec<usize>,
    pub positive_gaps: Vec<usize>,
    /// Whether the parser found a finite subordinate clause, if it gave a tree.
    pub subordinate: Option<bool>,
}

impl GoldPartition {
    pub fn new(part: &Part<'_>, extracted: &Extracted) -> Self {
        let (mut groups, mut documents) = (HashMap::new(), HashMap::new());
        let sentence = |index: usize| {
            let (entry, labels) = (part.entries[index], &part.labels[index]);
            let positives = |task: Task| {
                (0..).zip(task.of(labels)).filter_map(|(at, label)| label.then_some(at)).collect()
            };
            let document = entry.origin().filter(|origin| origin.document.is_some());
            GoldSentence {
                group: number(&mut groups, entry.group().ok_or(index)),
                document: document.map(|origin| number(&mut documents, origin)),
                words: entry.tokens().len(),
                pieces: extracted.pieces[index],
                positive_words: positives(Task::Word),
                positive_gaps: positives(Task::Gap),
                subordinate: extracted.subordinate[index],
            }
        };
        Self { name: part.name.into(), sentences: (0..part.entries.len()).map(sentence).collect() }
    }

    pub fn labels(&self) -> Vec<Labels> {
        let labels = |sentence: &GoldSentence| {
            Labels::from_fn(sentence.words, |position| match position {
                Position::Word(index) => sentence.positive_words.contains(&index),
                Position::Gap(index) => sentence.positive_gaps.contains(&index),
            })
        };
        self.sentences.iter().map(labels).collect()
    }
}

/// Numbers keys in the order in which they first appear.
fn number<K: Eq + Hash>(numbers: &mut HashMap<K, usize>, key: K) -> usize {
    let next = numbers.len();
    *numbers.entry(key).or_insert(next)
}
