//! A learner's text as a language model reads it and must write it back.

use learner_text::TaggedText;

/// A text with `<`, `>`, `&` and a literal `\0` escaped, so that all markup is the model's own.
pub struct Original {
    pub escaped: String,
    /// For each offset of `escaped` and its end, the place in the learner's text. There is none
    /// inside a character or an escape.
    places: Vec<Option<Place>>,
}

#[derive(Clone, Copy)]
struct Place {
    offset: usize,
    is_inside_word: bool,
}

impl Original {
    /// The white space of `text` is collapsed already. A character that the model cannot write is
    /// shown to it as `?`.
    pub fn new(text: &str, can_write: impl Fn(char) -> bool) -> Self {
        // Scripts without capitals may have no spaces either, so their words can end anywhere.
        let joins = |letter: char| {
            letter.is_lowercase() || letter.is_uppercase() || letter.is_ascii_digit()
        };
        let (mut escaped, mut places, mut previous) = (String::new(), Vec::new(), ' ');
        for (offset, letter) in text.char_indices() {
            places.push(Some(Place { offset, is_inside_word: joins(previous) && joins(letter) }));
            match letter {
                '<' => escaped += "&lt;",
                '>' => escaped += "&gt;",
                '&' => escaped += "&amp;",
                '\\' if text[offset..].starts_with(r"\0") => escaped += "&#92;",
                _ => escaped.push(if can_write(letter) { letter } else { '?' }),
            }
            places.resize(escaped.len(), None);
            previous = letter;
        }
        places.push(Some(Place { offset: text.len(), is_inside_word: false }));
        Self { escaped, places }
    }

    /// Where an offset of `escaped` is in the learner's text.
    pub fn offset(&self, escaped_offset: usize) -> Option<usize> {
        Some((*self.places.get(escaped_offset)?)?.offset)
    }

    /// Whether a tag may open or close at an offset of `escaped`.
    pub fn is_edge(&self, escaped_offset: usize) -> bool {
        self.places[escaped_offset].is_some_and(|place| !place.is_inside_word)
    }
}

/// The answer that a model should give: the text, escaped as [`Original`] does, with its tags.
pub fn inline(tagged: &TaggedText) -> String {
    // Corrections are full of apostrophes, and double quotes enclose them.
    tagged.to_string().replace("&apos;", "'")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_question_is_escaped_as_the_answer_is() {
        let text = r#"a<b> & "c's" \0 \1 é &lt; &apos;"#;
        assert_eq!(Original::new(text, |_| true).escaped, inline(&TaggedText::untagged(text)));
    }
}
