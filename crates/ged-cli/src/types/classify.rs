use std::path::PathBuf;

use anyhow::ensure;
use error_types::{Analysis, Depth, Sercl, TypeModel};
use learner_text::Corpus;
use serde_json::json;

use super::review::{CSV_HEADING, Record};
use crate::output::Output;
use crate::{corpus, io, parses};

/// Sentences are analysed so many at a time, since their trees are large.
const BATCH: usize = 4096;

/// Give edits new error types
///
/// It prints the same M2 with its types rewritten. An edit without a correction keeps its type.
#[derive(clap::Args)]
pub struct Args {
    /// Files with edits; `-` or none reads standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input: corpus::FormatArgs,
    /// A built-in scheme of types
    #[arg(long, value_enum, value_name = "NAME", default_value_t = Scheme::Errant)]
    scheme: Scheme,
    /// A model folder from `ged train types`, in place of a scheme
    #[arg(long, value_name = "DIR", conflicts_with = "scheme")]
    model: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::M2)]
    format: Format,
    /// Print only the edits whose likeliest type has a lower probability; for csv and jsonl
    #[arg(long, value_name = "P", value_parser = probability)]
    below: Option<f32>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    parses: parses::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Scheme {
    /// ERRANT's types for English, from the built-in model
    Errant,
    /// The change in part of speech
    SerclPos,
    /// The change in dependency relation
    SerclRelation,
    /// The change in part of speech, or else in morphological features
    SerclFeature,
}

impl Scheme {
    pub fn sercl(self) -> Option<Sercl> {
        match self {
            Self::Errant => None,
            Self::SerclPos => Some(Sercl::Pos),
            Self::SerclRelation => Some(Sercl::Relation),
            Self::SerclFeature => Some(Sercl::Feature),
        }
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The sentences with their edits
    M2,
    /// A row for each edit, with its context and its three likeliest types
    Csv,
    /// A JSON object for each edit, with every type's probability
    Jsonl,
    /// A JSON object for each edit, with its old type and the hashes of its features
    Features,
}

fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|p| (0.0..=1.0).contains(p)).ok_or("expected a number from 0 to 1")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let is_review = matches!(args.format, Format::Csv | Format::Jsonl);
    ensure!(args.below.is_none() || is_review, "--below needs --format csv or jsonl");
    let mut out = Output::create(args.out.as_deref(), &args.files)?;
    let corpus = args.input.read(&args.files)?;
    match args.scheme.sercl() {
        Some(scheme) => by_syntax(&args, scheme, &corpus, &mut out),
        None => by_model(&args, &corpus, &mut out),
    }?;
    out.finish()
}

fn by_syntax(args: &Args, scheme: Sercl, corpus: &Corpus, out: &mut Output) -> anyhow::Result<()> {
    ensure!(args.format == Format::M2, "SErCl is a rule and no classifier, so it prints only M2");
    let (sentences, parses) = (corpus::sentences(corpus)?, args.parses.load_for(corpus)?);
    let parser = parses.parser_for_sercl()?;
    let (mut unparsed, mut total) = (0, 0);
    for batch in sentences.chunks(BATCH) {
        let analysis = Analysis::new(batch.iter().copied(), Some(parser))?;
        unparsed += analysis.unanalyzed_count();
        total += analysis.sentence_count();
        out.write_m2(&analysis.retyped(|edit| scheme.error_type(&edit.context)))?;
    }
    if unparsed > 0 {
        io::note(format_args!(
            "note: {unparsed} of {total} sentences, written or corrected, have no tree; \
             their edits are UNPARSED"
        ));
    }
    Ok(())
}

fn by_model(args: &Args, corpus: &Corpus, out: &mut Output) -> anyhow::Result<()> {
    let sentences = corpus::sentences(corpus)?;
    let (model, parses) = super::open_for(corpus, args.model.as_deref(), &args.parses)?;
    let parser = parses.as_ref().and_then(parses::Parses::parser);
    if args.format == Format::Csv {
        out.write(CSV_HEADING.as_bytes())?;
    }
    let (mut from_forms, mut total) = (0, 0);
    for (batch, first) in sentences.chunks(BATCH).zip((0..).step_by(BATCH)) {
        let analysis = Analysis::new(batch.iter().copied(), parser)?;
        let depths = analysis.edits().map(|edit| model.depth_for(&edit.context));
        total += depths.len();
        from_forms += depths.filter(|&depth| depth == Depth::Forms).count();
        write(args, &model, &analysis, first, out)?;
    }
    if parser.is_some() {
        super::note_from_forms(from_forms, total);
    }
    Ok(())
}

/// Writes one batch, whose first sentence has the number `first`.
fn write(
    args: &Args,
    model: &TypeModel,
    analysis: &Analysis<'_>,
    first: usize,
    out: &mut Output,
) -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    match args.format {
        Format::M2 => return out.write_m2(&analysis.retyped(|edit| model.classify(&edit.context))),
        Format::Features => {
            for edit in analysis.edits() {
                let mut object = json!(model.feature_vector(&edit.context));
                object["old_type"] = edit.edit.error_type().into();
                io::write_json_line(&mut bytes, &object)?;
            }
        }
        Format::Csv | Format::Jsonl => {
            for edit in analysis.edits() {
                let candidates = model.candidates(&edit.context);
                if args.below.is_some_and(|below| candidates[0].probability >= below) {
                    continue;
                }
                let record = Record::new(first + edit.sentence, &edit, &candidates);
                match args.format {
                    Format::Csv => record.write_csv(&mut bytes)?,
                    _ => io::write_json_line(&mut bytes, &record)?,
                }
            }
        }
    }
    out.write(&bytes)
}
