//! The tables as people read them: percentages, with the paper's figure beside each.

use std::fmt;

use ged_heads::Task;
use ged_metrics::Summary;
use indicatif::HumanCount;
use serde::Serialize;

use super::super::analysis::Contrast;
use super::super::audit::{EXTERNAL, INTERNAL};
use super::Report;

/// It displays as plain text, without the paper's figures.
#[derive(Serialize)]
pub struct Table {
    title: String,
    note: &'static str,
    /// The first stands over the rows' names.
    columns: Vec<String>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    ours: Vec<String>,
    papers: Vec<String>,
}

impl Report<'_> {
    /// `columns` are separated by `|`, and `key` is the table's name among the paper's.
    fn table(
        &self,
        [key, title, columns]: [&str; 3],
        note: &'static str,
        rows: impl IntoIterator<Item = (impl ToString, Vec<String>)>,
    ) -> Table {
        let rows = rows.into_iter().map(|(name, ours)| {
            let name = name.to_string();
            Row { papers: self.paper.row(key, &name).to_vec(), name, ours }
        });
        let columns = columns.split('|').map(String::from).collect();
        Table { title: title.into(), note, columns, rows: rows.collect() }
    }

    pub(super) fn partition_table(&self) -> Table {
        let rows = self.coverage.iter().map(|row| {
            let [words, gaps] = row.prevalence().map(percent);
            let documents = row.documents.map(count).unwrap_or_default();
            let (sentences, groups) = (count(row.sentences), count(row.groups));
            (
                row.partition,
                vec![sentences, groups, documents, count(row.words), words, count(row.gaps), gaps],
            )
        });
        let columns =
            "Partition|Sentences|Groups|Documents|Words|Positive words, %|Gaps|Positive gaps, %";
        let note = "No two partitions share a group or a source. The split of development into \
                    tuning and internal is our own.";
        self.table(["partitions", "Partitions (Table 1)", columns], note, rows)
    }

    pub(super) fn coverage_table(&self) -> Table {
        let rows = self.coverage.iter().map(|row| {
            let counts =
                [row.overlength, row.empty, row.parser_fallbacks, row.subordinate, row.clean];
            (row.partition, counts.map(count).into())
        });
        let columns = "Partition|Over 256 subwords|Empty|Unknown syntax|Subordinate clause|Clean";
        let note = "Sentences. An overlong one is encoded in windows, and none is truncated.";
        self.table(["coverage", "Coverage and fallbacks", columns], note, rows)
    }

    pub(super) fn scores_table(&self) -> Table {
        let rows = self.scores.means.chunk_by(|a, b| a.condition == b.condition).map(|means| {
            let on = |partition| means.iter().filter(move |mean| mean.partition == partition);
            let internal = on(INTERNAL).map(|mean| spread(mean.f1, mean.f1_deviation));
            let external = on(EXTERNAL).flat_map(|mean| {
                [percent(mean.precision), percent(mean.recall), spread(mean.f1, mean.f1_deviation)]
            });
            (means[0].condition, internal.chain(external).collect())
        });
        let columns =
            "Condition|Internal word F1|Internal gap F1|Word P|Word R|Word F1|Gap P|Gap R|Gap F1";
        let note = "Means over seeds, ± their sample standard deviation. Columns are on the \
                    external partition unless they say otherwise.";
        self.table(["scores", "Detection scores (Table 4)", columns], note, rows)
    }

    pub(super) fn contrast_table(&self) -> anyhow::Result<Table> {
        let cells =
            |baseline, system| vec![percent(baseline), percent(system), signed(system - baseline)];
        let mut rows = Vec::new();
        for task in Task::BOTH {
            for row in self.principal_contrasts(task) {
                let mut cells = cells(row.baseline_f1, row.system_f1);
                cells.push(interval(row.low, row.high));
                rows.push((format!("{task}, seed {}", row.seed), cells));
            }
            let mean = |score: fn(&Contrast<'_>) -> f64| {
                Summary::of(self.principal_contrasts(task).map(score))
            };
            let (baseline, system) = (mean(|row| row.baseline_f1)?, mean(|row| row.system_f1)?);
            rows.push((
                format!("{task}, mean"),
                [cells(baseline.mean, system.mean), vec![String::new()]].concat(),
            ));
        }
        let (name, specification) = (self.principal(), &self.results.specification);
        let columns = format!(
            "Run|{} F1|{} F1|Difference|Paired 95% interval",
            specification.baseline, specification.system
        );
        let note = "On the external partition. Each seed's interval resamples the groups of \
                    writers. The intervals are exploratory, and not adjusted for their number.";
        Ok(self.table(
            [&name, &format!("Principal comparison: {name} (Table 5)"), &columns],
            note,
            rows,
        ))
    }

    pub(super) fn subset_table(&self) -> Table {
        let rows = self.subsets.iter().map(|row| {
            let shares = [
                row.word_prevalence,
                row.gap_prevalence,
                row.word_baseline,
                row.word_system,
                row.gap_baseline,
                row.gap_system,
            ];
            (row.subset, [count(row.sentences)].into_iter().chain(shares.map(percent)).collect())
        });
        let (baseline, system) =
            (&self.results.specification.baseline, &self.results.specification.system);
        let columns = format!(
            "Subset|Sentences|Positive words, %|Positive gaps, %|Word F1, {baseline}|\
             Word F1, {system}|Gap F1, {baseline}|Gap F1, {system}"
        );
        let note = "Whole external sentences, at the thresholds already selected. The parser \
                    defines the structural subsets, so they describe and do not explain.";
        self.table([&self.principal(), "Structure and length (Table 6)", &columns], note, rows)
    }

    pub(super) fn alarm_table(&self) -> Table {
        let rows = self.alarms.iter().map(|row| {
            let (word, gap) =
                (spread(row.word, row.word_deviation), spread(row.gap, row.gap_deviation));
            (row.condition, vec![word, gap, spread(row.either, row.either_deviation)])
        });
        let note = "The percentage of external sentences without a recorded edit that get a flag.";
        self.table(
            ["false-alarms", "False alarms (Table 7)", "Condition|Word|Gap|Either"],
            note,
            rows,
        )
    }

    pub(super) fn rule_table(&self) -> Table {
        let external: Vec<_> = self.rules.iter().filter(|row| row.partition == EXTERNAL).collect();
        let rules = external.chunk_by(|a, b| a.rule == b.rule);
        let rows =
            rules.map(|tasks| (tasks[0].rule, tasks.iter().map(|row| percent(row.f1)).collect()));
        let note = "Flagging everything and flagging nothing, on the external partition.";
        self.table(["rules", "Rules without training", "Rule|Word F1|Gap F1"], note, rows)
    }

    pub(super) fn head_table(&self) -> anyhow::Result<Table> {
        let (specification, mut rows) = (&self.results.specification, Vec::new());
        for condition in &specification.conditions {
            let mut cells = vec![String::new(); 6];
            for (index, task) in Task::BOTH.into_iter().enumerate() {
                let runs = specification
                    .seeds
                    .iter()
                    .map(|&seed| self.results.ledger.run(&condition.name, seed, task));
                let runs = runs.collect::<anyhow::Result<Vec<_>>>()?;
                cells[index] = count(runs[0].parameters);
                cells[2 + index] = list(runs.iter().filter_map(|run| run.epoch).map(count));
                cells[4 + index] = list(runs.iter().map(|run| format!("{:.2}", run.threshold)));
            }
            rows.push((&condition.name, cells));
        }
        let columns = "Condition|Word parameters|Gap parameters|Word epochs|Gap epochs|Word thresholds|Gap thresholds";
        let note = "What the tuning partition selected, seed by seed.";
        Ok(self.table(["heads", "Heads", columns], note, rows))
    }

    pub(super) fn epoch_table(&self) -> Table {
        let selected = || self.epochs.iter().filter(|row| row.selected).map(|row| row.epoch);
        let last = selected().filter(|&epoch| epoch == self.results.specification.epochs).count();
        let counts = [Some(selected().count()), selected().min(), selected().max(), Some(last)];
        let rows = [("selected", counts.map(|one| one.map(count).unwrap_or_default()).into())];
        let note = "A head that keeps its last epoch may not have converged.";
        let columns = "Epochs|Heads|Earliest|Latest|Heads that keep the last";
        self.table(["epochs", "Selected epochs", columns], note, rows)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.rows.iter().map(|row| [&row.name].into_iter().chain(&row.ours).collect());
        let lines: Vec<Vec<_>> = [self.columns.iter().collect()].into_iter().chain(rows).collect();
        let width = |column: usize| {
            lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        };
        writeln!(f, "{}", self.title)?;
        for line in &lines {
            let cells = (1..line.len()).map(|at| format!("  {:>1$}", line[at], width(at)));
            writeln!(f, "{:<2$}{}", line[0], String::from_iter(cells).trim_end(), width(0))?;
        }
        Ok(())
    }
}

fn count(count: usize) -> String {
    HumanCount(count as u64).to_string()
}

fn percent(share: f64) -> String {
    format!("{:.2}", 100.0 * share)
}

fn signed(share: f64) -> String {
    format!("{:+.2}", 100.0 * share)
}

fn spread(mean: f64, deviation: Option<f64>) -> String {
    [mean].into_iter().chain(deviation).map(percent).collect::<Vec<_>>().join(" ± ")
}

pub fn interval(low: f64, high: f64) -> String {
    format!("[{}, {}]", signed(low), signed(high))
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
