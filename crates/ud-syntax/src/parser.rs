use std::collections::HashMap;
use std::path::Path;

use crate::{Error, Reader, Sentence, Tree, TreeError};

/// A sentence's tree, or why it has none.
pub type Parse = Result<Tree, Fallback>;

/// Why a sentence has no tree, so that its features are unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fallback {
    /// There is no parse of exactly these tokens.
    #[error("no parse has the sentence's tokens")]
    Mismatch,
    /// The parse is no tree.
    #[error(transparent)]
    NotATree(#[from] TreeError),
}

/// A source of dependency trees.
pub trait Parser {
    /// One parse for each sentence, in order, with a word for each token.
    ///
    /// A sentence that has no tree gets a [`Fallback`]. An error means that the parser itself
    /// failed, or refused a sentence as past its limits.
    fn parse(&self, sentences: &[Vec<&str>]) -> Result<Vec<Parse>, Error>;
}

/// Parses that another tool wrote as CoNLL-U, such as Stanza or UDPipe.
///
/// They are found by their words, so their order does not matter. Of several with the same words,
/// the first that is a tree counts. It can be collected from [`Sentence`]s.
#[derive(Clone, Debug, Default)]
pub struct StoredParses {
    /// Keyed by the words joined with tabs, which no word of CoNLL-U holds.
    parses: HashMap<String, Parse>,
}

impl StoredParses {
    /// Reads CoNLL-U files.
    pub fn from_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut stored = Self::default();
        for path in paths {
            for sentence in Reader::from_path(path)? {
                stored.insert(sentence?);
            }
        }
        Ok(stored)
    }

    fn insert(&mut self, sentence: Sentence) {
        let parse =
            self.parses.entry(sentence.forms().join("\t")).or_insert(Err(Fallback::Mismatch));
        if parse.is_err() {
            *parse = Tree::try_from(sentence).map_err(Fallback::from);
        }
    }

    fn find(&self, tokens: &[&str]) -> Parse {
        if tokens.is_empty() {
            return Ok(Tree::try_from(Sentence::default())?);
        }
        let tree = self.parses.get(&tokens.join("\t")).ok_or(Fallback::Mismatch)?.clone()?;
        if tree.words().len() == tokens.len() { Ok(tree) } else { Err(Fallback::Mismatch) }
    }
}

impl FromIterator<Sentence> for StoredParses {
    fn from_iter<I: IntoIterator<Item = Sentence>>(sentences: I) -> Self {
        let mut stored = Self::default();
        sentences.into_iter().for_each(|sentence| stored.insert(sentence));
        stored
    }
}

impl Parser for StoredParses {
    fn parse(&self, sentences: &[Vec<&str>]) -> Result<Vec<Parse>, Error> {
        Ok(sentences.iter().map(|tokens| self.find(tokens)).collect())
    }
}
