use std::io::Write;
use std::path::PathBuf;

use ged_annotator::{Corrections, Evaluation, TagCounts, Turn};
use ged_metrics::{Beta, Breakdown, Counts};
use serde_json::{Map, Value, json};

use super::ModelArgs;
use super::files::{Input, TagArgs, read_gold};
use crate::detector::eval::Format;
use crate::io;

/// Score an annotator against a person's tags
///
/// By text, a tag is right if its turn has one of that name on the same text. By span, it must
/// also be at the same place.
#[derive(clap::Args)]
pub struct Args {
    /// Tagged files or folders, scored together; `-` or none reads standard input
    #[arg(value_name = "FILE|DIR", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    tags: TagArgs,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let gold = read_gold(Input::all(&args.files, None)?, args.tags.read()?.as_ref())?;
    let turns: Vec<_> = gold.iter().flat_map(|(_, document)| Turn::all(document)).collect();
    let has_tags = turns.iter().any(|turn| !turn.tagged().tags().is_empty());
    anyhow::ensure!(has_tags, "there are no tags to score against");
    let evaluation = args.model.load()?.evaluate(&turns)?;

    let mut out = io::stdout();
    match args.format {
        Format::Text => write_tables(&mut out, &evaluation)?,
        Format::Json => io::write_json_line(&mut out, &to_json(&evaluation))?,
    }
    Ok(out.flush()?)
}

fn levels(evaluation: &Evaluation) -> impl Iterator<Item = (&'static str, &TagCounts)> {
    evaluation.fine.iter().map(|fine| ("fine", fine)).chain([("coarse", &evaluation.coarse)])
}

fn write_tables(out: &mut impl Write, evaluation: &Evaluation) -> std::io::Result<()> {
    let heading = ["TP", "FP", "FN", "P", "R", "F1", "span F1"].map(|name| format!("{name:>8}"));
    for (level, TagCounts { by_text, by_span }) in levels(evaluation) {
        writeln!(out, "{level:10}{}", heading.concat())?;
        let mut rows: Vec<_> =
            by_text.iter().map(|(name, counts)| (&**name, counts, by_span.get(name))).collect();
        rows.sort_by_key(|(_, counts, _)| std::cmp::Reverse(counts.tp + counts.fn_));
        rows.insert(0, ("all", by_text.total(), by_span.total()));
        for (name, counts @ Counts { tp, fp, fn_ }, strict) in rows {
            let scores =
                [counts.precision(), counts.recall(), counts.f(Beta::ONE), strict.f(Beta::ONE)];
            let scores = scores.map(|score| format!("{score:8.3}")).concat();
            writeln!(out, "{:10}{tp:8}{fp:8}{fn_:8}{scores}", io::printable(name))?;
        }
        writeln!(out)?;
    }
    let (turns, Corrections { offered, right }) = (evaluation.turns, evaluation.corrections);
    writeln!(
        out,
        "{turns} turns; {right} of the {offered} corrections offered are a person's too"
    )?;
    evaluation.faults.map_or(Ok(()), |faults| super::llm::write_faults(out, faults))
}

fn to_json(evaluation: &Evaluation) -> Value {
    let scores = |counts @ Counts { tp, fp, fn_ }: Counts| {
        let (precision, recall, f1) = (counts.precision(), counts.recall(), counts.f(Beta::ONE));
        json!({"tp": tp, "fp": fp, "fn": fn_, "precision": precision, "recall": recall, "f1": f1})
    };
    let rule = |counts: &Breakdown<String>| {
        let mut micro = scores(counts.total());
        let tags = counts.iter().map(|(name, counts)| (name.clone(), scores(counts)));
        micro["tags"] = tags.collect::<Map<_, _>>().into();
        micro
    };
    let mut object = json!({"turns": evaluation.turns, "corrections": evaluation.corrections});
    for (level, counts) in levels(evaluation) {
        object[level] = json!({"by_text": rule(&counts.by_text), "by_span": rule(&counts.by_span)});
    }
    if let Some(faults) = evaluation.faults {
        object["faults"] = json!(faults);
    }
    object
}
