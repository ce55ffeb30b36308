use crate::counts::ratio;
use crate::error::{check_lengths, check_probabilities};
use crate::{Error, Score};

const BINS: usize = 10;

/// How well scores serve as probabilities, in ten bins of equal width.
///
/// ```
/// let mut calibration = ged_metrics::Calibration::default();
/// calibration.add(&[true, false, false, false], &[0.75; 4])?;
/// assert_eq!(calibration.bins()[7].positive_share(), 0.25);
/// assert_eq!(calibration.expected_error(), 0.5);
/// # Ok::<(), ged_metrics::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Calibration {
    bins: [CalibrationBin; BINS],
}

/// The decisions whose scores lie in one tenth of the range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CalibrationBin {
    count: u64,
    positives: u64,
    score_sum: f64,
}

impl Calibration {
    /// Adds some decisions' gold labels and probabilities. After an error, none were added.
    pub fn add<S: Score>(&mut self, gold: &[bool], scores: &[S]) -> Result<(), Error> {
        check_lengths(gold.len(), scores.len())?;
        check_probabilities(scores)?;
        for (&gold, &score) in gold.iter().zip(scores) {
            let bin = &mut self.bins[((score.into() * BINS as f64) as usize).min(BINS - 1)];
            bin.count += 1;
            bin.positives += u64::from(gold);
            bin.score_sum += score.into();
        }
        Ok(())
    }

    /// The bins, from the lowest scores up.
    pub fn bins(&self) -> &[CalibrationBin] {
        &self.bins
    }

    /// The distance between a bin's mean score and its share of positives, averaged over all
    /// decisions (ECE). Where positives are rare the first bin dominates it, so read the bins too.
    pub fn expected_error(&self) -> f64 {
        let misses = self.bins.iter().map(|bin| (bin.score_sum - bin.positives as f64).abs());
        ratio(misses.sum(), self.bins.iter().map(|bin| bin.count as f64).sum())
    }
}

impl CalibrationBin {
    /// How many decisions it holds.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Their mean score, or 0 if there are none.
    pub fn mean_score(self) -> f64 {
        ratio(self.score_sum, self.count as f64)
    }

    /// The share of them that are positive in gold, or 0 if there are none.
    pub fn positive_share(self) -> f64 {
        ratio(self.positives as f64, self.count as f64)
    }
}
