//! The paper's analyses. Each row is a line of a CSV file, and scores are fractions.
//!
//! They reuse the selected thresholds: no subset gets its own.

use std::collections::HashSet;

use bart_features::WINDOW_PIECES;
use ged_heads::Task;
use ged_metrics::{Beta, Counts, DetectionCounts, FalseAlarms, Summary};
use serde::Serialize;

use super::gold::{GoldPartition, GoldSentence};
use super::results::{Results, view};

/// Table 1, with the encoder's and the parser's coverage.
#[derive(Serialize)]
pub struct Coverage<'a> {
    pub partition: &'a str,
    pub sentences: usize,
    pub groups: usize,
    pub documents: Option<usize>,
    pub words: usize,
    pub positive_words: usize,
    pub gaps: usize,
    pub positive_gaps: usize,
    pub clean: usize,
    pub subordinate: usize,
    pub parser_fallbacks: usize,
    pub overlength: usize,
    pub empty: usize,
}

impl<'a> Coverage<'a> {
    pub fn of(name: &'a str, sentences: &[&GoldSentence]) -> Self {
        let sum = |part: fn(&GoldSentence) -> usize| sentences.iter().copied().map(part).sum();
        let count =
            |has: fn(&GoldSentence) -> bool| sentences.iter().filter(|one| has(one)).count();
        let documents: Option<HashSet<_>> = sentences.iter().map(|one| one.document).collect();
        Self {
            partition: name,
            sentences: sentences.len(),
            groups: sentences.iter().map(|one| one.group).collect::<HashSet<_>>().len(),
            documents: documents.map(|documents| documents.len()),
            words: sum(|one| one.words),
            positive_words: sum(|one| one.positive_words.len()),
            gaps: sum(|one| one.words + 1),
            positive_gaps: sum(|one| one.positive_gaps.len()),
            clean: count(|one| one.positive_words.is_empty() && one.positive_gaps.is_empty()),
            subordinate: count(|one| one.subordinate == Some(true)),
            parser_fallbacks: count(|one| one.subordinate.is_none()),
            overlength: count(|one| one.pieces > WINDOW_PIECES),
            empty: count(|one| one.words == 0),
        }
    }

    /// The shares of positive words and of positive gaps.
    pub fn prevalence(&self) -> [f64; 2] {
        [(self.positive_words, self.words), (self.positive_gaps, self.gaps)]
            .map(|(positive, all)| positive as f64 / all.max(1) as f64)
    }
}

pub fn coverage(results: &Results) -> Vec<Coverage<'_>> {
    let partitions = results.gold.iter();
    partitions.map(|one| Coverage::of(&one.name, &Vec::from_iter(&one.sentences))).collect()
}

/// One prediction vector's scores.
#[derive(Serialize)]
pub struct RunScores<'a> {
    condition: &'a str,
    task: Task,
    partition: &'a str,
    seed: u64,
    precision: f64,
    recall: f64,
    f1: f64,
}

/// The rest of what is known of it, with the bootstrap interval of its F1.
#[derive(Serialize)]
pub struct RunCounts<'a> {
    condition: &'a str,
    task: Task,
    partition: &'a str,
    seed: u64,
    parameters: usize,
    epoch: Option<usize>,
    threshold: f32,
    tp: u64,
    fp: u64,
    r#fn: u64,
    f05: f64,
    f1_low: f64,
    f1_high: f64,
}

/// Table 4: the mean over seeds, each evaluated by itself.
#[derive(Serialize)]
pub struct MeanScores<'a> {
    pub condition: &'a str,
    pub task: Task,
    pub partition: &'a str,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub f1_deviation: Option<f64>,
    pub f05: f64,
}

#[derive(Default)]
pub struct Scores<'a> {
    pub runs: Vec<RunScores<'a>>,
    pub counts: Vec<RunCounts<'a>>,
    pub means: Vec<MeanScores<'a>>,
}

