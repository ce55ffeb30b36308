//! The labels that a model chooses among.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ud_syntax::{Tree, Word};

use crate::Error;
use crate::lemma::{Casings, LemmaRule};

/// The target of a word that teaches nothing.
pub const IGNORED: i64 = -100;

/// The relation of the root, which the tree decides and no classifier.
pub const ROOT: &str = "root";

/// The most labels of one kind. It bounds the model's size whatever the treebank.
const MAX_LABELS: usize = 2000;

/// Each list is sorted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Labels {
    upos: Vec<String>,
    xpos: Vec<String>,
    features: Vec<String>,
    lemma_rules: Vec<LemmaRule>,
    relations: Vec<String>,
}

impl Labels {
    pub fn collect(trees: &[Tree]) -> Self {
        let words = || trees.iter().flat_map(Tree::words);
        let relations = words().map(|word| word.relation.clone()).filter(|name| name != ROOT);
        let rules =
            words().filter_map(lemma_rule).chain([LemmaRule::default(), LemmaRule::default()]);
        Self {
            upos: commonest(words().map(|word| word.upos.clone()), 1),
            xpos: commonest(words().map(|word| word.xpos.clone()), 1),
            features: commonest(words().map(|word| word.features.clone()), 1),
            // A rule that is seen once is mostly a typing error.
            lemma_rules: commonest(rules, 2),
            relations: commonest(relations.chain(["dep".into()]), 1),
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        let names = ["upos", "xpos", "features", "lemma_rules", "relations"];
        let counts = self.tag_counts().into_iter().chain([self.relation_count()]);
        let empty = counts.zip(names).find(|(count, _)| *count == 0);
        empty.map_or(Ok(()), |(_, name)| Err(Error::EmptyList(name)))
    }

    /// How many UPOS tags, XPOS tags, sets of features and lemma rules there are.
    pub fn tag_counts(&self) -> [i64; 4] {
        [self.upos.len(), self.xpos.len(), self.features.len(), self.lemma_rules.len()]
            .map(|count| count as i64)
    }

    pub fn relation_count(&self) -> i64 {
        self.relations.len() as i64
    }

    /// The word's tags, in the order of [`tag_counts`](Self::tag_counts).
    pub fn tag_targets(&self, word: &Word) -> [i64; 4] {
        let rule = lemma_rule(word).map_or(IGNORED, |rule| position(&self.lemma_rules, &rule));
        [
            position(&self.upos, &word.upos),
            position(&self.xpos, &word.xpos),
            position(&self.features, &word.features),
            rule,
        ]
    }

    pub fn relation_target(&self, word: &Word) -> i64 {
        position(&self.relations, &word.relation)
    }

    /// Gives the word the tags and lemma that score highest.
    pub fn tag(&self, word: &mut Word, scores: &[f32]) {
        let (upos, scores) = scores.split_at(self.upos.len());
        let (xpos, scores) = scores.split_at(self.xpos.len());
        let (features, rules) = scores.split_at(self.features.len());
        set_best(&mut word.upos, &self.upos, upos);
        set_best(&mut word.xpos, &self.xpos, xpos);
        set_best(&mut word.features, &self.features, features);

        let casings = Casings::new(&word.form);
        let rule = best(&self.lemma_rules, rules, |rule| rule.fits(&casings));
        word.lemma =
            rule.and_then(|rule| rule.apply(&casings)).unwrap_or_else(|| word.form.clone());
    }

    /// Gives the word the relation that scores highest.
    pub fn relate(&self, word: &mut Word, scores: &[f32]) {
        set_best(&mut word.relation, &self.relations, scores);
    }
}

fn lemma_rule(word: &Word) -> Option<LemmaRule> {
    LemmaRule::between(&word.form, &word.lemma).filter(|_| word.lemma != "_")
}

fn commonest<T: Ord>(labels: impl Iterator<Item = T>, at_least: usize) -> Vec<T> {
    let mut counts = BTreeMap::new();
    labels.for_each(|label| *counts.entry(label).or_insert(0) += 1);
    let mut counts: Vec<_> = counts.into_iter().filter(|(_, count)| *count >= at_least).collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let mut labels: Vec<_> = counts.into_iter().take(MAX_LABELS).map(|(label, _)| label).collect();
    labels.sort();
    labels
}

fn position<T: Ord>(labels: &[T], label: &T) -> i64 {
    labels.binary_search(label).map_or(IGNORED, |index| index as i64)
}

fn best<'a, T>(labels: &'a [T], scores: &[f32], allowed: impl Fn(&T) -> bool) -> Option<&'a T> {
    let (mut best, mut highest) = (None, f32::NEG_INFINITY);
    for (label, &score) in labels.iter().zip(scores) {
        if score > highest && allowed(label) {
            (best, highest) = (Some(label), score);
        }
    }
    best
}

fn set_best(field: &mut String, labels: &[String], scores: &[f32]) {
    if let Some(label) = best(labels, scores, |_| true) {
        field.clone_from(label);
    }
}
