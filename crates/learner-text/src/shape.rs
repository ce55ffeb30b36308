//! A run of text without spaces as one byte for each visible character, so that the token rules
//! read every script, and every way of typing a quote or an accent, alike.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::normalize::{fold, is_blank, is_invisible, is_space, spelled_out};
use crate::{Offset, Span};

/// A run of more visible characters than this is cut there, and no token is longer.
pub const MAX_TOKEN_CHARS: usize = 4096;

// ASCII stands for itself, and these for the rest.
const LOWER: u8 = 0x80;
const UPPER: u8 = 0x81;
const CASELESS: u8 = 0x82;
pub(crate) const IDEOGRAPH: u8 = 0x83;
pub(crate) const HIRAGANA: u8 = 0x84;
pub(crate) const KATAKANA: u8 = 0x85;
const SYMBOL: u8 = 0x86;

pub(crate) fn is_lower(class: u8) -> bool {
    class.is_ascii_lowercase() || class == LOWER
}

pub(crate) fn is_upper(class: u8) -> bool {
    class.is_ascii_uppercase() || class == UPPER
}

/// A letter of a script that puts spaces between words.
pub(crate) fn is_letter(class: u8) -> bool {
    class.is_ascii_alphabetic() || matches!(class, LOWER | UPPER | CASELESS)
}

pub(crate) fn is_letter_or_digit(class: u8) -> bool {
    is_letter(class) || class.is_ascii_digit()
}

fn class(c: char) -> u8 {
    match c {
        _ if c.is_ascii() => c as u8,
        _ if c.is_numeric() => b'0',
        _ if !c.is_alphabetic() => SYMBOL,
        _ if c.is_lowercase() => LOWER,
        _ if c.is_uppercase() => UPPER,
        '\u{3041}'..='\u{309f}' => HIRAGANA,
        '\u{30a1}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}' => KATAKANA,
        '々' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'.. => IDEOGRAPH,
        _ => CASELESS,
    }
}

#[derive(Debug, Default)]
pub(crate) struct Shape {
    pub classes: Vec<u8>,
    /// Where each class starts in the input, and where the last ends.
    bounds: Vec<Offset>,
}

impl Shape {
    /// Reads the run that `text` starts with. Its first character is visible, and lies at `start`.
    pub fn read(&mut self, text: &str, start: Offset) {
        self.classes.clear();
        self.bounds.clear();
        let ascii = text.bytes().take(MAX_TOKEN_CHARS).take_while(u8::is_ascii_graphic).count();
        if text[ascii..].chars().next().is_none_or(is_space) {
            self.classes.extend(text[..ascii].chars().map(|c| fold(c) as u8));
            self.bounds.extend((0..=ascii).map(|index| start.after_ascii(index)));
        } else {
            self.read_graphemes(text, start);
        }
    }

    fn read_graphemes(&mut self, text: &str, start: Offset) {
        let (mut at, mut end) = (start, start);
        for grapheme in text.graphemes(true) {
            // A few marks take the space after them into their grapheme.
            let visible = grapheme.split(is_space).next().unwrap_or_default();
            if visible.is_empty() || self.classes.len() >= MAX_TOKEN_CHARS {
                break;
            }
            if !visible.chars().all(is_invisible) {
                self.push(visible);
                self.bounds.resize(self.classes.len(), at);
                end = at.after(visible);
            }
            if visible.len() < grapheme.len() {
                break;
            }
            at = at.after(grapheme);
        }
        self.bounds.push(end);
    }

    fn push(&mut self, grapheme: &str) {
        let mut chars = grapheme.chars();
        let base = match (chars.next(), chars.next()) {
            (Some(only), None) => only,
            _ => grapheme.nfc().find(|&c| !is_blank(c)).unwrap_or_default(),
        };
        match spelled_out(base) {
            Some("...") => self.classes.extend(b"..."),
            _ => self.classes.push(class(fold(base))),
        }
    }

    /// Where the classes from `start` to `end` were typed.
    pub fn span(&self, start: usize, end: usize) -> Span {
        Span { start: self.bounds[start], end: self.bounds[end] }
    }
}