pub fn scores(results: &Results) -> anyhow::Result<Scores<'_>> {
    let (specification, mut tables) = (&results.specification, Scores::default());
    for (condition, task, gold) in cells(results) {
        let (partition, mut totals) = (&*gold.name, Vec::new());
        for &seed in &specification.seeds {
            let (run, groups) = (
                results.ledger.run(condition, seed, task)?,
                results.by_group(condition, seed, task, gold),
            );
            let (total, interval) =
                (groups.iter().sum::<Counts>(), specification.bootstrap().interval(&groups, f1)?);
            let (precision, recall) = (total.precision(), total.recall());
            tables.runs.push(RunScores {
                condition,
                task,
                partition,
                seed,
                precision,
                recall,
                f1: f1(total),
            });
            tables.counts.push(RunCounts {
                condition,
                task,
                partition,
                seed,
                parameters: run.parameters,
                epoch: run.epoch,
                threshold: run.threshold,
                tp: total.tp,
                fp: total.fp,
                r#fn: total.fn_,
                f05: total.f(Beta::HALF),
                f1_low: interval.low,
                f1_high: interval.high,
            });
            totals.push(total);
        }
        let over_seeds = |score: fn(Counts) -> f64| Summary::of(totals.iter().copied().map(score));
        tables.means.push(MeanScores {
            condition,
            task,
            partition,
            precision: over_seeds(Counts::precision)?.mean,
            recall: over_seeds(Counts::recall)?.mean,
            f1: over_seeds(f1)?.mean,
            f1_deviation: over_seeds(f1)?.deviation,
            f05: over_seeds(|counts| counts.f(Beta::HALF))?.mean,
        });
    }
    Ok(tables)
}

/// Table 5: a system minus the baseline. Both meet the same resamples of the groups.
#[derive(Serialize)]
pub struct Contrast<'a> {
    pub system: &'a str,
    pub baseline: &'a str,
    pub task: Task,
    pub partition: &'a str,
    pub seed: u64,
    pub baseline_f1: f64,
    pub system_f1: f64,
    pub difference: f64,
    pub low: f64,
    pub high: f64,
}

/// Every other condition against the baseline, seed by seed. The intervals are not adjusted.
pub fn contrasts(results: &Results) -> anyhow::Result<Vec<Contrast<'_>>> {
    let (specification, mut rows) = (&results.specification, Vec::new());
    let baseline = &*specification.baseline;
    for (system, task, gold) in cells(results).filter(|(system, ..)| *system != baseline) {
        for &seed in &specification.seeds {
            let [before, after] =
                [baseline, system].map(|name| results.by_group(name, seed, task, gold));
            let paired = specification.bootstrap().difference(&before, &after, f1)?;
            rows.push(Contrast {
                system,
                baseline,
                task,
                partition: &gold.name,
                seed,
                baseline_f1: f1(before.iter().sum()),
                system_f1: f1(after.iter().sum()),
                difference: paired.estimate,
                low: paired.low,
                high: paired.high,
            });
        }
    }
    Ok(rows)
}

/// Table 6: the principal comparison's mean F1 on whole sentences of one kind.
#[derive(Serialize)]
pub struct Subset {
    pub subset: &'static str,
    pub sentences: usize,
    pub word_prevalence: f64,
    pub gap_prevalence: f64,
    pub word_baseline: f64,
    pub word_system: f64,
    pub gap_baseline: f64,
    pub gap_system: f64,
}

type Membership = fn(&GoldSentence) -> bool;

const SUBSETS: [(&str, Membership); 6] = [
    ("subordinate clause", |sentence| sentence.subordinate == Some(true)),
    ("no subordinate clause", |sentence| sentence.subordinate == Some(false)),
    ("parser unknown", |sentence| sentence.subordinate.is_none()),
    ("1-15 tokens", |sentence| (1..=15).contains(&sentence.words)),
    ("16-30 tokens", |sentence| (16..=30).contains(&sentence.words)),
    ("31 or more tokens", |sentence| sentence.words >= 31),
];

