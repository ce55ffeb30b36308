use crate::counts::ratio;
use crate::error::{check_finite, check_lengths};
use crate::threshold::best_of;
use crate::{Beta, Counts, Error, OperatingPoint, Score};

/// The result of taking each distinct score as the threshold. Any finite scores will do.
///
/// ```
/// use ged_metrics::PrecisionRecallCurve;
///
/// let curve = PrecisionRecallCurve::new(&[true, false, true], &[0.9, 0.6, 0.3])?;
/// let recalls: Vec<_> = curve.points().iter().map(|point| point.counts.recall()).collect();
/// assert_eq!(recalls, [0.5, 0.5, 1.0]);
/// assert_eq!(curve.average_precision(), (1.0 + 2.0 / 3.0) / 2.0);
/// # Ok::<(), ged_metrics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct PrecisionRecallCurve<S = f32> {
    points: Vec<OperatingPoint<S>>,
}

impl<S: Score> PrecisionRecallCurve<S> {
    /// Ranks the decisions by score. There must be at least one.
    pub fn new(gold: &[bool], scores: &[S]) -> Result<Self, Error> {
        check_lengths(gold.len(), scores.len())?;
        check_finite(scores)?;
        if scores.is_empty() {
            return Err(Error::NoScores);
        }
        let mut ranked: Vec<(S, bool)> = scores.iter().copied().zip(gold.iter().copied()).collect();
        ranked.sort_unstable_by(|a, b| b.0.into().total_cmp(&a.0.into()));

        let mut counts = Counts::from_pairs(gold.iter().map(|&gold| (gold, false)));
        let points = ranked.chunk_by(|a, b| a.0 == b.0).map(|tied| {
            let flagged = Counts::from_pairs(tied.iter().map(|&(_, gold)| (gold, true)));
            counts += flagged;
            counts.fn_ -= flagged.tp;
            OperatingPoint { threshold: tied[0].0, counts }
        });
        Ok(Self { points: points.collect() })
    }

    /// The points from the highest threshold down, so that recall never falls.
    pub fn points(&self) -> &[OperatingPoint<S>] {
        &self.points
    }

    /// The mean of the precisions at which each error is found, with no interpolation.
    /// It is 0 when there is no error to find.
    pub fn average_precision(&self) -> f64 {
        let (mut sum, mut found) = (0.0, 0);
        for OperatingPoint { counts, .. } in &self.points {
            sum += (counts.tp - found) as f64 * counts.precision();
            found = counts.tp;
        }
        ratio(sum, found as f64)
    }

    /// The point with the highest F score. A tie goes to the larger threshold.
    pub fn best(&self, beta: Beta) -> Result<OperatingPoint<S>, Error> {
        best_of(self.points.iter().rev().copied(), beta)
    }
}
