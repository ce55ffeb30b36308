use std::ops::{Index, IndexMut};

use crate::Error;

/// A word or a gap of a sentence, counted from 0. Gap j lies before word j.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    /// The word with this index.
    Word(usize),
    /// The gap before the word with this index, or after the last word.
    Gap(usize),
}

/// One value for each of a sentence's n words and n + 1 gaps. No other lengths can be held.
///
/// ```
/// use m2_labels::Scores;
///
/// let scores = Scores::new([0.1, 0.9], [0.0, 0.2, 0.7])?;
/// let labels = scores.map(|_, &score| score >= 0.5);
/// assert_eq!(labels.gaps(), [false, false, true]);
/// assert!(Scores::new([0.1, 0.9], [0.0, 0.2]).is_err());
/// # Ok::<(), m2_labels::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Positions<T> {
    /// The words' values, then the gaps'.
    values: Vec<T>,
}

/// Which words are wrong, and which gaps lack a word.
pub type Labels = Positions<bool>;

/// How likely each word is to be wrong, and each gap to lack a word.
pub type Scores = Positions<f32>;

impl<T> Positions<T> {
    /// Joins the words' values and the gaps', of which there must be one more.
    pub fn new(
        words: impl IntoIterator<Item = T>,
        gaps: impl IntoIterator<Item = T>,
    ) -> Result<Self, Error> {
        let mut values: Vec<T> = words.into_iter().collect();
        let words = values.len();
        values.extend(gaps);
        match values.len() - words {
            gaps if gaps == words + 1 => Ok(Self { values }),
            gaps => Err(Error::GapCount { words, gaps }),
        }
    }

    /// Asks `value` about each position of a sentence of `words` words.
    pub fn from_fn(words: usize, value: impl FnMut(Position) -> T) -> Self {
        let positions = (0..words).map(Position::Word).chain((0..=words).map(Position::Gap));
        Self { values: positions.map(value).collect() }
    }

    /// The n words' values.
    pub fn words(&self) -> &[T] {
        &self.values[..self.word_count()]
    }

    /// The n + 1 gaps' values.
    pub fn gaps(&self) -> &[T] {
        &self.values[self.word_count()..]
    }

    /// Every position with its value, in reading order: gap 0, word 0, gap 1, and so on.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Position, &T)> {
        (0..self.values.len())
            .map(|i| if i % 2 == 0 { Position::Gap(i / 2) } else { Position::Word(i / 2) })
            .map(|position| (position, &self[position]))
    }

    /// The same positions with other values.
    pub fn map<U>(&self, mut value: impl FnMut(Position, &T) -> U) -> Positions<U> {
        Positions::from_fn(self.word_count(), |position| value(position, &self[position]))
    }

    fn word_count(&self) -> usize {
        self.values.len() / 2
    }
}

/// Like a slice, this panics on a position that the sentence does not have.
impl<T> Index<Position> for Positions<T> {
    type Output = T;

    fn index(&self, position: Position) -> &T {
        match position {
            Position::Word(index) => &self.words()[index],
            Position::Gap(index) => &self.gaps()[index],
        }
    }
}

impl<T> IndexMut<Position> for Positions<T> {
    fn index_mut(&mut self, position: Position) -> &mut T {
        let word_count = self.word_count();
        let (words, gaps) = self.values.split_at_mut(word_count);
        match position {
            Position::Word(index) => &mut words[index],
            Position::Gap(index) => &mut gaps[index],
        }
    }
}

impl Labels {
    /// The view that published scores use: word i is positive when word i or gap i is.
    /// The final gap is dropped.
    pub fn folded(&self) -> impl ExactSizeIterator<Item = bool> + Clone {
        self.words().iter().zip(self.gaps()).map(|(word, gap)| word | gap)
    }

    /// Whether no word and no gap is positive.
    pub fn is_clean(&self) -> bool {
        !self.values.contains(&true)
    }
}
