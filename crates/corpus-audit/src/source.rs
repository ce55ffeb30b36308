//! The two forms in which texts are compared.

use learner_text::Entry;
use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What exact overlap is judged on: the tokens, case-folded and joined by single spaces.
pub(crate) fn source(entry: &Entry) -> String {
    let mut joined = entry.tokens().join(" ");
    let is_plain =
        |token: &String| !token.is_empty() && token.bytes().all(|b| b.is_ascii_graphic());
    if entry.tokens().iter().all(is_plain) {
        joined.make_ascii_lowercase();
        return joined;
    }
    // White space inside a token counts as a break, since M2 and token TSV differ on it.
    let words = joined.split_whitespace().collect::<Vec<_>>().join(" ");
    // An accent is the same whether it is stored with its letter or after it.
    fold_case(&words.nfd().collect::<String>())
}

/// What survives any tokeniser: the letters and digits of any script, without case or accents.
pub(crate) fn letters(text: &str) -> String {
    if text.is_ascii() {
        let mut letters = text.to_ascii_lowercase();
        letters.retain(|c| c.is_ascii_alphanumeric());
        return letters;
    }
    // Unicode calls these letters, but they are typed, and normalised, as apostrophes and accents.
    let modifier = |c| matches!(c, '\u{2b9}'..='\u{2ff}');
    let is_kept = |&c: &char| c.is_alphanumeric() && !is_combining_mark(c) && !modifier(c);
    fold_case(&text.nfkd().filter(is_kept).collect::<String>())
}

/// The [`letters`] of a sentence.
pub(crate) fn letters_of(entry: &Entry) -> String {
    letters(&entry.tokens().concat())
}

fn fold_case(text: &str) -> String {
    UniCase::new(text).to_folded_case()
}
