//! `ged check`: flags the words and gaps of files, as they are read.

mod diagnostics;
mod json;

use std::io::{IsTerminal, Write};
use std::time::Duration;

use anstream::AutoStream;
use ged_detector::{Annotator, CheckedSentence, FlagKind};
use indicatif::{ProgressBar, ProgressStyle};
use m2_labels::{Edit, M2Writer, Sentence, TsvWriter};

use crate::detector::{ModelArgs, note_unknown_syntax};
use crate::input::Origin;
use crate::{input, io};

/// Flag wrong words, and gaps where words are missing
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// What the offsets of `--format jsonl` count
    #[arg(long, value_enum, value_name = "UNIT", default_value_t = json::OffsetUnit::Chars)]
    offsets: json::OffsetUnit,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Each flagged sentence, with its flags underlined
    Text,
    /// A JSON object a sentence, with tokens, scores and flags
    Jsonl,
    /// Token TSV, in which a gap's flag falls on the word after it
    Tsv,
    /// M2, with an UNK edit for each flag
    M2,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let sentences = args.input.sentences()?;
    let mut checks = args.model.load()?.check_stream(sentences, &args.model.check_options())?;
    let colours = AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    let (mut out, spinner) = (io::stdout(), spinner());
    let (mut checked, mut errors, mut unknown, mut failed) = (0, 0, 0, false);

    // One bad file or sentence does not cost the results of the others.
    while let Some((origin, sentence)) = checks.next() {
        match sentence {
            Ok(sentence) => {
                write(&mut out, &origin, &sentence, &args, colours)?;
                checked += usize::from(!sentence.text().tokens().is_empty());
                errors += sentence.errors().count();
                unknown += usize::from(sentence.syntax_unknown());
                spinner.inc(1);
            }
            Err(error) => {
                if args.format == Format::Jsonl && origin.line.is_some() {
                    // Whoever counts lines still finds one for each sentence.
                    let (file, line, error) = (&*origin.file, origin.line, format!("{error:#}"));
                    io::write_json_line(
                        &mut out,
                        &serde_json::json!({"file": file, "line": line, "error": error}),
                    )?;
                }
                out.flush()?;
                spinner.suspend(|| io::note_error(&origin.blame(error)));
                failed = true;
            }
        }
        if !checks.is_ready() {
            out.flush()?;
        }
    }
    out.flush()?;
    drop(spinner);
    note_unknown_syntax(unknown);
    if args.format == Format::Text && checked > 0 {
        let plural = |count| if count == 1 { "" } else { "s" };
        io::note(format_args!(
            "{errors} likely error{} in {checked} sentence{}",
            plural(errors),
            plural(checked)
        ));
    }
    if failed { Err(io::Reported.into()) } else { Ok(()) }
}

/// Results that scroll by are progress enough, so this shows only when they go elsewhere.
fn spinner() -> ProgressBar {
    if std::io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{spinner} {human_pos} sentences checked");
    let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner
}

fn write(
    out: &mut impl Write,
    origin: &Origin,
    sentence: &CheckedSentence,
    args: &Args,
    colours: bool,
) -> anyhow::Result<()> {
    let text = sentence.text();
    let words = text.tokens().iter().map(|token| text.typed_token(token));
    match args.format {
        Format::Text => diagnostics::write(out, origin, sentence, colours)?,
        Format::Jsonl => {
            io::write_json_line(out, &json::Record::new(origin, sentence, args.offsets))?
        }
        Format::Tsv => {
            TsvWriter::new(out).write(&words.zip(sentence.labels().folded()).collect())?
        }
        Format::M2 => {
            let (mut block, annotator) = (Sentence::new(words), Annotator::default());
            for flag in sentence.flags() {
                let span = flag.index()..flag.index() + usize::from(flag.kind() == FlagKind::Word);
                // ERRANT's convention: an error that is found but not corrected repeats its words.
                let unchanged = block.tokens()[span.clone()].join(" ");
                block.push(Edit::new(span, "UNK", unchanged, annotator))?;
            }
            if sentence.flags().is_empty() {
                block.push(Edit::noop(annotator))?;
            }
            M2Writer::new(out).write(&block)?;
        }
    }
    Ok(())
}
