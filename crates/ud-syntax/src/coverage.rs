use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Fallback, Parse, Tree};

/// How many sentences had a usable tree, and why the others did not. It displays as a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// Sentences with a tree of their own tokens.
    pub parsed: usize,
    /// Sentences that no parse had the tokens of.
    pub mismatched: usize,
    /// Sentences whose parse was no tree.
    pub not_trees: usize,
}

impl Coverage {
    /// Counts a sentence, and gives its tree if the parse is one of exactly these tokens.
    pub fn admit<'a>(&mut self, tokens: &[impl AsRef<str>], parse: &'a Parse) -> Option<&'a Tree> {
        let tokens = tokens.iter().map(AsRef::as_ref);
        match parse {
            Ok(tree) if tree.words().iter().map(|word| &*word.form).eq(tokens) => {
                self.parsed += 1;
                return Some(tree);
            }
            Ok(_) | Err(Fallback::Mismatch) => self.mismatched += 1,
            Err(Fallback::NotATree(_)) => self.not_trees += 1,
        }
        None
    }

    /// How many sentences got the unknown features.
    pub fn fallbacks(&self) -> usize {
        self.mismatched + self.not_trees
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { parsed, mismatched, not_trees } = self;
        write!(
            f,
            "{} of {} sentences have unknown syntax ({mismatched} with no parse of the same \
             tokens, {not_trees} whose parse is no tree)",
            self.fallbacks(),
            parsed + self.fallbacks(),
        )
    }
}
