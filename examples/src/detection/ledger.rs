//! The runs that are finished, with their prediction vectors and stored heads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use ged_detector::DetectorModel;
use ged_heads::Task;
use ged_metrics::{Counts, OperatingPoint};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::record::read_unchanged;
use crate::files;

const LEDGER: &str = "ledger.json";
const TENSOR: &str = "scores";

/// One trained head.
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub condition: String,
    pub task: Task,
    pub seed: u64,
    pub parameters: usize,
    /// The selected epoch, counted from 1. A lexical head is not selected.
    pub epoch: Option<usize>,
    pub threshold: f32,
    /// The best threshold on `tuning` after each epoch, or for a lexical head after the last.
    pub tuning: Vec<OperatingPoint>,
    /// The time to fit it, with all the heads that shared its batches.
    pub seconds: f64,
    /// By partition.
    pub predictions: BTreeMap<String, Prediction>,
}

#[derive(Serialize, Deserialize)]
pub struct Prediction {
    pub sha256: String,
    pub counts: Counts,
}

pub struct Ledger {
    pub runs: Vec<Run>,
    out: PathBuf,
}

impl Ledger {
    pub fn open(out: &Path) -> anyhow::Result<Self> {
        let path = out.join(LEDGER);
        let runs = if path.exists() { files::read_json(&path)? } else { Vec::new() };
        Ok(Self { runs, out: out.into() })
    }

    pub fn run(&self, condition: &str, seed: u64, task: Task) -> anyhow::Result<&Run> {
        let mut runs = self.runs.iter();
        runs.find(|run| (&*run.condition, run.seed, run.task) == (condition, seed, task))
            .with_context(|| {
                format!("the study is unfinished: {condition} has no {task} head for seed {seed}")
            })
    }

    /// Fails unless both heads are entered, and all their files are whole.
    pub fn check(&self, condition: &str, seed: u64) -> anyhow::Result<()> {
        for task in Task::BOTH {
            let run = self.run(condition, seed, task)?;
            run.predictions
                .keys()
                .try_for_each(|partition| self.scores(run, partition).map(drop))?;
        }
        DetectorModel::open(self.model_folder(condition, seed))?;
        Ok(())
    }

    /// Enters runs whose files are written, in place of any earlier attempts.
    pub fn enter(&mut self, runs: Vec<Run>) -> anyhow::Result<()> {
        let key = |run: &Run| (run.condition.clone(), run.seed, run.task);
        self.runs.retain(|old| runs.iter().all(|new| key(new) != key(old)));
        self.runs.extend(runs);
        files::write(&self.out.join(LEDGER), files::json(&self.runs)?)
    }

    pub fn model_folder(&self, condition: &str, seed: u64) -> PathBuf {
        self.out.join("models").join(format!("{condition}-{seed}"))
    }

    /// Writes a prediction vector, and adds it to its run.
    pub fn store(
        &self,
        run: &mut Run,
        partition: &str,
        gold: &[bool],
        scores: &[f32],
    ) -> anyhow::Result<()> {
        let vector = TensorView::new(Dtype::F32, vec![scores.len()], bytemuck::cast_slice(scores))?;
        let bytes = safetensors::serialize([(TENSOR, vector)], None)?;
        files::write(&self.vector_path(run, partition), &bytes)?;
        let counts = Counts::from_labels(gold, &run.flags(scores))?;
        run.predictions
            .insert(partition.into(), Prediction { sha256: files::sha256(bytes), counts });
        Ok(())
    }

    /// The probability of an error at each decision of a partition, in reading order.
    pub fn scores(&self, run: &Run, partition: &str) -> anyhow::Result<Vec<f32>> {
        let path = self.vector_path(run, partition);
        let entered = run.predictions.get(partition);
        let entered = entered.with_context(|| format!("{LEDGER} lacks {}", path.display()))?;
        let bytes = read_unchanged(&path, &entered.sha256)?;
        let vector = SafeTensors::deserialize(&bytes)?.tensor(TENSOR)?;
        ensure!(vector.dtype() == Dtype::F32, "{} is not in float32", path.display());
        Ok(vector.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    fn vector_path(&self, Run { condition, seed, task, .. }: &Run, partition: &str) -> PathBuf {
        let name = format!("{condition}-{seed}-{task}-{partition}.safetensors");
        self.out.join("predictions").join(name)
    }
}

impl Run {
    pub fn flags(&self, scores: &[f32]) -> Vec<bool> {
        scores.iter().map(|&score| score >= self.threshold).collect()
    }
}
