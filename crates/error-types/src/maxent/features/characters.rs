//! How the two sides of an edit are spelled.

use super::Sink;
use crate::maxent::key::{Key, combine, key};
use crate::maxent::token::{lowercase, prefix, shape, suffix};
use crate::{EditInContext, Side};

/// Only so many characters are compared, since that takes quadratic time.
const COMPARED: usize = 48;
/// The longest difference that is a feature by itself: about that of an ending.
const ENDING: usize = 7;

/// Each side's words in lower case, joined.
pub(super) struct Spelling {
    old: String,
    new: String,
}

impl Spelling {
    pub fn new(edit: &EditInContext<'_>) -> Self {
        let join = |side: Side<'_>| side.words().iter().map(|word| lowercase(&word.form)).collect();
        Self { old: join(edit.source), new: join(edit.corrected) }
    }

    pub fn has_same_letters(&self) -> bool {
        self.old == self.new
    }

    /// Whether what was written is only letters.
    pub fn is_alphabetic(&self) -> bool {
        self.old.chars().all(char::is_alphabetic)
    }

    /// Each measure is joined with each of the `conditions`, of which the first is the coarsest.
    pub fn extract(&self, edit: &EditInContext<'_>, conditions: [Key; 3], sink: &mut Sink) {
        let ([kind, ..], Self { old, new }) = (conditions, self);
        let shapes = [edit.source, edit.corrected]
            .map(|side| combine(side.words().iter().map(|word| shape(&word.form))));
        sink.add("shapes", [kind, shapes[0], shapes[1]]);
        for length in 1..=4 {
            let (old, new) = (key(suffix(old, length)), key(suffix(new, length)));
            sink.add("old ending", [kind, old]);
            sink.add("new ending", [kind, new]);
            sink.add("endings", [old, new]);
        }
        if !old.is_empty() && !new.is_empty() {
            compare(prefix(old, COMPARED), prefix(new, COMPARED), conditions, sink);
        }
    }
}

fn compare(old: &str, new: &str, conditions: [Key; 3], sink: &mut Sink) {
    let [old_length, new_length] = [old, new].map(|text| text.chars().count());
    let distance = strsim::levenshtein(old, new);
    let tenths_alike = 10 - (10 * distance).div_ceil(old_length.max(new_length));
    let start = old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count();
    let [old_rest, new_rest] = [old, new].map(|text| &text[prefix(text, start).len()..]);
    let ends = old_rest.chars().rev().zip(new_rest.chars().rev());
    let end = ends.take_while(|(old, new)| old == new).count();
    let [old_middle, new_middle] =
        [old_rest, new_rest].map(|rest| &rest[..rest.len() - suffix(rest, end).len()]);
    let capped = |number: usize, most: usize| number.min(most) as Key;

    for condition in conditions {
        sink.add("likeness", [condition, tenths_alike as Key]);
        sink.add("mostly alike", [condition, (tenths_alike >= 5).into()]);
        sink.add("distance", [condition, capped(distance, 5), capped(old_length, 6)]);
        sink.add("common start", [condition, capped(start, 6), capped(end, 2)]);
        let [old_is_stem, new_is_stem] = [old_rest, new_rest].map(|rest| rest.is_empty().into());
        sink.add("stem", [condition, capped(start / 3, 2), old_is_stem, new_is_stem]);
    }
    let [kind, familiar_kind, _] = conditions;
    let short = |text: &str| if prefix(text, ENDING) == text { key(text) } else { 0 };
    if start + end >= 2 {
        let (old, new, is_last) = (short(old_middle), short(new_middle), Key::from(end == 0));
        sink.add("change", [old, new, is_last]);
        sink.add("change either way", [familiar_kind, old.min(new), old.max(new), is_last]);
        sink.add("lost", [kind, old, is_last]);
        sink.add("gained", [kind, new, is_last]);
    }
}
