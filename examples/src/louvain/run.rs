//! One cell on one seed: split, train, score, and keep the result.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::ensure;
use ged_annotator::{
    Annotator, AnnotatorModel, Decoding, Evaluation, Granularity, LoadOptions, Runtime,
    TrainingData, TrainingOptions, Turn, train,
};
use ged_metrics::Beta;
use serde::{Deserialize, Serialize};

use super::Args;
use super::grid::Cell;
use super::splits::Dialogues;
use crate::files;
use crate::progress::{bar, note};

/// A trained model's record.
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub cell: String,
    pub seed: u64,
    /// A hash of the files' names and contents.
    data: String,
    pub training_turns: usize,
    /// Since the run last resumed.
    pub training_seconds: f64,
    pub dev: Evaluation,
    pub test: Option<Evaluation>,
    pub test_seconds: Option<f64>,
    /// A language model on test again, with the free decoding of the paper.
    pub free_test: Option<Evaluation>,
}

pub struct Runner<'a> {
    args: &'a Args,
    dialogues: &'a Dialogues,
    data: String,
    runtime: Runtime,
}

impl<'a> Runner<'a> {
    /// Fails if the folder has runs on other data.
    pub fn new(args: &'a Args, dialogues: &'a Dialogues) -> anyhow::Result<Self> {
        let data = files::sha256(files::json(&dialogues.provenance)?);
        let runner = Self { args, dialogues, data, runtime: args.hardware.start()? };
        let is_ours = runner.finished()?.iter().all(|run| run.data == runner.data);
        ensure!(
            is_ours,
            "{} holds a study of other data; choose another --out",
            args.out.display()
        );
        model_runtime::keep_freed_memory();
        Ok(runner)
    }

    /// Every run in the folder, by seed.
    pub fn finished(&self) -> anyhow::Result<Vec<Run>> {
        let mut runs = Vec::<Run>::new();
        for entry in fs::read_dir(self.args.out.join("runs")).into_iter().flatten() {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "json") {
                runs.push(files::read_json(&path)?);
            }
        }
        runs.sort_by_key(|run| run.seed);
        Ok(runs)
    }

    /// Does what is left of a run.
    pub fn run(&self, cell: &Cell, seed: u64) -> anyhow::Result<()> {
        let name = format!("{}-{seed}", cell.name());
        let record = self.args.out.join("runs").join(format!("{name}.json"));
        let folder = self.args.out.join("models").join(&name);
        let (data, test) = self.dialogues.split(cell.unit, seed)?;
        let mut run = if record.exists() {
            files::read_json(&record)?
        } else {
            let sizes = [data.train(), data.dev(), &test].map(|part| part.len().to_string());
            note(format_args!("{name}: training on a split of {} turns", sizes.join("/")));
            let run = self.train(cell, seed, data, &folder)?;
            files::write(&record, files::json(&run)?)?;
            // A failure would only leave a file behind.
            let _ = fs::remove_file(checkpoint(&folder));
            run
        };
        if run.test.is_none() && !self.args.dev_only {
            self.test(&mut run, &test, &folder)?;
            files::write(&record, files::json(&run)?)?;
        }
        let f1 = |scored: &Evaluation| scored.finest().by_text.total().f(Beta::ONE);
        let on_test = run.test.as_ref().map(|test| format!(", {:.3} on test", f1(test)));
        note(format_args!("{name}: F1 {:.3} on dev{}", f1(&run.dev), on_test.unwrap_or_default()));
        Ok(())
    }

    fn train(
        &self,
        cell: &Cell,
        seed: u64,
        data: TrainingData,
        folder: &Path,
    ) -> anyhow::Result<Run> {
        let data = if cell.granularity == Granularity::Coarse { data.coarse()? } else { data };
        let mut options = TrainingOptions::default();
        options.method = cell.method()?;
        options.seed = seed;
        options.checkpoint = Some(checkpoint(folder));
        options.provenance = self.dialogues.provenance.clone();
        options.runtime = self.runtime;
        options.progress = bar();
        let start = Instant::now();
        let trained = train(&data, &options)?;
        trained.model.save(folder)?;
        Ok(Run {
            cell: cell.name(),
            seed,
            data: self.data.clone(),
            training_turns: data.train().len(),
            training_seconds: start.elapsed().as_secs_f64(),
            dev: trained.dev,
            test: None,
            test_seconds: None,
            free_test: None,
        })
    }

    /// Scores the model as its users get it: from its folder.
    fn test(&self, run: &mut Run, test: &[Turn], folder: &Path) -> anyhow::Result<()> {
        let mut options = LoadOptions::default();
        (options.runtime, options.progress) = (self.runtime, bar());
        let annotator = Annotator::load(&AnnotatorModel::open(folder)?, &options)?;
        let start = Instant::now();
        run.test = Some(annotator.evaluate(test)?);
        run.test_seconds = Some(start.elapsed().as_secs_f64());
        if run.test.as_ref().is_some_and(|scored| scored.faults.is_some()) {
            drop(annotator);
            options.decoding = Decoding::Free;
            let free = Annotator::load(&AnnotatorModel::open(folder)?, &options)?;
            run.free_test = Some(free.evaluate(test)?);
        }
        Ok(())
    }
}

fn checkpoint(folder: &Path) -> PathBuf {
    folder.join("checkpoint")
}
