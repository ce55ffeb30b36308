use std::sync::OnceLock;

use crate::{Annotator, Edit, Error, Labels, Location};

/// A tokenised sentence with its annotators' edits, each of which lies inside it.
///
/// Two sentences are equal when their tokens and edits are, wherever they were read.
///
/// ```
/// use m2_labels::{Annotator, Edit, Sentence};
///
/// let mut sentence = Sentence::new(["He", "walk", "home"]);
/// sentence.push(Edit::new(1..2, "R:VERB:SVA", "walks", Annotator(0)))?;
/// assert_eq!(sentence.labels(Annotator(0)).words(), [false, true, false]);
/// assert_eq!(sentence.corrected(Annotator(0))?, ["He", "walks", "home"]);
/// # Ok::<(), m2_labels::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sentence {
    /// The `S` line, which is split only on demand: that is most of the cost of reading M2.
    source: Option<String>,
    tokens: OnceLock<Vec<String>>,
    word_count: usize,
    edits: Vec<Edit>,
    pub(crate) location: Option<Location>,
}

impl Sentence {
    /// A sentence that nobody has annotated yet.
    pub fn new(tokens: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let tokens: Vec<String> = tokens.into_iter().map(Into::into).collect();
        let word_count = tokens.len();
        Self { source: None, tokens: tokens.into(), word_count, edits: Vec::new(), location: None }
    }

    /// Becomes the sentence of an `S` line.
    #[inline]
    pub(crate) fn restart(&mut self, source: &str, location: Location) {
        source.clone_into(self.source.get_or_insert_default());
        self.tokens.take();
        self.word_count = count_words(source.as_bytes());
        self.edits.clear();
        self.location = Some(location);
    }

    /// Adds an edit, unless its span is reversed or runs past the end.
    #[inline]
    pub fn push(&mut self, edit: Edit) -> Result<(), Error> {
        let words = self.word_count;
        match edit.span() {
            Some(span) if span.start > span.end || span.end > words => {
                Err(Error::Span { span, words })
            }
            _ => {
                self.edits.push(edit);
                Ok(())
            }
        }
    }

    /// Gives a new type to the edit at this place among [`edits`](Self::edits). A `noop` stays one.
    pub fn retype(&mut self, edit: usize, error_type: &str) {
        if let Some(edit) = self.edits.get_mut(edit).filter(|edit| edit.span().is_some()) {
            edit.error_type = error_type.into();
        }
    }

    /// The source words.
    pub fn tokens(&self) -> &[String] {
        self.tokens.get_or_init(|| {
            let source = self.source.as_deref().unwrap_or_default();
            let mut tokens = Vec::with_capacity(self.word_count);
            tokens.extend(source.split_ascii_whitespace().map(str::to_owned));
            tokens
        })
    }

    /// How many source words there are.
    pub fn word_count(&self) -> usize {
        self.word_count
    }

    /// Whether both have the same source words. It is quicker than comparing their tokens.
    pub fn has_same_tokens(&self, other: &Self) -> bool {
        self.source.is_some() && self.source == other.source || self.tokens() == other.tokens()
    }

    /// Every annotator's edits in the order given, `noop`s included.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// One annotator's edits in the order given, `noop`s included.
    pub fn edits_by(&self, annotator: Annotator) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(move |edit| edit.annotator() == annotator)
    }

    /// Whether the annotator left an edit or a `noop`. An absent one may not have read it.
    pub fn is_annotated_by(&self, annotator: Annotator) -> bool {
        self.edits_by(annotator).next().is_some()
    }

    /// Whether the annotator's [labels](Self::labels) mean anything: they do unless only others
    /// marked the sentence. One that nobody marked is correct for everyone.
    pub fn has_labels_by(&self, annotator: Annotator) -> bool {
        self.edits.is_empty() || self.is_annotated_by(annotator)
    }

    /// The `S` line, if the sentence was read from a file.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The union of the positions that the annotator's edits mark.
    pub fn labels(&self, annotator: Annotator) -> Labels {
        let mut labels = Labels::from_fn(self.word_count, |_| false);
        for position in self.edits_by(annotator).flat_map(Edit::positions) {
            labels[position] = true;
        }
        labels
    }

    /// The words after the annotator's corrections, taking the first of any alternatives.
    pub fn corrected(&self, annotator: Annotator) -> Result<Vec<&str>, Error> {
        let mut changes: Vec<_> = self
            .edits_by(annotator)
            .filter_map(|edit| Some((edit.span()?, edit.corrections().next()?, edit)))
            .collect();
        changes.sort_by_key(|(span, ..)| (span.start, span.end));

        let mut words = Vec::new();
        let mut done = 0;
        for (span, correction, edit) in changes {
            if span.start < done {
                return Err(Error::Overlap { location: edit.location().cloned(), span });
            }
            words.extend(self.tokens()[done..span.start].iter().map(String::as_str));
            words.extend(correction.split_ascii_whitespace());
            done = span.end;
        }
        words.extend(self.tokens()[done..].iter().map(String::as_str));
        Ok(words)
    }
}

/// Counts the words of one line. It has no branch and sums in bytes, so that it is vectorised.
fn count_words(line: &[u8]) -> usize {
    let blank = |byte: u8| u8::from(byte == b' ') + u8::from(byte == b'\t') + u8::from(byte == 0xc);
    let Some((&first, rest)) = line.split_first() else { return 0 };
    let starts = line.chunks(256).zip(rest.chunks(256)).map(|(before, bytes)| {
        before.iter().zip(bytes).map(|(&before, &byte)| blank(before) & !blank(byte)).sum::<u8>()
    });
    starts.chain([1 - blank(first)]).map(usize::from).sum()
}

impl PartialEq for Sentence {
    fn eq(&self, other: &Self) -> bool {
        self.has_same_tokens(other) && self.edits == other.edits
    }
}

impl Eq for Sentence {}

#[cfg(test)]
mod tests {
    #[test]
    fn counting_words_agrees_with_splitting() {
        let line = "a b  café\tc\u{c}d\u{a0}e ".repeat(30) + &"a ".repeat(300);
        for (start, _) in line.char_indices().chain([(line.len(), ' ')]) {
            let words = line[start..].split_ascii_whitespace().count();
            assert_eq!(super::count_words(&line.as_bytes()[start..]), words);
        }
    }
}
