use crate::additive::additive;
use crate::error::check_lengths;
use crate::{Beta, Error};

/// True positives, false positives and false negatives. They add in any order.
///
/// A score with a zero denominator is 0, except in [`Counts::errant_scores`].
///
/// ```
/// use ged_metrics::{Beta, Counts};
///
/// let counts = Counts::from_labels(&[true, true, false], &[true, false, false])?;
/// assert_eq!(counts, Counts::new(1, 0, 1));
/// assert_eq!((counts.precision(), counts.recall()), (1.0, 0.5));
/// assert_eq!((counts + Counts::new(1, 1, 0)).f(Beta::ONE), 2.0 / 3.0);
/// # Ok::<(), ged_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Counts {
    /// Errors that were found.
    pub tp: u64,
    /// Flags where there is no error.
    pub fp: u64,
    /// Errors that were missed. Its serialised name is `fn`.
    #[cfg_attr(feature = "serde", serde(rename = "fn"))]
    pub fn_: u64,
}

additive!(Counts { tp, fp, fn_ });

/// Precision, recall and an F score, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Scores {
    /// The share of flags that are errors.
    pub precision: f64,
    /// The share of errors that are flagged.
    pub recall: f64,
    /// Their weighted harmonic mean.
    pub f: f64,
}

impl Scores {
    /// Rounded to four places, exactly as ERRANT prints them.
    pub fn rounded(self) -> Self {
        Self { precision: round(self.precision), recall: round(self.recall), f: round(self.f) }
    }
}

impl Counts {
    /// True positives, false positives and false negatives, in that order.
    pub const fn new(tp: u64, fp: u64, fn_: u64) -> Self {
        Self { tp, fp, fn_ }
    }

    /// Counts `(gold, predicted)` pairs.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (bool, bool)>) -> Self {
        let count = |(gold, predicted): (bool, bool)| Self {
            tp: u64::from(gold & predicted),
            fp: u64::from(!gold & predicted),
            fn_: u64::from(gold & !predicted),
        };
        pairs.into_iter().map(count).sum()
    }

    /// Counts two lists of labels, which must be equally long.
    pub fn from_labels(gold: &[bool], predicted: &[bool]) -> Result<Self, Error> {
        check_lengths(gold.len(), predicted.len())?;
        Ok(Self::from_pairs(gold.iter().copied().zip(predicted.iter().copied())))
    }

    /// TP / (TP + FP), or 0 when nothing was flagged.
    pub fn precision(self) -> f64 {
        ratio(self.tp as f64, self.tp as f64 + self.fp as f64)
    }

    /// TP / (TP + FN), or 0 when there was nothing to find.
    pub fn recall(self) -> f64 {
        ratio(self.tp as f64, self.tp as f64 + self.fn_ as f64)
    }

    /// The F score, or 0 when there is no true positive.
    pub fn f(self, beta: Beta) -> f64 {
        // One division, so that equal fractions give equal scores and tie rules can see them.
        let found = (1.0 + beta.squared()) * self.tp as f64;
        ratio(found, found + beta.squared() * self.fn_ as f64 + self.fp as f64)
    }

    /// The three scores, each 0 where its denominator is.
    pub fn scores(self, beta: Beta) -> Scores {
        Scores { precision: self.precision(), recall: self.recall(), f: self.f(beta) }
    }

    /// The three scores by ERRANT's convention: precision is 1 when there is no false positive,
    /// and recall is 1 when there is no false negative. They are not rounded.
    pub fn errant_scores(self, beta: Beta) -> Scores {
        let precision = if self.fp == 0 { 1.0 } else { self.precision() };
        let recall = if self.fn_ == 0 { 1.0 } else { self.recall() };
        // ERRANT's order of operations, since the last bit can decide its rounding.
        let weight = beta.squared();
        let f = ratio((1.0 + weight) * precision * recall, weight * precision + recall);
        Scores { precision, recall, f }
    }
}

pub(crate) fn ratio(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { part / whole }
}

/// Rounds the exact value, as Python does, and not its product with 10,000.
fn round(score: f64) -> f64 {
    let scaled = score * 1e4;
    let lost = if scaled.fract() == 0.5 { score.mul_add(1e4, -scaled) } else { 0.0 };
    let nudge = if lost == 0.0 { 0.0 } else { 0.25_f64.copysign(lost) };
    (scaled + nudge).round_ties_even() / 1e4
}
