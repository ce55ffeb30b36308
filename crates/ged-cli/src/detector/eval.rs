use std::io::Write;
use std::path::PathBuf;

use clap::builder::ArgPredicate;
use ged_detector::Evaluation;
use ged_metrics::{Beta, Counts};
use serde_json::json;

use super::{ModelArgs, note_unknown_syntax};
use crate::{corpus, io, pairs, runtime};

/// Score a detector's flags against annotated files
#[derive(clap::Args)]
pub struct Args {
    /// Annotated files, scored together; `-` or none reads standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    #[arg(default_value_if("source", ArgPredicate::IsPresent, None))]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pairs: pairs::Args,
    #[command(flatten)]
    input: corpus::Args,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// A table, in percent
    Text,
    /// One object, in fractions
    Json,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let corpus = args.input.read_with_pairs(&args.files, &args.pairs)?;
    anyhow::ensure!(!corpus.is_empty(), "there are no sentences to score");
    args.input.note_unannotated(&corpus)?;
    let (annotator, options) = (args.input.annotator(), args.model.check_options());
    let evaluation =
        args.model.load()?.evaluate(&corpus, annotator, &options, &runtime::progress())?;
    note_unknown_syntax(evaluation.syntax_unknown);

    let mut out = io::stdout();
    match args.format {
        Format::Text => write_table(&mut out, &evaluation)?,
        Format::Json => io::write_json_line(&mut out, &to_json(&evaluation))?,
    }
    Ok(out.flush()?)
}

fn views(evaluation: &Evaluation) -> impl Iterator<Item = (&'static str, Counts)> {
    let apart = evaluation.words_and_gaps.map(|(words, gaps)| [("words", words), ("gaps", gaps)]);
    apart.into_iter().flatten().chain([("folded", evaluation.folded)])
}

fn scores(counts: Counts) -> [f64; 4] {
    [counts.precision(), counts.recall(), counts.f(Beta::ONE), counts.f(Beta::HALF)]
}

fn write_table(out: &mut impl Write, evaluation: &Evaluation) -> std::io::Result<()> {
    let heading = ["TP", "FP", "FN", "P", "R", "F1", "F0.5"].map(|name| format!("{name:>8}"));
    writeln!(out, "{:6}{}", "", heading.concat())?;
    for (view, counts @ Counts { tp, fp, fn_ }) in views(evaluation) {
        let percents = scores(counts).map(|score| format!("{:8.2}", 100.0 * score));
        writeln!(out, "{view:6}{tp:8}{fp:8}{fn_:8}{}", percents.concat())?;
    }
    let (sentences, alarms) = (evaluation.sentences, evaluation.false_alarms);
    let (clean, flagged, percent) =
        (alarms.clean_sentences, alarms.either, 100.0 * alarms.either_rate());
    writeln!(
        out,
        "\n{sentences} sentences; {flagged} of the {clean} clean ones are flagged ({percent:.2}%)"
    )?;
    let error = 100.0 * evaluation.calibration.expected_error();
    writeln!(out, "the expected calibration error is {error:.2} points")?;
    let percent = evaluation.type_accuracy.map(|share| 100.0 * share);
    percent.map_or(Ok(()), |percent| {
        writeln!(out, "the type is right on {percent:.2}% of the true flags")
    })
}

fn to_json(evaluation: &Evaluation) -> serde_json::Value {
    let alarms = evaluation.false_alarms;
    let bins = evaluation.calibration.bins().iter().map(|bin| {
        json!({"count": bin.count(), "mean_score": bin.mean_score(), "error_share": bin.positive_share()})
    });
    let mut object = json!({
        "calibration": {"expected_error": evaluation.calibration.expected_error(), "bins": Vec::from_iter(bins)},
        "sentences": evaluation.sentences,
        "type_accuracy": evaluation.type_accuracy,
        "clean_sentences": alarms.clean_sentences,
        "false_alarm_rates": {"word": alarms.word_rate(), "gap": alarms.gap_rate(), "either": alarms.either_rate()},
    });
    for (view, counts @ Counts { tp, fp, fn_ }) in views(evaluation) {
        let [precision, recall, f1, f05] = scores(counts);
        object[view] = json!({
            "tp": tp, "fp": fp, "fn": fn_, "precision": precision, "recall": recall, "f1": f1, "f0.5": f05,
        });
    }
    object
}
