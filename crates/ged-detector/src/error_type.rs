use m2_labels::Edit;
use serde::{Deserialize, Serialize};

/// What a correction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    /// It inserts words.
    Missing,
    /// It replaces words.
    Replace,
    /// It deletes words.
    Unnecessary,
}

/// A kind of error that a model tells apart from others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ErrorType {
    operation: Operation,
    name: Option<String>,
}

impl ErrorType {
    /// `None` for an edit that corrects nothing.
    pub(crate) fn of(edit: &Edit) -> Option<Self> {
        let operation = match (edit.span()?.is_empty(), edit.corrections().next()?.is_empty()) {
            (true, _) => Operation::Missing,
            (false, false) => Operation::Replace,
            (false, true) => Operation::Unnecessary,
        };
        // What corpora without types write in their place.
        let name =
            Some(edit.error_type().trim()).filter(|name| !["", "NA", "M", "R", "U"].contains(name));
        Some(Self { operation, name: name.map(str::to_owned) })
    }

    /// What its correction does.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// Its name in the training data's scheme, if that has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn is_errants(&self) -> bool {
        self.name().is_some_and(|name| errant_category(name).is_some())
    }

    /// Whether `pattern` is its name, or whole fields of it, as `VERB` is of `R:VERB:SVA`.
    pub(crate) fn matches(&self, pattern: &str) -> bool {
        let fenced = |text: &str| format!(":{}:", text.trim().to_uppercase());
        self.name().is_some_and(|name| fenced(name).contains(&fenced(pattern)))
    }
}

/// `VERB:SVA` for ERRANT's `R:VERB:SVA`, and `None` for a name of another scheme.
pub fn errant_category(name: &str) -> Option<&str> {
    name.split_once(':')
        .filter(|(operation, _)| ["M", "R", "U"].contains(operation))
        .map(|(_, category)| category)
}
