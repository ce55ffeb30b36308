use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use ud_syntax::{Accuracy, Parser};

use super::{ModelArgs, read_trees};
use crate::detector::eval::Format;
use crate::{io, runtime};

/// Sentences between reports of progress.
const STRETCH: usize = 1024;

/// Score a parser on the words of gold trees, as the official UD evaluation does
#[derive(clap::Args)]
pub struct Args {
    /// CoNLL-U files, scored together; `-` or none reads standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let gold = read_trees(&args.files)?;
    anyhow::ensure!(!gold.is_empty(), "there are no sentences to score");
    let (parser, progress) = (args.model.load()?, runtime::progress());
    let (mut accuracy, mut done) = (Accuracy::default(), 0);
    for trees in gold.chunks(STRETCH) {
        let sentences: Vec<_> = trees.iter().map(|tree| tree.sentence().forms()).collect();
        for (parse, tree) in parser.parse(&sentences)?.into_iter().zip(trees) {
            accuracy.add(parse?.words(), tree.words())?;
        }
        done += trees.len();
        progress.report("parsing", done, gold.len());
    }

    let mut out = io::stdout();
    match args.format {
        Format::Text => {
            for (name, percent) in accuracy.percentages() {
                writeln!(out, "{name:8}{percent:6.2}")?;
            }
            writeln!(out, "\n{} sentences, {} words", gold.len(), accuracy.words)?;
        }
        Format::Json => {
            let mut object = json!({"sentences": gold.len(), "words": accuracy.words});
            for (name, percent) in accuracy.percentages() {
                object[name.to_lowercase()] = json!(percent / 100.0);
            }
            io::write_json_line(&mut out, &object)?;
        }
    }
    Ok(out.flush()?)
}
