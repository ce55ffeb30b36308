//! The two forms in which texts are compared.

use learner_text::Entry;
use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What exact overlap is judged on: the tokens, case-folded and joined by single spaces.
pub(crate) fn source(entry: &Entry) -> String {
    // White space inside a token counts as a break, since M2 and token TSV differ on it.
    let words = entry.tokens().iter().flat_map(|token| token.split_whitespace());
    fold_case(&words.collect::<Vec<_>>().join(" "))
}

/// What survives any tokeniser: the letters and digits of any script, without case or accents.
pub(crate) fn letters(text: &str) -> String {
    if text.is_ascii() {
        let kept = text.chars().filter(char::is_ascii_alphanumeric);
        return kept.map(|c| c.to_ascii_lowercase()).collect();
    }
    // Unicode calls these letters, but they are typed, and normalised, as apostrophes and accents.
    let modifier = |c| matches!(c, '\u{2b9}'..='\u{2ff}');
    let is_kept = |&c: &char| c.is_alphanumeric() && !is_combining_mark(c) && !modifier(c);
    fold_case(&text.nfkd().filter(is_kept).collect::<String>())
}

/// The [`letters`] of each sentence.
pub(crate) fn letters_of(entries: &[Entry]) -> impl Iterator<Item = String> {
    entries.iter().map(|entry| letters(&entry.tokens().concat()))
}

fn fold_case(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { UniCase::new(text).to_folded_case() }
}
