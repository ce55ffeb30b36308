//! Where sentences end among the tokens of a paragraph.

use crate::Token;
use crate::lexicon::{Abbreviation, abbreviation, opens_sentences};

/// How many tokens after a possible break the rules read.
pub(crate) const LOOK_AHEAD: usize = 3;

/// Whether a new sentence starts with `after`, when `before` is the sentence so far.
pub(crate) fn breaks_between(before: &[Token], after: &[Token]) -> bool {
    let (Some(last), Some(next)) = (before.last(), after.first()) else { return false };
    if last.text.as_bytes().last().is_some_and(u8::is_ascii_alphanumeric) {
        return false;
    }
    let closers = before.iter().rev().take(4).take_while(|token| is_closer(token.text())).count();
    let Some((stop, body)) = before[..before.len() - closers].split_last() else { return false };
    if is_stop(next.text()) || matches!(next.text(), "," | ";" | ":") {
        return false;
    }
    if is_closer(next.text()) && (touches(last, next) || !is_quote(next.text())) {
        return false;
    }
    let word = after.iter().take(LOOK_AHEAD).map(Token::text).find(|text| is_word(text));
    let word = word.unwrap_or_default();
    let lowercase = word.starts_with(char::is_lowercase);
    match stop.text() {
        _ if body.is_empty() => false,
        "." if body.len() == 1 && body[0].text.bytes().all(|byte| byte.is_ascii_digit()) => false,
        text if text.starts_with("..") => word.starts_with(char::is_uppercase),
        text if is_stop(text) => !(closers > 0 && lowercase),
        text => text.strip_suffix('.').is_some_and(|short| {
            abbreviation(short.as_bytes()) != Some(Abbreviation::Leading) && opens_sentences(word)
        }),
    }
}

fn touches(left: &Token, right: &Token) -> bool {
    left.span.end.bytes == right.span.start.bytes
}

fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
}

fn is_stop(text: &str) -> bool {
    text.starts_with(['.', '!', '?', '。', '｡', '؟', '۔', '।', '॥', '։', '።', '။', '។', '‽', '‼', '⁉'])
}

fn is_quote(text: &str) -> bool {
    matches!(text, "\"" | "'" | "''")
}

fn is_closer(text: &str) -> bool {
    is_quote(text) || matches!(text, ")" | "]" | "}" | "»" | "›" | "」" | "】" | "》")
}
