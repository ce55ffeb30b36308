//! A finished study, read back from its folder: every run's decisions on every scored sentence.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use ged_heads::Task;
use ged_metrics::{Breakdown, Counts, Decisions, DetectionCounts, View};
use m2_labels::Labels;

use super::audit::{EXTERNAL, INTERNAL};
use super::gold::GoldPartition;
use super::ledger::Ledger;
use super::record::Record;
use super::specification::Specification;

pub struct Results {
    pub folder: PathBuf,
    pub record: Record,
    pub specification: Specification,
    pub gold: Vec<GoldPartition>,
    pub ledger: Ledger,
    /// By condition, seed and partition.
    outcomes: HashMap<(String, u64, String), Outcome>,
}

/// What a word head and a gap head made of one partition, sentence by sentence.
pub struct Outcome {
    pub flags: Vec<Labels>,
    pub counts: Vec<DetectionCounts>,
}

impl Results {
    /// Fails if a file is not the one that was recorded, or a vector does not give its counts.
    pub fn read(out: &Path) -> anyhow::Result<Self> {
        let ((record, specification, gold), ledger) = (Record::read(out)?, Ledger::open(out)?);
        let mut outcomes = HashMap::new();
        for partition in scored(&gold) {
            let labels = partition.labels();
            for condition in &specification.conditions {
                for &seed in &specification.seeds {
                    let outcome =
                        Outcome::read(&ledger, &condition.name, seed, &partition.name, &labels)?;
                    outcomes
                        .insert((condition.name.clone(), seed, partition.name.clone()), outcome);
                }
            }
        }
        Ok(Self { folder: out.into(), record, specification, gold, ledger, outcomes })
    }

    pub fn scored(&self) -> impl Iterator<Item = &GoldPartition> {
        scored(&self.gold)
    }

    pub fn partition(&self, name: &str) -> anyhow::Result<&GoldPartition> {
        let mut partitions = self.gold.iter();
        partitions
            .find(|partition| partition.name == name)
            .with_context(|| format!("the study has no {name} partition"))
    }

    /// For one of the specification's conditions and seeds, on a [scored](Self::scored) partition.
    pub fn outcome(&self, condition: &str, seed: u64, partition: &GoldPartition) -> &Outcome {
        &self.outcomes[&(condition.into(), seed, partition.name.clone())]
    }

    /// A run's counts for each group, which pair up with any other run's.
    pub fn by_group(
        &self,
        condition: &str,
        seed: u64,
        task: Task,
        partition: &GoldPartition,
    ) -> Vec<Counts> {
        let groups = partition.sentences.iter().map(|sentence| sentence.group);
        let counts = self.outcome(condition, seed, partition).counts.iter();
        Breakdown::from_iter(groups.zip(counts.map(|counts| counts.view(view(task))))).values()
    }
}

impl Outcome {
    fn read(
        ledger: &Ledger,
        condition: &str,
        seed: u64,
        partition: &str,
        gold: &[Labels],
    ) -> anyhow::Result<Self> {
        let [words, gaps] = Task::BOTH.map(|task| {
            let run = ledger.run(condition, seed, task)?;
            let flags = run.flags(&ledger.scores(run, partition)?);
            let gold: Vec<_> = gold.iter().flat_map(|labels| task.of(labels)).copied().collect();
            let (found, entered) =
                (Counts::from_labels(&gold, &flags)?, run.predictions[partition].counts);
            ensure!(
                found == entered,
                "the {partition} {task} vector of {condition}, seed {seed}, gives {found:?}, \
                 and the ledger says {entered:?}"
            );
            Ok(flags.into_iter())
        });
        let (mut words, mut gaps) = (words?, gaps?);

        let mut outcome = Self { flags: Vec::new(), counts: Vec::new() };
        for gold in gold {
            let length = gold.words().len();
            let flags = Labels::new(words.by_ref().take(length), gaps.by_ref().take(length + 1))?;
            outcome
                .counts
                .push(DetectionCounts::of_sentence(decisions(gold)?, decisions(&flags)?)?);
            outcome.flags.push(flags);
        }
        Ok(outcome)
    }
}

fn scored(gold: &[GoldPartition]) -> impl Iterator<Item = &GoldPartition> {
    gold.iter().filter(|partition| [INTERNAL, EXTERNAL].contains(&&*partition.name))
}

pub fn decisions(labels: &Labels) -> anyhow::Result<Decisions<'_>> {
    Ok(Decisions::new(labels.words(), labels.gaps())?)
}

pub fn view(task: Task) -> View {
    match task {
        Task::Word => View::Word,
        Task::Gap => View::Gap,
    }
}
