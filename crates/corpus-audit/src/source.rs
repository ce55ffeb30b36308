use learner_text::Entry;
use unicase::UniCase;

/// What exact overlap is judged on: the tokens, case-folded and joined by single spaces.
pub(crate) fn source(entry: &Entry) -> String {
    // White space inside a token counts as a break, since M2 and token TSV differ on it.
    let words = entry.tokens().iter().flat_map(|token| token.split_whitespace());
    fold_case(&words.collect::<Vec<_>>().join(" "))
}

pub(crate) fn fold_case(text: &str) -> String {
    UniCase::new(text).to_folded_case()
}
