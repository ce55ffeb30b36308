//! The loop that trains parameters step by step, and picks up where a killed run stopped.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tch::Tensor;

use crate::{AdamW, AdamWSettings, Error, Progress, Weights, serialize_exact_weights};

/// The share of a run over which the learning rate rises.
const WARM_UP: f64 = 0.04;

/// The share of the highest learning rate to use when `done` of a run is done, from 0 to 1.
/// It rises over the first steps, and then falls to zero.
pub fn learning_rate_share(done: f64) -> f64 {
    (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP))
}

/// A training run of a fixed number of steps.
#[derive(Clone, Debug)]
pub struct TrainingRun {
    /// How many steps to take.
    pub steps: usize,
    /// The highest learning rate.
    pub learning_rate: f64,
    /// AdamW's other settings.
    pub optimiser: AdamWSettings,
    /// Where the run saves itself.
    pub checkpoint: Option<Checkpoint>,
    /// Hears about each step.
    pub progress: Progress,
}

/// A file from which a killed run goes on, to the same result. Delete it once that is safe.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// The file.
    pub path: PathBuf,
    /// A hash of all that the run depends on. Another run's checkpoint is an error, and is kept.
    pub key: u64,
    /// The most time that a kill may cost.
    pub interval: Duration,
}

impl TrainingRun {
    /// Lowers `loss` by changing `parameters`. A step's loss must depend only on the step's number
    /// and on the parameters, or a resumed run would differ.
    pub fn minimise<E: From<Error>>(
        &self,
        parameters: &[(String, Tensor)],
        mut loss: impl FnMut(usize) -> Result<Tensor, E>,
    ) -> Result<(), E> {
        let shared =
            || parameters.iter().map(|(name, tensor)| (name.clone(), tensor.shallow_clone()));
        let mut optimiser = AdamW::new(shared().map(|(_, tensor)| tensor), self.optimiser);
        if let Some(checkpoint) =
            self.checkpoint.as_ref().filter(|checkpoint| checkpoint.path.exists())
        {
            checkpoint.restore(parameters, &mut optimiser)?;
        }

        let mut saved = Instant::now();
        for step in optimiser.steps()..self.steps {
            let loss = loss(step)?;
            if !loss.double_value(&[]).is_finite() {
                return Err(Error::Diverged { step }.into());
            }
            loss.backward();
            optimiser.step(
                self.learning_rate * learning_rate_share((step as f64 + 0.5) / self.steps as f64),
            );
            if let Some(checkpoint) = &self.checkpoint
                && (saved.elapsed() >= checkpoint.interval || step + 1 == self.steps)
            {
                checkpoint.save(shared().chain(optimiser.state()))?;
                saved = Instant::now();
            }
            self.progress.report("training", step + 1, self.steps);
        }
        Ok(())
    }
}

impl Checkpoint {
    /// The name of an empty tensor that marks the file as this run's.
    fn mark(&self) -> String {
        format!("run.{:016x}", self.key)
    }

    fn save(&self, tensors: impl Iterator<Item = (String, Tensor)>) -> Result<(), Error> {
        let bytes = serialize_exact_weights(
            tensors.chain([(self.mark(), Tensor::from_slice::<f32>(&[]))]),
        )?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder).map_err(Error::at(folder))?;
        atomic_file::write(&self.path, bytes).map_err(Error::at(&self.path))
    }

    fn restore(&self, parameters: &[(String, Tensor)], optimiser: &mut AdamW) -> Result<(), Error> {
        let saved = Weights::from_path(&self.path, crate::Runtime::default())?;
        if !saved.contains(&self.mark()) {
            return Err(Error::OtherRun(self.path.clone()));
        }
        for (name, parameter) in parameters {
            parameter.detach().copy_(&saved.tensor(name, &parameter.size())?);
        }
        optimiser.restore(&saved)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fits one weight vector, and is killed before step `until`.
    fn fit(checkpoint: Option<Checkpoint>, until: usize) -> Result<(Tensor, usize), Error> {
        let (optimiser, progress) = Default::default();
        let run = TrainingRun { steps: 30, learning_rate: 0.2, optimiser, checkpoint, progress };
        let weights = Tensor::from_slice(&[1.0f32, -2.0]).set_requires_grad(true);
        let mut steps = 0;
        run.minimise(&[("weights".to_owned(), weights.shallow_clone())], |step| {
            steps += 1;
            let loss = (&weights - (step % 3) as f64).square().sum(None);
            if step < until { Ok(loss) } else { Ok::<_, Error>(loss * f64::NAN) }
        })?;
        Ok((weights, steps))
    }

    #[test]
    fn a_killed_run_goes_on_to_the_same_weights() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/checkpoint");
        let checkpoint =
            |key| Some(Checkpoint { path: path.clone(), key, interval: Duration::ZERO });
        assert!(matches!(fit(checkpoint(1), 12), Err(Error::Diverged { step: 12 })));
        assert!(matches!(fit(checkpoint(2), 30), Err(Error::OtherRun(_))));

        let (resumed, steps) = fit(checkpoint(1), 30).unwrap();
        assert_eq!(steps, 18);
        assert!(resumed.equal(&fit(None, 30).unwrap().0));
    }
}
