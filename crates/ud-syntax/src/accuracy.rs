use serde::{Deserialize, Serialize};

use crate::{Error, Word};

/// The features that the official evaluation compares.
const UNIVERSAL_FEATURES: [&str; 21] = [
    "PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number",
    "Case", "Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident",
    "Polarity", "Person", "Polite",
];

/// How many words a parser got right, by the rules of the official UD evaluation on gold tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Accuracy {
    /// All the words, punctuation included.
    pub words: usize,
    /// Those with the right universal part of speech.
    pub upos: usize,
    /// Those with the right treebank part of speech.
    pub xpos: usize,
    /// Those with the right universal features.
    pub features: usize,
    /// Those with the right lemma, or with no gold lemma.
    pub lemmas: usize,
    /// Those with the right head.
    pub uas: usize,
    /// Those with the right head and base relation.
    pub las: usize,
}

impl Accuracy {
    /// Counts one sentence.
    pub fn add(&mut self, predicted: &[Word], gold: &[Word]) -> Result<(), Error> {
        if !predicted.iter().map(|word| &word.form).eq(gold.iter().map(|word| &word.form)) {
            return Err(Error::DifferentWords);
        }
        for (word, gold) in predicted.iter().zip(gold) {
            let attached = word.head == gold.head;
            self.words += 1;
            self.upos += usize::from(word.upos == gold.upos);
            self.xpos += usize::from(word.xpos == gold.xpos);
            self.features += usize::from(universal_features(word) == universal_features(gold));
            self.lemmas += usize::from(gold.lemma == "_" || word.lemma == gold.lemma);
            self.uas += usize::from(attached);
            self.las += usize::from(attached && word.base_relation() == gold.base_relation());
        }
        Ok(())
    }

    /// Each measure's official name and percentage, which is 0 where there are no words.
    pub fn percentages(&self) -> [(&'static str, f64); 6] {
        let Self { words, upos, xpos, features, lemmas, uas, las } = *self;
        [
            ("UPOS", upos),
            ("XPOS", xpos),
            ("UFeats", features),
            ("Lemmas", lemmas),
            ("UAS", uas),
            ("LAS", las),
        ]
        .map(|(name, right)| (name, 100.0 * right as f64 / words.max(1) as f64))
    }
}

fn universal_features(word: &Word) -> Vec<&str> {
    let is_universal = |pair: &&str| {
        pair.split_once('=').is_some_and(|(name, _)| UNIVERSAL_FEATURES.contains(&name))
    };
    let mut pairs: Vec<_> = word.features.split('|').filter(is_universal).collect();
    pairs.sort_unstable();
    pairs
}
