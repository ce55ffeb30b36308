//! What a tagger or a parser says of an edit, beyond its tags.

use ud_syntax::Word;

use super::Sink;
use crate::maxent::key::{Key, combine_set, key};
use crate::maxent::token::Tags;
use crate::{EditInContext, Side};

/// The last word whose head lies outside the edit, with its number counted from 1. Without heads
/// that is the last word.
fn top(side: Side<'_>) -> Option<(usize, &Word)> {
    let is_inside = |head: usize| side.start < head && head <= side.end;
    let mut words = (side.start + 1..side.end + 1).zip(side.words());
    words.rfind(|(_, word)| !word.head.is_some_and(is_inside))
}

fn features(word: &Word) -> impl Iterator<Item = (&str, &str)> {
    word.features.split('|').filter_map(|pair| pair.split_once('='))
}

/// The morphological features that change, such as number or case.
pub(super) fn morphology(edit: &EditInContext<'_>, kind: Key, sink: &mut Sink) {
    let [old, new] = [edit.source, edit.corrected].map(|side| Some(top(side)?.1));
    let mut changed = Vec::new();
    for (which, (word, other)) in (0..).zip([(old, new), (new, old)]) {
        for (name, value) in word.into_iter().flat_map(features) {
            let other = other.and_then(|other| other.feature(name));
            if other != Some(value) {
                sink.add("feature", [kind, which, key(name), key(value), other.map_or(0, key)]);
                changed.push(key(name));
            }
        }
    }
    let upos = new.or(old).map_or(0, |word| key(&word.upos));
    changed.iter().for_each(|&name| sink.add("changed feature", [kind, upos, name]));
    sink.add("changed features", [kind, upos, combine_set(changed)]);
}

/// The head and the dependents of each side. `conditions` are its kind, its tags and its words.
pub(super) fn dependencies(edit: &EditInContext<'_>, conditions: [Key; 3], sink: &mut Sink) {
    let [kind, tags, words] = conditions;
    let mut relations = [Vec::new(), Vec::new()];
    for (which, side) in [edit.source, edit.corrected].into_iter().enumerate() {
        let Some((number, word)) = top(side) else { continue };
        let dependents = side.sentence().iter().filter(|other| other.head == Some(number));
        relations[which] = dependents.map(|dependent| key(dependent.base_relation())).collect();
        relations[which].sort_unstable();
        relations[which].dedup();

        let head = word.head.and_then(|head| side.sentence().get(head.checked_sub(1)?));
        let (tag, lemma) = head.map(Tags::of).map_or((0, 0), |head| (head.tag, head.lemma));
        let (which, relation) = (which as Key, key(&word.relation));
        sink.add("head's tag", [which, kind, relation, tag]);
        sink.add("head's tag by words", [which, words, relation, tag]);
        sink.add("head's lemma", [which, words, lemma]);
        let grand_relation = head.map_or(0, |head| key(&head.relation));
        sink.add("head's relation", [which, tags, relation, grand_relation]);
    }
    let [old, new] = &relations;
    for relation in old.iter().chain(new) {
        let [in_old, in_new] = [old, new].map(|side| side.binary_search(relation).is_ok().into());
        sink.add("dependent", [kind, *relation, in_old, in_new]);
        sink.add("dependent by tags", [tags, *relation, in_old, in_new]);
    }
}
