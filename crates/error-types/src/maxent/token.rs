//! A word as the features see it.

use std::borrow::Cow;

use learner_text::normalize;
use ud_syntax::Word;

use super::key::{Key, combine, key};

/// A word's analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tags {
    pub lemma: Key,
    pub upos: Key,
    /// The finest tag that the word has.
    pub tag: Key,
    /// The start of that tag, which in most tag sets is the word class: `VB` for `VBZ`.
    pub class: Key,
    pub relation: Key,
}

impl Tags {
    pub fn of(word: &Word) -> Self {
        let (tag, class) = match &*word.xpos {
            "_" => (&*word.upos, &*word.upos),
            xpos => (xpos, prefix(xpos, 2)),
        };
        Self {
            lemma: key(&lowercase(if word.lemma == "_" { &word.form } else { &word.lemma })),
            upos: key(&word.upos),
            tag: key(tag),
            class: key(class),
            relation: key(&word.relation),
        }
    }

    /// What stands in for the analysis of a word of which only the spelling is known.
    pub fn guess(form: &str) -> Self {
        let (lower, shape) = (lowercase(form), shape(form));
        let ending = |length| combine([shape, key(suffix(&lower, length))]);
        Self { lemma: key(&lower), upos: shape, tag: ending(2), class: ending(1), relation: 0 }
    }
}

/// The word in the corpora's spelling, and in lower case.
pub(super) fn lowercase(form: &str) -> Cow<'_, str> {
    let form = normalize(form);
    let is_lower = form.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lower { form } else { form.to_lowercase().into() }
}

/// The kinds of character in the text, each run as one: `Aa` for `Paris`.
pub(super) fn shape(text: &str) -> Key {
    let kind = |c: char| match c {
        '\u{3041}'..='\u{309f}' => 'あ',
        '\u{30a0}'..='\u{30ff}' => 'ア',
        _ if c.is_uppercase() => 'A',
        _ if c.is_lowercase() => 'a',
        _ if c.is_numeric() => '0',
        _ if c.is_alphabetic() => '字',
        '\'' | '-' | ' ' => c,
        _ => '.',
    };
    let (text, mut last) = (normalize(text), None);
    combine(text.chars().map(kind).filter(|&kind| last.replace(kind) != Some(kind)).map(Key::from))
}

/// The first `length` characters, or all.
pub(super) fn prefix(text: &str, length: usize) -> &str {
    text.char_indices().nth(length).map_or(text, |(end, _)| &text[..end])
}

/// The last `length` characters, or all.
pub(super) fn suffix(text: &str, length: usize) -> &str {
    text.char_indices().rev().take(length).last().map_or("", |(start, _)| &text[start..])
}
