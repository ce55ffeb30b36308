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
#[derive(Clone, Debug)]
pub struct Sentence {
    tokens: Vec<String>,
    edits: Vec<Edit>,
    pub(crate) location: Option<Location>,
}

impl Sentence {
    /// A sentence that nobody has annotated yet.
    pub fn new(tokens: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let tokens = tokens.into_iter().map(Into::into).collect();
        Self { tokens, edits: Vec::new(), location: None }
    }

    /// Adds an edit, unless its span is reversed or runs past the end.
    pub fn push(&mut self, edit: Edit) -> Result<(), Error> {
        let words = self.tokens.len();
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

    /// The source words.
    pub fn tokens(&self) -> &[String] {
        &self.tokens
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

    /// The `S` line, if the sentence was read from a file.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The union of the positions that the annotator's edits mark.
    pub fn labels(&self, annotator: Annotator) -> Labels {
        let mut labels = Labels::from_fn(self.tokens.len(), |_| false);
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
            words.extend(self.tokens[done..span.start].iter().map(String::as_str));
            words.extend(correction.split_ascii_whitespace());
            done = span.end;
        }
        words.extend(self.tokens[done..].iter().map(String::as_str));
        Ok(words)
    }
}

impl PartialEq for Sentence {
    fn eq(&self, other: &Self) -> bool {
        self.tokens == other.tokens && self.edits == other.edits
    }
}

impl Eq for Sentence {}
