//! Flagging everything and flagging nothing: the reference points that need no training.

use ged_heads::Task;
use ged_metrics::{Beta, Counts, Scores};
use m2_labels::Labels;
use serde::Serialize;

/// One rule's scores, as fractions.
#[derive(Serialize)]
pub struct Row<'a> {
    pub rule: &'static str,
    pub task: Task,
    pub partition: &'a str,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

pub fn score<'a>(partition: &'a str, gold: &[Labels]) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for (rule, flagged) in [("all-positive", true), ("all-negative", false)] {
        for task in Task::BOTH {
            let labels = gold.iter().flat_map(|labels| task.of(labels));
            let counts = Counts::from_pairs(labels.map(|&label| (label, flagged)));
            let Scores { precision, recall, f: f1 } = counts.scores(Beta::ONE);
            rows.push(Row { rule, task, partition, precision, recall, f1 });
        }
    }
    rows
}
