use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use crate::error::{check_finite, check_lengths};
use crate::resample::PairedGroups;
use crate::{Counts, Error, holm};

/// Each run of this many replicates has its own random stream, whichever thread takes it.
const BLOCK: usize = 64;
/// Fewer draws than this take less time than starting a thread.
const DRAWS_PER_THREAD: usize = 200_000;

/// The percentile bootstrap over groups: sentences, documents or writers.
///
/// A replicate draws as many groups as there are, with replacement, sums their counts and only
/// then computes the statistic. The draws depend on the seed and the number of groups alone, so
/// all systems meet the same resamples, on any machine and any number of threads.
///
/// ```
/// use ged_metrics::{Beta, Bootstrap, Counts};
///
/// // One entry for each writer, in the same order.
/// let baseline: Vec<_> = (0..40).map(|i| Counts::new(3 + i % 4, 4, 6)).collect();
/// let system: Vec<_> = (0..40).map(|i| Counts::new(4 + i % 4, 3 + i % 3, 5)).collect();
///
/// let gain = Bootstrap::default().difference(&baseline, &system, |sum| sum.f(Beta::ONE))?;
/// assert!(0.0 < gain.low && gain.low < gain.estimate && gain.estimate < gain.high);
/// assert!(gain.p_value < 0.001);
/// # Ok::<(), ged_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bootstrap {
    /// How many resamples to draw: 10,000 by default.
    pub replicates: usize,
    /// The seed of the draws: 1337 by default.
    pub seed: u64,
    /// The share of replicates that an interval holds: 0.95 by default.
    pub confidence: f64,
    /// The most threads to use: by default, one for each core. It never changes a result.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub threads: Option<NonZeroUsize>,
}

/// One system's score, with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Interval {
    /// The score on the groups as they are.
    pub estimate: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

/// A system's score minus a baseline's, with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Difference {
    /// The difference on the groups as they are.
    pub estimate: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
    /// Two-sided: 2 (k + 1) / (replicates + 1) and at most 1, where k replicates lie at zero or
    /// on its less crowded side.
    pub p_value: f64,
}

/// One of all the pairs of several systems.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Comparison {
    /// The index of the earlier system.
    pub baseline: usize,
    /// The index of the later system.
    pub system: usize,
    /// The later system's score minus the earlier's. Its interval is not corrected.
    pub difference: Difference,
    /// The p-value after [`holm`]'s correction for all the pairs.
    pub holm_p_value: f64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { replicates: 10_000, seed: 1337, confidence: 0.95, threads: None }
    }
}

/// A system's statistic on the groups as they are, and on each resample.
struct Replicated {
    observed: f64,
    replicates: Vec<f64>,
}

impl Bootstrap {
    /// The most replicates that are accepted.
    pub const MAX_REPLICATES: usize = 10_000_000;

    /// The interval of one system's statistic.
    pub fn interval(
        &self,
        groups: &[Counts],
        statistic: impl Fn(Counts) -> f64 + Sync,
    ) -> Result<Interval, Error> {
        let [mut scores, _] = self.replicate([groups, groups], &statistic)?;
        let [low, high] = self.ends(&mut scores.replicates);
        Ok(Interval { estimate: scores.observed, low, high })
    }

    /// `system` minus `baseline`, whose counts must be on the same groups in the same order.
    pub fn difference(
        &self,
        baseline: &[Counts],
        system: &[Counts],
        statistic: impl Fn(Counts) -> f64 + Sync,
    ) -> Result<Difference, Error> {
        let [baseline, system] = self.replicate([baseline, system], &statistic)?;
        Ok(self.subtract(&baseline, &system))
    }

    /// Each system minus each earlier one, with p-values corrected for the number of pairs.
    pub fn compare(
        &self,
        systems: &[impl AsRef<[Counts]>],
        statistic: impl Fn(Counts) -> f64 + Sync,
    ) -> Result<Vec<Comparison>, Error> {
        let groups = systems.first().ok_or(Error::NoScores)?.as_ref().len();
        systems.iter().try_for_each(|system| check_lengths(groups, system.as_ref().len()))?;
        let mut scores = Vec::new();
        for two in systems.chunks(2) {
            let pair = [two[0].as_ref(), two[two.len() - 1].as_ref()];
            scores.extend(self.replicate(pair, &statistic)?.into_iter().take(two.len()));
        }

        let mut comparisons = Vec::new();
        for baseline in 0..scores.len() {
            for system in baseline + 1..scores.len() {
                let difference = self.subtract(&scores[baseline], &scores[system]);
                comparisons.push(Comparison { baseline, system, difference, holm_p_value: 1.0 });
            }
        }
        let p_values: Vec<_> = comparisons.iter().map(|pair| pair.difference.p_value).collect();
        for (comparison, corrected) in comparisons.iter_mut().zip(holm(&p_values)?) {
            comparison.holm_p_value = corrected;
        }
        Ok(comparisons)
    }

