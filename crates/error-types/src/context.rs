//! An edit between its two analysed sentences.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use ud_syntax::Word;

use crate::Error;

/// What an edit does, whatever its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    /// Words are added: ERRANT's `M`.
    Insertion,
    /// Words are removed: ERRANT's `U`.
    Deletion,
    /// Words take the place of others: ERRANT's `R`.
    Replacement,
}

/// One side of an edit: a sentence, and the words of it that the edit covers.
///
/// The words may have a whole parse, tags without heads, or only their forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side<'a> {
    pub(crate) sentence: &'a [Word],
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl<'a> Side<'a> {
    /// Fails unless `range` lies in the sentence. An empty range is the gap before its start.
    pub fn new(sentence: &'a [Word], range: Range<usize>) -> Result<Self, Error> {
        match sentence.get(range.clone()) {
            Some(_) => Ok(Self { sentence, start: range.start, end: range.end }),
            None => Err(Error::Range { range, words: sentence.len() }),
        }
    }

    /// The whole sentence.
    pub fn sentence(&self) -> &'a [Word] {
        self.sentence
    }

    /// Where the edit lies in the sentence.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    /// The words that the edit covers.
    pub fn words(&self) -> &'a [Word] {
        &self.sentence[self.range()]
    }

    /// Whether the sentence has parts of speech.
    pub fn is_tagged(&self) -> bool {
        self.sentence.first().is_none_or(|word| word.upos != "_" || word.xpos != "_")
    }

    /// Whether the sentence has heads.
    pub fn is_parsed(&self) -> bool {
        self.sentence.first().is_none_or(|word| word.head.is_some())
    }
}

/// An edit, as it lies in the sentence that was written and in the corrected one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EditInContext<'a> {
    /// What was written.
    pub source: Side<'a>,
    /// What stands there once all of the annotator's corrections are made.
    pub corrected: Side<'a>,
}

impl EditInContext<'_> {
    /// What the edit does. One with no words on either side counts as a replacement.
    pub fn operation(&self) -> Operation {
        match (self.source.words(), self.corrected.words()) {
            ([], [_, ..]) => Operation::Insertion,
            ([_, ..], []) => Operation::Deletion,
            _ => Operation::Replacement,
        }
    }
}
