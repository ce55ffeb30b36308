//! `ged labels`: the word and gap labels of annotated files.

use std::io::Write;
use std::iter;
use std::path::PathBuf;

use clap::builder::ArgPredicate;
use learner_text::{Annotation, Corpus, CorpusFormat, Entry};
use m2_labels::{Annotator, Labels, Position, TsvWriter};

use crate::{corpus, io, pairs};

/// Print the word and gap labels of annotated files
#[derive(clap::Args)]
pub struct Args {
    /// Annotated files; `-` or none reads standard input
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
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A sentence a line, with [wrong] words in brackets and [^] where one is missing
    Text,
    /// A JSON object a sentence
    Jsonl,
    /// Token TSV, whose labels are folded
    Tsv,
}

#[derive(serde::Serialize)]
struct Record<'a> {
    tokens: &'a [String],
    word_labels: Vec<u8>,
    /// Token TSV has none.
    gap_labels: Option<Vec<u8>>,
    folded_labels: Vec<u8>,
    /// False where only other annotators marked the sentence, so that its zeros say nothing.
    annotated: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (mut out, annotator) = (io::stdout(), args.input.annotator());
    let files = args.files.iter().map(|path| args.input.read([path]));
    for corpus in iter::once(args.pairs.corpus()).chain(files) {
        let corpus = corpus?;
        // A file without any edit is clean; one with only others' edits is an error.
        if !corpus.annotators().is_empty() {
            args.input.note_unannotated(&corpus)?;
        }
        for entry in corpus.entries() {
            write(&mut out, &corpus, entry, annotator, args.format)?;
        }
    }
    Ok(out.flush()?)
}

fn write(
    out: &mut impl Write,
    corpus: &Corpus,
    entry: &Entry,
    annotator: Annotator,
    format: Format,
) -> anyhow::Result<()> {
    let tokens = entry.tokens();
    let (labels, annotated) = match entry.annotation() {
        Annotation::Edits(sentence) => {
            (sentence.labels(annotator), sentence.has_labels_by(annotator))
        }
        Annotation::Folded(sentence) => {
            (Labels::new(sentence.labels().to_vec(), vec![false; tokens.len() + 1])?, true)
        }
    };
    match format {
        Format::Text => {
            let shown = labels.iter().filter_map(|(position, wrong)| match (position, wrong) {
                (Position::Word(index), true) => Some(format!("[{}]", tokens[index])),
                (Position::Word(index), false) => Some(tokens[index].clone()),
                (Position::Gap(_), wrong) => wrong.then(|| "[^]".to_owned()),
            });
            writeln!(out, "{}", io::printable(&shown.collect::<Vec<_>>().join(" ")))?;
        }
        Format::Jsonl => {
            let digits = |labels: &[bool]| labels.iter().copied().map(u8::from).collect();
            let record = Record {
                tokens,
                word_labels: digits(labels.words()),
                gap_labels: (corpus.format() != CorpusFormat::Tsv).then(|| digits(labels.gaps())),
                folded_labels: labels.folded().map(u8::from).collect(),
                annotated,
            };
            io::write_json_line(out, &record)?;
        }
        // Token TSV could only call such a sentence correct.
        Format::Tsv if !annotated => {}
        Format::Tsv => TsvWriter::new(out).write(&tokens.iter().zip(labels.folded()).collect())?,
    }
    Ok(())
}
