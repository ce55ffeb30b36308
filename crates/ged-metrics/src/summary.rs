use crate::Error;
use crate::error::check_finite;

/// The mean and spread of one score over several runs, such as training seeds.
///
/// ```
/// let summary = ged_metrics::Summary::of([40.0, 42.0, 44.0])?;
/// assert_eq!((summary.mean, summary.deviation), (42.0, Some(2.0)));
/// # Ok::<(), ged_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Summary {
    /// How many scores there were.
    pub runs: usize,
    /// Their mean.
    pub mean: f64,
    /// Their sample standard deviation, which divides by n − 1. A single run has none.
    pub deviation: Option<f64>,
}

impl Summary {
    /// Summarises at least one finite score.
    pub fn of(scores: impl IntoIterator<Item = f64>) -> Result<Self, Error> {
        let scores: Vec<f64> = scores.into_iter().collect();
        check_finite(&scores)?;
        let runs = scores.len();
        if runs == 0 {
            return Err(Error::NoScores);
        }
        let mean = scores.iter().sum::<f64>() / runs as f64;
        let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
        Ok(Self { runs, mean, deviation: (runs > 1).then(|| (squares / (runs - 1) as f64).sqrt()) })
    }
}
