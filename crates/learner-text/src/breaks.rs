//! Where sentences end among the tokens of a paragraph.

use crate::Token;
use crate::lexicon::{
    Abbreviation, abbreviation, is_closer, is_stop, may_be_shortened, numbers_items,
    opens_sentences, reports_speech,
};

/// How many tokens after a possible break the rules read.
pub(crate) const LOOK_AHEAD: usize = 3;

/// How many quotes, brackets and smileys may stand between a full stop and the break.
const MOST_TRAILERS: usize = 8;

/// How many tokens back the opening quote of a closing one is sought.
const LONGEST_QUOTATION: usize = 100;

/// Whether a new sentence starts with `after`, when `before` is the sentence so far.
pub(crate) fn breaks_between(before: &[Token], after: &[Token]) -> bool {
    let after = &after[..after.len().min(LOOK_AHEAD)];
    let trailers =
        before.iter().rev().take(MOST_TRAILERS).take_while(|token| trails(token)).count();
    let [body @ .., last, stop] = &before[..before.len() - trailers] else { return false };
    if !stop.text().ends_with(is_stop) || belongs_before(before, after) {
        return false;
    }
    let mut words =
        after.iter().map(Token::text).filter(|text| text.starts_with(char::is_alphanumeric));
    let word = words.next().unwrap_or_default();
    let lowercase = word.starts_with(char::is_lowercase);
    match stop.text().strip_suffix('.') {
        _ if trailers > 0 && (lowercase || last.text() == "(") => false,
        // `!`, `?` and the full stops of other scripts.
        None => !(trailers > 0 && words.any(reports_speech) || lowercase && reports_speech(word)),
        Some("") if is_item_number(body, last) => false,
        Some("") if word.starts_with(char::is_numeric) => !may_be_shortened(last.text()),
        // Learners of English often start in lower case. Elsewhere it marks an unknown abbreviation.
        Some("") if lowercase => word.is_ascii() && !may_be_shortened(last.text()),
        Some("") => true,
        Some(dots) if dots.starts_with('.') => word.starts_with(char::is_uppercase),
        Some(short) => {
            abbreviation(short.as_bytes()) != Some(Abbreviation::Leading) && opens_sentences(word)
        }
    }
}

/// Whether a token may follow a sentence's final stop: a quote, a bracket or a smiley.
fn trails(token: &Token) -> bool {
    let mut chars = token.text().chars();
    match chars.next() {
        Some(':' | ';') => chars.next().is_some(),
        Some('☀'..='➿' | '\u{1f000}'..='\u{1faff}') => true,
        first => first.is_some_and(is_closer) && chars.all(is_closer),
    }
}

/// Whether the first token of `after` is punctuation of the sentence before it.
fn belongs_before(before: &[Token], after: &[Token]) -> bool {
    let ([.., last], [next, rest @ ..]) = (before, after) else { return true };
    let touch = |left: &Token, right: &Token| left.span.end == right.span.start;
    match next.text() {
        quote @ ("\"" | "'" | "''" | "»") => {
            let leans_left = touch(last, next);
            let opens = |word: &Token| touch(next, word) && !matches!(word.text(), "." | ",");
            let leans_right = rest.first().is_some_and(opens);
            if leans_left != leans_right || rest.is_empty() {
                return !leans_right;
            }
            let recent = before.iter().rev().take(LONGEST_QUOTATION);
            quote == "»" || recent.filter(|token| token.text() == quote).count() % 2 == 1
        }
        text => trails(next) || text.starts_with(is_stop) || matches!(text, "," | ";" | ":"),
    }
}

/// Whether `number` starts a list item, after the tokens of `body`.
fn is_item_number(body: &[Token], number: &Token) -> bool {
    match body.last() {
        Some(mark) => mark.text() == ":" && number.text() == "1",
        None => numbers_items(number.text()),
    }
}
