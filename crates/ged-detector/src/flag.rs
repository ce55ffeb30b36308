use std::ops::Range;

use crate::{Position, Span};

/// What a [`Flag`] points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FlagKind {
    /// A word that is wrong, or should not be there.
    Word,
    /// A place between words where something is missing.
    Gap,
}

/// A word or a gap whose score reached its threshold.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub(crate) position: Position,
    pub(crate) span: Span,
    pub(crate) score: f32,
}

impl Flag {
    /// Whether it is a word or a gap.
    pub fn kind(&self) -> FlagKind {
        match self.position {
            Position::Word(_) => FlagKind::Word,
            Position::Gap(_) => FlagKind::Gap,
        }
    }

    /// Which word or gap of its sentence it is. Gap j lies before word j.
    pub fn index(&self) -> usize {
        let (Position::Word(index) | Position::Gap(index)) = self.position;
        index
    }

    /// Where it is in the text as typed. A gap's span is empty, and touches the word before it.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The span in bytes, which slices a Rust string.
    pub fn bytes(&self) -> Range<usize> {
        self.span.bytes()
    }

    /// The span in characters, which slices a Python string.
    pub fn chars(&self) -> Range<usize> {
        self.span.chars()
    }

    /// The span in UTF-16 units, which slices a JavaScript or Java string.
    pub fn utf16(&self) -> Range<usize> {
        self.span.utf16()
    }

    /// How likely the model thinks an error is here, from 0 to 1.
    pub fn score(&self) -> f32 {
        self.score
    }
}
