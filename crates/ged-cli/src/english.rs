//! The warning that a built-in English model is being given another language.

use learner_text::{Language, split};

use crate::io;

/// Enough words to tell the language by.
const SAMPLE: usize = 2000;

/// Gives `advice` if the sentences that come first are plainly not English.
pub fn note_foreign<'a>(sentences: impl IntoIterator<Item = &'a [String]>, advice: &str) {
    let sample = Vec::from_iter(sentences.into_iter().flatten().take(SAMPLE).map(String::as_str));
    if Language::english().disowns(&split(&sample.join(" "))) {
        io::note(format_args!("note: the text does not look like English, but {advice}"));
    }
}
