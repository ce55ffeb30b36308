use std::ops::Range;

/// A text with its white space collapsed, and the way between the two.
pub(super) struct Spacing {
    pub collapsed: String,
    /// Each word's start in the collapsed text, and its place as typed.
    words: Vec<(usize, Range<usize>)>,
}

impl Spacing {
    pub fn of(typed: &str) -> Self {
        let (mut collapsed, mut words, mut start) = (String::new(), Vec::new(), 0);
        for piece in typed.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            if !word.is_empty() {
                if !collapsed.is_empty() {
                    collapsed.push(' ');
                }
                words.push((collapsed.len(), start..start + word.len()));
                collapsed.push_str(word);
            }
            start += piece.len();
        }
        Self { collapsed, words }
    }

    /// The span without white space at its ends. If nothing is left, the end of the word before.
    pub fn collapse(&self, span: &Range<usize>) -> Range<usize> {
        let before_end = self.words.partition_point(|(_, word)| word.start < span.end);
        let end = self.words[..before_end]
            .last()
            .map_or(0, |(start, word)| start + span.end.min(word.end) - word.start);
        let first = self.words.partition_point(|(_, word)| word.end <= span.start);
        let start = (self.words.get(first))
            .map_or(end, |(start, word)| start + span.start.saturating_sub(word.start));
        start.min(end)..end
    }

    /// Where an offset in a word of the collapsed text, or at its end, was typed.
    pub fn typed(&self, offset: usize) -> usize {
        let reached = self.words.partition_point(|(start, _)| *start <= offset);
        self.words[..reached].last().map_or(0, |(start, word)| word.start + offset - start)
    }
}
