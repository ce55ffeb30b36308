//! An evaluation as tables and as JSON.

use std::cmp::Reverse;
use std::io::{self, Write};

use error_types::Evaluation;
use ged_metrics::{Beta, Counts};
use safe_text::printable;
use serde_json::{Map, Value, json};

/// The probabilities below which a person might review edits.
const REVIEW_BELOW: [f64; 4] = [0.5, 0.7, 0.9, 0.99];
const CONFUSIONS_SHOWN: usize = 10;

pub fn write_tables(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    let by_type = evaluation.by_type();
    let mut rows = Vec::from_iter(by_type.iter().map(|(name, counts)| (printable(name), counts)));
    rows.sort_by_key(|(_, counts)| Reverse(counts.tp + counts.fn_));
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).clamp(4, 60);
    writeln!(out, "{:width$}{:>8}{:>8}{:>8}{:>8}", "type", "edits", "P", "R", "F1")?;
    for (name, counts) in rows {
        let percents = scores(counts).map(|score| format!("{:8.2}", 100.0 * score));
        writeln!(out, "{name:width$}{:8}{}", counts.tp + counts.fn_, percents.concat())?;
    }

    let confusions = evaluation.confusion().confusions();
    if !confusions.is_empty() {
        writeln!(out, "\n{:width$}  {:width$}{:>8}", "gold", "got", "edits")?;
    }
    for &(gold, given, count) in confusions.iter().take(CONFUSIONS_SHOWN) {
        writeln!(out, "{:width$}  {:width$}{count:8}", printable(gold), printable(given))?;
    }

    writeln!(out, "\nprobability  edits below it  accuracy of the rest")?;
    for below in REVIEW_BELOW {
        let review = evaluation.review(below as f32);
        let (share, rest) = (100.0 * review.share, 100.0 * review.accuracy_of_rest);
        writeln!(out, "{below:11.2}{share:15.2}%{rest:21.2}%")?;
    }

    let (accuracy, f1) = (100.0 * evaluation.accuracy(), 100.0 * evaluation.macro_f1());
    let edits = evaluation.edit_count();
    writeln!(out, "\naccuracy {accuracy:.2}% of {edits} edits with a correction; macro F1 {f1:.2}")
}

pub fn to_json(evaluation: &Evaluation) -> Value {
    let mut types = Map::new();
    for (&name, counts @ Counts { tp, fp, fn_ }) in evaluation.by_type().iter() {
        let [precision, recall, f1] = scores(counts);
        let scores = json!({
            "tp": tp, "fp": fp, "fn": fn_, "precision": precision, "recall": recall, "f1": f1,
        });
        types.insert(name.to_owned(), scores);
    }
    let mut confusion = json!({});
    for (gold, given, count) in evaluation.confusion().cells() {
        confusion[gold][given] = count.into();
    }
    let review = REVIEW_BELOW.map(|below| {
        let review = evaluation.review(below as f32);
        json!({"below": below, "share": review.share, "accuracy_of_rest": review.accuracy_of_rest})
    });
    json!({
        "edits": evaluation.edit_count(),
        "accuracy": evaluation.accuracy(),
        "macro_f1": evaluation.macro_f1(),
        "types": types,
        "confusion": confusion,
        "review": review,
    })
}

fn scores(counts: Counts) -> [f64; 3] {
    [counts.precision(), counts.recall(), counts.f(Beta::ONE)]
}