    fn check(&self, groups: usize) -> Result<(), Error> {
        if groups < 2 {
            Err(Error::TooFewGroups(groups))
        } else if !(1..=Self::MAX_REPLICATES).contains(&self.replicates) {
            Err(Error::Replicates(self.replicates))
        } else if self.confidence > 0.0 && self.confidence < 1.0 {
            Ok(())
        } else {
            Err(Error::Confidence(self.confidence))
        }
    }

    fn replicate(
        &self,
        systems: [&[Counts]; 2],
        statistic: &(impl Fn(Counts) -> f64 + Sync),
    ) -> Result<[Replicated; 2], Error> {
        let groups = systems[0].len();
        check_lengths(groups, systems[1].len())?;
        self.check(groups)?;
        let paired = PairedGroups::new(systems[0], systems[1]);
        let mut scores = systems.map(|system| Replicated {
            observed: statistic(system.iter().sum()),
            replicates: vec![0.0; self.replicates],
        });

        let [first, second] = scores.each_mut().map(|scores| scores.replicates.chunks_mut(BLOCK));
        let blocks = (0..).zip(first.zip(second));
        share(blocks, self.threads_for(groups), |(stream, (first, second))| {
            let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream(stream);
            for (first, second) in first.iter_mut().zip(second) {
                [*first, *second] = paired.resample(&mut rng).map(statistic);
            }
        });

        for scores in &scores {
            check_finite(&[scores.observed])?;
            check_finite(&scores.replicates)?;
        }
        Ok(scores)
    }

    fn threads_for(&self, groups: usize) -> usize {
        let allowed = self.threads.or_else(|| thread::available_parallelism().ok());
        let useful = self.replicates.saturating_mul(groups) / DRAWS_PER_THREAD;
        allowed.map_or(1, NonZeroUsize::get).min(useful).min(self.replicates.div_ceil(BLOCK))
    }

    fn subtract(&self, baseline: &Replicated, system: &Replicated) -> Difference {
        let pairs = system.replicates.iter().zip(&baseline.replicates);
        let mut differences: Vec<f64> = pairs.map(|(system, baseline)| system - baseline).collect();
        let at_most_zero = differences.iter().filter(|&&difference| difference <= 0.0).count();
        let at_least_zero = differences.iter().filter(|&&difference| difference >= 0.0).count();
        let tail = (at_most_zero.min(at_least_zero) + 1) as f64 / (self.replicates + 1) as f64;
        let [low, high] = self.ends(&mut differences);
        let estimate = system.observed - baseline.observed;
        Difference { estimate, low, high, p_value: (2.0 * tail).min(1.0) }
    }

    fn ends(&self, values: &mut [f64]) -> [f64; 2] {
        let tail = (1.0 - self.confidence) / 2.0;
        [tail, 1.0 - tail].map(|share| quantile(values, share))
    }
}

/// Interpolates between the two nearest ranks, as NumPy and R do by default.
fn quantile(values: &mut [f64], share: f64) -> f64 {
    let rank = share * (values.len() - 1) as f64;
    let (_, &mut below, rest) = values.select_nth_unstable_by(rank as usize, f64::total_cmp);
    let above = rest.iter().copied().reduce(f64::min).unwrap_or(below);
    below + (above - below) * rank.fract()
}

/// Does every job, on this thread and up to `threads - 1` others.
fn share<J>(jobs: impl Iterator<Item = J> + Send, threads: usize, work: impl Fn(J) + Sync) {
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().ok()?.next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    thread::scope(|scope| {
        for _ in 1..threads {
            // Where no thread can start, as in WebAssembly, this one does it all.
            let _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn quantiles_interpolate() {
        let mut values = [40.0, 10.0, 30.0, 20.0, 50.0];
        let found = [0.0, 0.125, 0.5, 0.9375, 1.0].map(|share| super::quantile(&mut values, share));
        assert_eq!(found, [10.0, 15.0, 30.0, 47.5, 50.0]);
    }
}
