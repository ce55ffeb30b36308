use std::marker::PhantomData;
use std::ops::Div;

use crate::error::{check_lengths, check_probabilities};
use crate::{Beta, Counts, Error};

/// The grid's thresholds are the multiples of 1 / `STEPS` between 0 and 1.
const STEPS: u8 = 100;

/// `f32` or `f64`. Thresholds have the scores' own type, so `score >= threshold` in your code
/// decides exactly as it did here.
pub trait Score: Copy + PartialOrd + Into<f64> + From<u8> + Div<Output = Self> {}

impl Score for f32 {}
impl Score for f64 {}

/// What flagging every `score >= threshold` gives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OperatingPoint<S = f32> {
    /// The lowest score that is flagged.
    pub threshold: S,
    /// The result.
    pub counts: Counts,
}

/// Chooses among the thresholds 0.01, 0.02, …, 0.99, in one pass and constant memory.
///
/// ```
/// use ged_metrics::{Beta, ThresholdSearch};
///
/// let mut search = ThresholdSearch::new();
/// search.add(&[false, true], &[0.2, 0.9])?;
/// search.add(&[true], &[0.615])?;
/// // Every threshold from 0.21 to 0.61 is perfect; the largest wins.
/// assert_eq!(search.best(Beta::ONE)?.threshold, 0.61);
/// # Ok::<(), ged_metrics::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ThresholdSearch<S = f32> {
    /// Gold negatives and positives, by how many thresholds their score reaches.
    bins: [[u64; 2]; STEPS as usize],
    score: PhantomData<S>,
}

impl<S: Score> ThresholdSearch<S> {
    /// A search that has seen nothing.
    pub fn new() -> Self {
        Self { bins: [[0; 2]; STEPS as usize], score: PhantomData }
    }

    /// Adds some decisions' gold labels and probabilities. After an error, none were added.
    pub fn add(&mut self, gold: &[bool], scores: &[S]) -> Result<(), Error> {
        check_lengths(gold.len(), scores.len())?;
        check_probabilities(scores)?;
        for (&gold, &score) in gold.iter().zip(scores) {
            // The product only finds the nearest threshold; the comparison decides.
            let nearest = ((score.into() * f64::from(STEPS) + 0.5) as u8).min(STEPS - 1);
            let reached = nearest - u8::from(score < threshold(nearest));
            self.bins[usize::from(reached)][usize::from(gold)] += 1;
        }
        Ok(())
    }

    /// The result at each threshold, from 0.01 up.
    pub fn points(&self) -> impl Iterator<Item = OperatingPoint<S>> {
        let total = |gold: usize| self.bins.iter().map(|bin| bin[gold]).sum();
        let mut counts = Counts::new(total(1), total(0), 0);
        (1..STEPS).zip(&self.bins).map(move |(step, &[negatives, positives])| {
            counts.tp -= positives;
            counts.fp -= negatives;
            counts.fn_ += positives;
            OperatingPoint { threshold: threshold(step), counts }
        })
    }

    /// The threshold with the highest F score. A tie goes to the larger threshold.
    pub fn best(&self, beta: Beta) -> Result<OperatingPoint<S>, Error> {
        let seen_any = self.bins.iter().any(|&bin| bin != [0; 2]);
        best_of(self.points().filter(|_| seen_any), beta)
    }
}

impl<S: Score> Default for ThresholdSearch<S> {
    fn default() -> Self {
        Self::new()
    }
}

fn threshold<S: Score>(step: u8) -> S {
    S::from(step) / S::from(STEPS)
}

/// The last point with the highest F score.
pub(crate) fn best_of<S>(
    points: impl Iterator<Item = OperatingPoint<S>>,
    beta: Beta,
) -> Result<OperatingPoint<S>, Error> {
    points.max_by(|a, b| a.counts.f(beta).total_cmp(&b.counts.f(beta))).ok_or(Error::NoScores)
}
