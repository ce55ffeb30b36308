use crate::{Sentence, TreeError, Word};

/// A sentence whose words have one root, no cycle and no head out of range.
///
/// Words are named by their index from 0. A sentence of no words is the empty tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    sentence: Sentence,
    children: Vec<Vec<usize>>,
    top_down: Vec<usize>,
}

impl Tree {
    /// The words.
    pub fn words(&self) -> &[Word] {
        self.sentence.words()
    }

    /// The word's head: `None` for the root, and past the end.
    pub fn head(&self, word: usize) -> Option<usize> {
        self.words().get(word)?.head?.checked_sub(1)
    }

    /// The word's dependents, from left to right.
    pub fn children(&self, word: usize) -> &[usize] {
        self.children.get(word).map_or(&[], Vec::as_slice)
    }

    /// Every word, the root first and each head before its dependents.
    pub fn top_down(&self) -> &[usize] {
        &self.top_down
    }

    /// The sentence, which displays as CoNLL-U.
    pub fn sentence(&self) -> &Sentence {
        &self.sentence
    }

    /// The sentence, to change.
    pub fn into_sentence(self) -> Sentence {
        self.sentence
    }
}

impl TryFrom<Sentence> for Tree {
    type Error = TreeError;

    fn try_from(sentence: Sentence) -> Result<Self, TreeError> {
        let length = sentence.words().len();
        let (mut children, mut top_down) = (vec![Vec::new(); length], Vec::with_capacity(length));
        for (index, word) in sentence.words().iter().enumerate() {
            let id = index + 1;
            match word.head.ok_or(TreeError::NoHead { id })? {
                0 if top_down.is_empty() => top_down.push(index),
                0 => return Err(TreeError::SecondRoot { id }),
                head if head <= length => children[head - 1].push(index),
                head => return Err(TreeError::HeadOutOfRange { id, head }),
            }
        }
        let mut reached = vec![false; length];
        let mut next = 0;
        while let Some(&word) = top_down.get(next) {
            reached[word] = true;
            top_down.extend(&children[word]);
            next += 1;
        }
        match reached.iter().position(|reached| !reached) {
            Some(index) => Err(TreeError::Cycle { id: index + 1 }),
            None => Ok(Self { sentence, children, top_down }),
        }
    }
}
