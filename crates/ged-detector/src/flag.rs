use std::ops::Range;

use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};

use crate::messages::message;
use crate::{ErrorType, Operation, Position, Span};

/// What a [`Flag`] points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FlagKind {
    /// A word that is wrong, or should not be there.
    Word,
    /// A place between words where something is missing.
    Gap,
}

/// A word or a gap whose score reached its threshold. It serialises with a field for each of
/// `kind`, `index`, `span`, `anchor`, `score`, `operation`, `type` and `message`.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub(crate) position: Position,
    pub(crate) span: Span,
    pub(crate) anchor: Span,
    pub(crate) score: f32,
    pub(crate) error_type: Option<ErrorType>,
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

    /// The word to underline: the flagged one or, for a gap, the one after it. The last gap has
    /// the word before it.
    pub fn anchor(&self) -> Span {
        self.anchor
    }

    /// How likely the model thinks an error is here, from 0 to 1.
    pub fn score(&self) -> f32 {
        self.score
    }

    /// What a correction would likely do, where the model knows.
    pub fn operation(&self) -> Option<Operation> {
        match self.kind() {
            FlagKind::Gap => Some(Operation::Missing),
            FlagKind::Word => self.error_type.as_ref().map(ErrorType::operation),
        }
    }

    /// The likely type in the training data's scheme, such as `M:DET`, where the model knows.
    pub fn error_type(&self) -> Option<&str> {
        self.error_type.as_ref()?.name()
    }

    /// What may be wrong, in plain words: "a determiner may be missing here".
    pub fn message(&self) -> String {
        message(self.operation(), self.error_type())
    }

    /// Whether the next flag is the next word of the same error. Each misspelling is its own.
    pub(crate) fn runs_into(&self, next: &Self) -> bool {
        next.position == Position::Word(self.index() + 1)
            && self.kind() == FlagKind::Word
            && self.error_type.is_some()
            && self.error_type == next.error_type
            && self.error_type() != Some("R:SPELL")
    }
}

impl Serialize for Flag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut flag = serializer.serialize_struct("Flag", 8)?;
        flag.serialize_field("kind", &self.kind())?;
        flag.serialize_field("index", &self.index())?;
        flag.serialize_field("span", &self.span)?;
        flag.serialize_field("anchor", &self.anchor)?;
        flag.serialize_field("score", &self.score)?;
        flag.serialize_field("operation", &self.operation())?;
        flag.serialize_field("type", &self.error_type())?;
        flag.serialize_field("message", &self.message())?;
        flag.end()
    }
}
