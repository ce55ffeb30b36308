//! Flagging everything and flagging nothing: the reference points that need no training.

use std::io::{self, Write};

use anyhow::bail;
use corpus_audit::Audit;
use ged_metrics::{Beta, Counts, Scores};
use learner_text::Gold;
use m2_labels::Labels;
use serde::Serialize;

use super::ANNOTATOR;
use super::audit::EXTERNAL;

/// One rule's scores, as fractions.
#[derive(Serialize)]
pub struct Row<'a> {
    rule: &'static str,
    task: &'static str,
    partition: &'a str,
    precision: f64,
    recall: f64,
    f1: f64,
}

pub fn score(audit: &Audit) -> anyhow::Result<Vec<Row<'_>>> {
    let mut rows = Vec::new();
    for partition in audit.partitions() {
        let Gold::WordsAndGaps(gold) = partition.corpus().labelled(ANNOTATOR)?.gold else {
            bail!("{} has no gap labels", partition.name());
        };
        let words: Vec<_> = gold.iter().flat_map(Labels::words).collect();
        let gaps: Vec<_> = gold.iter().flat_map(Labels::gaps).collect();
        for (rule, flagged) in [("all-positive", true), ("all-negative", false)] {
            for (task, labels) in [("word", &words), ("gap", &gaps)] {
                let counts = Counts::from_pairs(labels.iter().map(|&&label| (label, flagged)));
                let Scores { precision, recall, f: f1 } = counts.scores(Beta::ONE);
                rows.push(Row { rule, task, partition: partition.name(), precision, recall, f1 });
            }
        }
    }
    Ok(rows)
}

pub fn print(rows: &[Row<'_>]) -> io::Result<()> {
    for Row { rule, task, f1, .. } in rows.iter().filter(|row| row.partition == EXTERNAL) {
        writeln!(io::stdout(), "{rule} rule, {EXTERNAL} {task} F1: {:.2}", 100.0 * f1)?;
    }
    Ok(())
}
