//! The paper's tables: accuracy by features, F-measure by type, and the confusion matrix.

use std::cmp::Reverse;

use error_types::{Evaluation, Features, Layout};
use ged_metrics::Beta;

use super::experiment::Scores;
use crate::report::{Figure, Report, percent};

/// The paper's accuracies, for the baseline and windows of 1 to 3. Nothing is computed from them.
const PAPER: [(&str, [f64; 4]); 2] = [
    ("The paper: NAIST Goyo, 10 folds", [76.9, 77.6, 77.1, 76.6]),
    ("The paper: NAIST Goyo to Lang-8", [41.5, 42.3, 40.0, 41.6]),
];

/// Takes each experiment's title, name and scores.
pub fn write(results: &[(&str, &str, Scores)], report: &mut Report<'_>) -> anyhow::Result<()> {
    report.heading("Accuracy, %");
    report.paragraph(
        "Only edits with a correction count. The paper's corpora are Japanese, with 17 types.",
    );
    let ours = results.iter().map(|(title, _, scores)| {
        let accuracy = |evaluation: &Evaluation| Some(evaluation.accuracy());
        row(title, best(scores).edit_count(), scores, accuracy)
    });
    let paper = PAPER.map(|(title, figures)| {
        let figures = figures.map(|figure| format!("{figure:.1}"));
        [&[title.to_owned(), String::new()][..], &figures, &[String::new()]].concat()
    });
    report.table(&heading(""), ours.chain(paper));

    for (title, name, scores) in results {
        report.heading(title);
        report.figures(scores.iter().flat_map(|(features, evaluation)| {
            let figure =
                |what, share| Figure::percent(&format!("{name}: {features}, {what}"), share);
            let (accuracy, f1) = (evaluation.accuracy(), evaluation.macro_f1());
            [figure("accuracy", Some(accuracy)), figure("macro F1", Some(f1))]
        }));
        by_type(scores, report);
        report.matrix(
            name,
            best(scores).confusion(),
            &Layout::square(title, "gold", "predicted"),
        )?;
    }
    Ok(())
}

fn by_type(scores: &Scores, report: &mut Report<'_>) {
    let mut types = Vec::from_iter(best(scores).confusion().row_totals());
    types.sort_by_key(|&(_, count)| Reverse(count));
    let rows = types.into_iter().map(|(name, count)| {
        row(name, count, scores, |evaluation| Some(evaluation.by_type().get(name).f(Beta::ONE)))
    });
    report.table(&heading("F1, %"), rows);
}

/// The scores of the default features, which come last.
fn best(scores: &Scores) -> &Evaluation {
    &scores[scores.len() - 1].1
}

fn heading(corner: &str) -> Vec<&str> {
    [corner, "edits"].into_iter().chain(Features::ALL.map(Features::name)).collect()
}

fn row(
    name: &str,
    edits: impl ToString,
    scores: &Scores,
    share: impl Fn(&Evaluation) -> Option<f64>,
) -> Vec<String> {
    let shares = scores.iter().map(|(_, evaluation)| percent(share(evaluation)));
    [name.to_owned(), edits.to_string()].into_iter().chain(shares).collect()
}
