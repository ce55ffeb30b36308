use std::fmt;

use m2_labels::Positions;
use serde::{Deserialize, Serialize};

/// What a head decides about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Whether a word is wrong.
    Word,
    /// Whether a word is missing from a gap.
    Gap,
}

impl Task {
    /// Words, then gaps.
    pub const BOTH: [Self; 2] = [Self::Word, Self::Gap];

    /// How many decisions a sentence of this many words asks for.
    pub fn decisions(self, words: usize) -> usize {
        words + usize::from(self == Self::Gap)
    }

    /// This task's part of a sentence's labels or scores.
    pub fn of<T>(self, positions: &Positions<T>) -> &[T] {
        match self {
            Self::Word => positions.words(),
            Self::Gap => positions.gaps(),
        }
    }

    /// How many words one decision looks at.
    pub(crate) fn sides(self) -> usize {
        match self {
            Self::Word => 1,
            Self::Gap => 2,
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Word => "word",
            Self::Gap => "gap",
        })
    }
}
