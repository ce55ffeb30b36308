use std::ops::Range;

/// Why something could not be scored.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two lists that must pair up do not.
    #[error("expected lists of equal length, found {expected} and {found}")]
    UnequalLengths {
        /// The length of the gold list, or of the first system's.
        expected: usize,
        /// The length of the other.
        found: usize,
    },
    /// There is not exactly one more gap than there are words.
    #[error("{words} words have {} gaps, not {gaps}", words + 1)]
    GapCount {
        /// How many word labels were given.
        words: usize,
        /// How many gap labels were given.
        gaps: usize,
    },
    /// A score is NaN or infinite.
    #[error("expected a finite score at index {index}, found {found}")]
    NotFinite {
        /// The score's place in its list.
        index: usize,
        /// The score.
        found: f64,
    },
    /// A score is finite, but not the probability that was needed.
    #[error("expected a probability from 0 to 1 at index {index}, found {found}")]
    NotProbability {
        /// The score's place in its list.
        index: usize,
        /// The score.
        found: f64,
    },
    /// There is nothing to choose from or to summarise.
    #[error("expected at least one score, found none")]
    NoScores,
    /// An F score's beta is negative, NaN or absurdly large.
    #[error("expected a beta from 0 to {max}, found {0}", max = crate::Beta::MAX)]
    Beta(f64),
    /// An edit's span is reversed, or longer than its sentence can be.
    #[error("the span {} {} does not lie in its sentence", .0.start, .0.end)]
    Span(Range<usize>),
    /// The list of groups is empty, or has a single group, of which every resample is the same.
    #[error("expected at least two groups to resample, found {0}")]
    TooFewGroups(usize),
    /// A bootstrap was asked for no replicates, or for too many.
    #[error("expected from 1 to {max} replicates, found {0}", max = crate::Bootstrap::MAX_REPLICATES)]
    Replicates(usize),
    /// A confidence level is not a share, such as 0.95.
    #[error("expected a confidence level between 0 and 1, such as 0.95, found {0}")]
    Confidence(f64),
}

pub(crate) fn check_lengths(expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::UnequalLengths { expected, found }) }
}

pub(crate) fn check_finite<S: Copy + Into<f64>>(scores: &[S]) -> Result<(), Error> {
    match scores.iter().map(|&score| score.into()).enumerate().find(|(_, s)| !s.is_finite()) {
        Some((index, found)) => Err(Error::NotFinite { index, found }),
        None => Ok(()),
    }
}

pub(crate) fn check_probabilities<S: Copy + Into<f64>>(scores: &[S]) -> Result<(), Error> {
    let mut scores = scores.iter().map(|&score| score.into()).enumerate();
    match scores.find(|(_, score)| !(0.0..=1.0).contains(score)) {
        Some((index, found)) if found.is_finite() => Err(Error::NotProbability { index, found }),
        Some((index, found)) => Err(Error::NotFinite { index, found }),
        None => Ok(()),
    }
}
