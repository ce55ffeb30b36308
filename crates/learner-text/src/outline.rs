//! What can be seen of a line without reading it: its width, and how it starts and ends.

use unicode_segmentation::UnicodeSegmentation;

use crate::lexicon::{
    is_closer, is_stop, leans_back, leans_forward, numbers_items, opens_sentences,
};
use crate::normalize::{fold, is_blank, is_space, normalize};

/// Nobody wraps text wider than this. A longer line is a whole paragraph.
pub(crate) const WIDEST_WRAP: usize = 140;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    /// In characters. Counting stops soon after [`WIDEST_WRAP`].
    pub width: usize,
    pub first_word_width: usize,
    /// A wrapper cannot shorten a line of one word, such as a link, so its width says nothing.
    pub is_one_word: bool,
    pub has_stop: bool,
    pub start: Start,
    pub end: End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// A comma, or a word such as `of`, which needs something before it.
    Dependent,
    Lowercase,
    /// A bullet or a Markdown heading.
    Bullet,
    /// `-`, `3.` or `b)`: a list item, unless the line was wrapped just there.
    Marker,
    /// A word such as `The`, which has its capital only at the start of a sentence.
    Opener,
    /// A name, `I`, a number, or a word in a script without capitals.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Stop,
    Colon,
    /// A word such as `the`, or half of a hyphenated one.
    Unfinished,
    Other,
}

impl Outline {
    /// `None` for a blank line.
    pub fn of(line: &str) -> Option<Self> {
        let line = line.trim_end_matches(is_blank);
        let text = line.trim_start_matches(is_blank);
        let first_word = words(text).next()?;
        // Chinese and Japanese wrap between any two characters.
        let unbreakable =
            first_word.split(|c| matches!(c, '\u{3000}'..='\u{9fff}')).next().unwrap_or_default();
        Some(Self {
            width: width(line),
            first_word_width: width(unbreakable).max(1),
            is_one_word: unbreakable.len() == text.len(),
            has_stop: text.chars().rev().any(|c| is_stop(fold(c)) || c == '…'),
            start: start(&normalize(first_word)),
            end: end(&normalize(words(text).next_back()?)),
        })
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}

fn width(text: &str) -> usize {
    let most = WIDEST_WRAP + 1;
    if text.bytes().take(most).all(|byte| byte.is_ascii()) {
        text.len().min(most)
    } else {
        text.graphemes(true).take(most).count()
    }
}

fn start(first_word: &str) -> Start {
    let mut parts = first_word.split(|c: char| !c.is_alphanumeric());
    let word = parts.find(|part| !part.is_empty()).unwrap_or_default();
    match first_word.chars().next().unwrap_or_default() {
        '#' if first_word.bytes().all(|byte| byte == b'#') => Start::Bullet,
        '•' | '◦' | '‣' | '⁃' | '·' | '・' | '■'..='◿' | '✓' | '✔' | '➢' | '➤' => {
            Start::Bullet
        }
        '-' | '*' | '+' => Start::Marker,
        _ if is_item_number(first_word) => Start::Marker,
        ',' | ';' | ':' | '.' | '!' | '?' | ')' => Start::Dependent,
        _ if leans_back(word) => Start::Dependent,
        _ if word.starts_with(char::is_lowercase) => Start::Lowercase,
        _ if opens_sentences(word) => Start::Opener,
        _ => Start::Other,
    }
}

fn is_item_number(word: &str) -> bool {
    let word = word.strip_prefix('(').unwrap_or(word);
    word.strip_suffix(['.', ')', '-']).is_some_and(numbers_items)
}

fn end(last_word: &str) -> End {
    match last_word.trim_end_matches(is_closer) {
        _ if leans_forward(last_word) => End::Unfinished,
        word if word.ends_with(is_stop) => End::Stop,
        word if word.ends_with(':') => End::Colon,
        word if word.len() > 1 && word.ends_with('-') => End::Unfinished,
        _ => End::Other,
    }
}
