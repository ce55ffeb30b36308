//! The one word that stands for each side of an edit.

use std::iter;

use ud_syntax::Word;

use crate::{EditInContext, Operation, Side};

/// The label of the side of an insertion or a deletion that has no words.
pub const NO_WORD: &str = "(none)";

/// Features that say how a word is written or used, and nothing of its inflection.
const NOT_MORPHOLOGY: [&str; 5] = ["Abbr", "ExtPos", "Foreign", "Style", "Typo"];

/// The word of each side of an edit that is nearest to its sentence's root, and of several the
/// leftmost. A side without words has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Representatives {
    source: Option<Word>,
    corrected: Option<Word>,
}

/// A morphological feature whose value a correction changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FeatureChange<'a> {
    /// The feature, such as `Case`.
    pub name: &'a str,
    /// Its value on the word as written, if it has one.
    pub source: Option<&'a str>,
    /// Its value on the corrected word, if it has one.
    pub corrected: Option<&'a str>,
}

impl FeatureChange<'_> {
    pub(super) fn is_on_both(&self) -> bool {
        self.source.is_some() && self.corrected.is_some()
    }
}

impl Representatives {
    /// `None` if a word has no universal tag, as when its sentence got no parse, and if neither
    /// side has words.
    pub fn of(edit: &EditInContext<'_>) -> Option<Self> {
        let words = [edit.source, edit.corrected].map(nearest_root);
        let tagged = words.iter().flatten().all(|word| word.upos != "_");
        let [source, corrected] = words.map(|word| word.cloned());
        (tagged && words != [None, None]).then_some(Self { source, corrected })
    }

    /// The word for what was written: none for an insertion.
    pub fn source(&self) -> Option<&Word> {
        self.source.as_ref()
    }

    /// The word for the correction: none for a deletion.
    pub fn corrected(&self) -> Option<&Word> {
        self.corrected.as_ref()
    }

    /// What the edit does.
    pub fn operation(&self) -> Operation {
        match (&self.source, &self.corrected) {
            (None, _) => Operation::Insertion,
            (_, None) => Operation::Deletion,
            _ => Operation::Replacement,
        }
    }

    /// The universal tag before and after, or [`NO_WORD`].
    pub fn pos(&self) -> (&str, &str) {
        self.labels(|word| &word.upos)
    }

    /// The relation before and after, or [`NO_WORD`]. Subtypes, which differ from one language to
    /// the next, are dropped.
    pub fn relation(&self) -> (&str, &str) {
        self.labels(Word::base_relation)
    }

    /// The features that differ between the two words of a replacement, by name. `Abbr`, `ExtPos`,
    /// `Foreign`, `Style` and `Typo` are not morphology, and are left out.
    pub fn feature_changes(&self) -> Vec<FeatureChange<'_>> {
        let (Some(source), Some(corrected)) = (&self.source, &self.corrected) else {
            return Vec::new();
        };
        let pairs = source.features.split('|').chain(corrected.features.split('|'));
        let mut names = Vec::from_iter(pairs.filter_map(|pair| Some(pair.split_once('=')?.0)));
        names.sort_unstable();
        names.dedup();
        (names.into_iter().filter(|name| !NOT_MORPHOLOGY.contains(name)))
            .map(|name| FeatureChange {
                name,
                source: source.feature(name),
                corrected: corrected.feature(name),
            })
            .filter(|change| change.source != change.corrected)
            .collect()
    }

    fn labels<'a>(&'a self, label: impl Fn(&'a Word) -> &'a str) -> (&'a str, &'a str) {
        [self.source(), self.corrected()].map(|word| word.map_or(NO_WORD, &label)).into()
    }
}

fn nearest_root(side: Side<'_>) -> Option<&Word> {
    let sentence = side.sentence();
    let head = |word: &&Word| sentence.get(word.head?.checked_sub(1)?);
    // The limit ends the walk in words whose heads form a cycle.
    let depth = |word: &&Word| iter::successors(head(word), head).take(sentence.len()).count();
    side.words().iter().min_by_key(depth)
}
