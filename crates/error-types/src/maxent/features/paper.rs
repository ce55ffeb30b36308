//! The features of Oyama, Komachi and Matsumoto (2013).

use learner_text::normalize;
use ud_syntax::Word;

use super::{Depth, Sink, neighbor};
use crate::maxent::key::{Key, combine, key};
use crate::maxent::token::Tags;
use crate::{EditInContext, Side};

pub(super) fn baseline(edit: &EditInContext<'_>, depth: Depth, sink: &mut Sink) {
    for (which, side) in (0..).zip([edit.source, edit.corrected]) {
        part(side, which, depth, sink);
        side.sentence().iter().for_each(|word| sink.add("bag", [which, form(word)]));
    }
}

pub(super) fn window(edit: &EditInContext<'_>, width: isize, depth: Depth, sink: &mut Sink) {
    for (which, side) in (0..).zip([edit.source, edit.corrected]) {
        part(side, which, depth, sink);
        for offset in (-width..=width).filter(|&offset| offset != 0) {
            let (word, place) = (neighbor(side, offset), offset as Key);
            sink.add("window word", [which, place, word.map_or(0, form)]);
            if depth > Depth::Forms {
                sink.add("window tag", [which, place, word.map_or(0, |word| Tags::of(word).tag)]);
            }
        }
    }
}

/// The wrong part or the corrected one: its words, tags and base forms, together and one by one.
fn part(side: Side<'_>, which: Key, depth: Depth, sink: &mut Sink) {
    let mut add = |name, value: fn(&Word) -> Key| {
        sink.add(name, [which, 0, combine(side.words().iter().map(value))]);
        side.words().iter().for_each(|word| sink.add(name, [which, 1, value(word)]));
    };
    add("word", form);
    if depth > Depth::Forms {
        add("tag", |word| Tags::of(word).tag);
        add("base form", |word| Tags::of(word).lemma);
    }
}

fn form(word: &Word) -> Key {
    key(&normalize(&word.form))
}
