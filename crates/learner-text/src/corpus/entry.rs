use std::sync::Arc;

use m2_labels::{Annotator, Edit, FoldedSentence, Location, Sentence};

/// One sentence of a [`Corpus`](crate::Corpus).
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) annotation: Annotation,
    pub(super) origin: Option<Origin>,
    pub(super) location: Option<Location>,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.annotation == other.annotation && self.origin == other.origin
    }
}

impl Eq for Entry {}

/// A sentence with what its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Annotation {
    /// Edits, from which both word and gap labels follow.
    Edits(Sentence),
    /// One label a word and none for gaps: a missing word is marked on the word after it.
    Folded(FoldedSentence),
}

/// The text that a sentence belongs to, and who wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// A name that no other document of the group has, where documents are known.
    pub document: Option<Arc<str>>,
    /// The writer, or whatever else must not be shared between training and test data.
    pub group: Arc<str>,
}

impl Entry {
    pub(super) fn new(annotation: Annotation) -> Self {
        let location = match &annotation {
            Annotation::Edits(sentence) => sentence.location().cloned(),
            Annotation::Folded(sentence) => sentence.location().cloned(),
        };
        Self { annotation, origin: None, location }
    }

    /// The source words.
    pub fn tokens(&self) -> &[String] {
        match &self.annotation {
            Annotation::Edits(sentence) => sentence.tokens(),
            Annotation::Folded(sentence) => sentence.tokens(),
        }
    }

    /// The sentence's first line, or in BEA JSON its document's, if it was read from a file.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The name of the sentence's file, if it was read from one.
    pub fn file(&self) -> Option<&str> {
        self.location().map(|location| &*location.name)
    }

    /// The sentence as it was read.
    pub fn annotation(&self) -> &Annotation {
        &self.annotation
    }

    /// The sentence with its edits, unless it comes from token TSV, which has none.
    pub fn sentence(&self) -> Option<&Sentence> {
        match &self.annotation {
            Annotation::Edits(sentence) => Some(sentence),
            Annotation::Folded(_) => None,
        }
    }

    /// The sentence's document and group, where they are known.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// The sentence's group, where it is known.
    pub fn group(&self) -> Option<&str> {
        self.origin().map(|origin| &*origin.group)
    }

    pub(super) fn annotators(&self) -> impl Iterator<Item = Annotator> {
        let (edits, only) = match &self.annotation {
            Annotation::Edits(sentence) => (sentence.edits(), None),
            Annotation::Folded(_) => (&[][..], Some(Annotator(0))),
        };
        edits.iter().map(Edit::annotator).chain(only)
    }
}