/// The subsets that have any sentences.
pub fn subsets(results: &Results, gold: &GoldPartition) -> anyhow::Result<Vec<Subset>> {
    let (specification, mut rows) = (&results.specification, Vec::new());
    for (subset, has) in SUBSETS {
        let mean_f1 = |condition: &str, task| {
            let of_seed = |&seed: &u64| {
                let all = gold.sentences.iter().zip(&results.outcome(condition, seed, gold).counts);
                f1(all.filter(|(one, _)| has(one)).map(|(_, counts)| counts.view(view(task))).sum())
            };
            Summary::of(specification.seeds.iter().map(of_seed)).map(|summary| summary.mean)
        };
        let members: Vec<_> = gold.sentences.iter().filter(|sentence| has(sentence)).collect();
        let [word_prevalence, gap_prevalence] = Coverage::of(subset, &members).prevalence();
        rows.push(Subset {
            subset,
            sentences: members.len(),
            word_prevalence,
            gap_prevalence,
            word_baseline: mean_f1(&specification.baseline, Task::Word)?,
            word_system: mean_f1(&specification.system, Task::Word)?,
            gap_baseline: mean_f1(&specification.baseline, Task::Gap)?,
            gap_system: mean_f1(&specification.system, Task::Gap)?,
        });
    }
    rows.retain(|row| row.sentences > 0);
    Ok(rows)
}

/// Table 7: the share of sentences without a recorded edit that get a flag.
#[derive(Serialize)]
pub struct Alarms<'a> {
    pub condition: &'a str,
    pub word: f64,
    pub word_deviation: Option<f64>,
    pub gap: f64,
    pub gap_deviation: Option<f64>,
    pub either: f64,
    pub either_deviation: Option<f64>,
}

pub fn false_alarms<'a>(
    results: &'a Results,
    gold: &GoldPartition,
) -> anyhow::Result<Vec<Alarms<'a>>> {
    let row = |condition| {
        let over_seeds = |rate: fn(FalseAlarms) -> f64| {
            Summary::of(results.specification.seeds.iter().map(|&seed| {
                let counts = results.outcome(condition, seed, gold).counts.iter().copied();
                rate(counts.sum::<DetectionCounts>().false_alarms)
            }))
        };
        let (word, gap) = (over_seeds(FalseAlarms::word_rate)?, over_seeds(FalseAlarms::gap_rate)?);
        let either = over_seeds(FalseAlarms::either_rate)?;
        Ok(Alarms {
            condition,
            word: word.mean,
            word_deviation: word.deviation,
            gap: gap.mean,
            gap_deviation: gap.deviation,
            either: either.mean,
            either_deviation: either.deviation,
        })
    };
    conditions(results).map(row).collect()
}

/// A point of a learning curve.
#[derive(Serialize)]
pub struct Epoch<'a> {
    pub condition: &'a str,
    pub task: Task,
    pub seed: u64,
    pub epoch: usize,
    pub threshold: f32,
    pub tuning_f1: f64,
    pub selected: bool,
}

/// Every epoch of the heads whose epoch was selected.
pub fn epochs(results: &Results) -> anyhow::Result<Vec<Epoch<'_>>> {
    let mut rows = Vec::new();
    for condition in conditions(results) {
        for task in Task::BOTH {
            for &seed in &results.specification.seeds {
                let run = results.ledger.run(condition, seed, task)?;
                let Some(selected) = run.epoch else { continue };
                rows.extend((1..).zip(&run.tuning).map(|(epoch, point)| Epoch {
                    condition,
                    task,
                    seed,
                    epoch,
                    threshold: point.threshold,
                    tuning_f1: f1(point.counts),
                    selected: epoch == selected,
                }));
            }
        }
    }
    Ok(rows)
}

pub fn f1(counts: Counts) -> f64 {
    counts.f(Beta::ONE)
}

fn conditions(results: &Results) -> impl Iterator<Item = &str> {
    results.specification.conditions.iter().map(|condition| &*condition.name)
}

/// Each condition, task and scored partition.
fn cells(results: &Results) -> impl Iterator<Item = (&str, Task, &GoldPartition)> {
    let runs = conditions(results).flat_map(|condition| Task::BOTH.map(|task| (condition, task)));
    runs.flat_map(|(condition, task)| results.scored().map(move |gold| (condition, task, gold)))
}
