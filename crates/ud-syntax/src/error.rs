use crate::FeatureLayout;

/// Why parses could not be had, or turned into features.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, or a line of it is not CoNLL-U.
    #[error(transparent)]
    Input(#[from] text_input::Error),
    /// A [`Parser`](crate::Parser) failed for a reason of its own.
    #[error(transparent)]
    Parser(Box<dyn std::error::Error + Send + Sync>),
    /// No feature has this name.
    #[error("expected one of the syntax features {}, found {found:?}", .known.join(", "))]
    UnknownFeature {
        /// The name asked for.
        found: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// A set would hold two features of one name.
    #[error("the syntax feature {0:?} is named twice")]
    RepeatedFeature(String),
    /// A feature is not what it was when a model was trained.
    #[error(
        "the model was trained with the syntax feature {expected}, and cannot run with {found}"
    )]
    ChangedFeature {
        /// What the model recorded.
        expected: FeatureLayout,
        /// What the feature is now.
        found: FeatureLayout,
    },
    /// A feature broke the contract of [`SyntaxFeature`](crate::SyntaxFeature).
    #[error("the syntax feature {name:?} is faulty: {problem}")]
    FaultyFeature {
        /// The feature.
        name: String,
        /// What it did.
        problem: String,
    },
    /// A parse was scored against a sentence of other words.
    #[error("the parse and the gold sentence have different words")]
    DifferentWords,
}

/// Why a sentence is no tree. Words are named by their CoNLL-U ID, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TreeError {
    /// HEAD is `_`.
    #[error("word {id} has no head")]
    NoHead {
        /// The word.
        id: usize,
    },
    /// HEAD lies past the last word.
    #[error("the head of word {id} is {head}, past the end of the sentence")]
    HeadOutOfRange {
        /// The word.
        id: usize,
        /// Its head.
        head: usize,
    },
    /// Two words have the head 0.
    #[error("word {id} is a second root")]
    SecondRoot {
        /// The later of them.
        id: usize,
    },
    /// Following heads never reaches the root.
    #[error("the heads of word {id} lead into a cycle")]
    Cycle {
        /// The first such word.
        id: usize,
    },
}
