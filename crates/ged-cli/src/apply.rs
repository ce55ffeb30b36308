//! `ged apply`: the corrected text of annotated files.

use std::path::PathBuf;

use crate::corpus;
use crate::output::Output;

/// Apply an annotator's edits, and print the corrected sentences, one a line
#[derive(clap::Args)]
pub struct Args {
    /// Files with edits; `-` or none reads standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input: corpus::Args,
    /// The text file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut out = Output::create(args.out.as_deref(), &args.files)?;
    for path in &args.files {
        let corpus = args.input.read([path])?;
        if !corpus.annotators().is_empty() {
            args.input.note_unannotated(&corpus)?;
        }
        let mut text = String::new();
        for sentence in corpus::sentences(&corpus)? {
            text += &sentence.corrected(args.input.annotator())?.join(" ");
            text.push('\n');
        }
        out.write(text.as_bytes())?;
    }
    out.finish()
}
