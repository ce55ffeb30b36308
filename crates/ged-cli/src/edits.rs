//! `ged edits`: M2 from sentences and their corrections.

mod typing;

use std::path::PathBuf;

use learner_text::{AlignOptions, Aligner, Costs, Merge};
use m2_labels::{Edit, Sentence};

use crate::output::Output;
use crate::{io, pairs, parses};

/// The flags of `errant_parallel`, which have one dash.
pub const ERRANT_FLAGS: &[&str] = &["-orig", "-cor", "-out", "-tok", "-lev", "-merge"];

/// Find the edits between sentences and their corrections, and print typed M2
///
/// The flags of errant_parallel work too, with their defaults: -orig, -cor, -out, -tok, -lev and
/// -merge.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sources").args(["source", "orig"]).required(true))]
pub struct Args {
    #[command(flatten)]
    pairs: pairs::Args,
    /// The M2 file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Which neighbouring changes become one edit
    #[arg(long, value_enum, value_name = "MODE", default_value_t = MergeMode::Rules)]
    merge: MergeMode,
    /// Align by plain Levenshtein distance, which finds no reordering
    #[arg(long)]
    lev: bool,
    #[command(flatten)]
    errant: ErrantArgs,
    #[command(flatten)]
    typing: typing::Args,
    #[command(flatten)]
    parses: parses::Args,
}

#[derive(clap::Args)]
#[command(next_help_heading = "As in errant_parallel")]
struct ErrantArgs {
    /// Like --source, but tokenised unless --tok is given, and its blank lines are skipped
    #[arg(long, value_name = "FILE", requires = "cor", conflicts_with = "pairs")]
    orig: Option<PathBuf>,
    /// The corrections of --orig
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "orig", conflicts_with = "pairs")]
    cor: Vec<PathBuf>,
    /// The text is raw, and must be cut into words
    #[arg(long, conflicts_with = "tokenized")]
    tok: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MergeMode {
    /// Those that a person would mark as one error
    Rules,
    /// None
    AllSplit,
    /// All
    AllMerge,
    /// Those of the same kind
    AllEqual,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let options = args.options();
    let ErrantArgs { orig, cor, tok } = args.errant;
    let skips_blanks = orig.is_some();
    let pairs = match orig {
        Some(_) => pairs::Args { source: orig, target: cor, tokenized: !tok },
        None => args.pairs,
    };
    let lines = pairs.check()?;
    let mut out = Output::create(args.out.as_deref(), pairs.paths())?;
    // A bar would be drawn over M2 that goes to the same terminal.
    let mut advance = meter(lines.filter(|_| !matches!(out, Output::Terminal)));
    let parses = args.parses.load()?;
    let typing = args.typing.load(&parses)?;
    let aligner = Aligner { options, parser: parses.parser() };

    let (mut is_first, mut skipped, mut unparsed) = (true, 0, 0);
    let (mut misread, mut first_misread) = (0, None);
    pairs.for_each_batch(parses.raw_cut(), |mut batch| {
        if std::mem::take(&mut is_first) {
            let sources = batch.iter().map(|pair| &pair.source[..]);
            args.parses.note_foreign(sources.clone());
            args.typing.note_foreign(&typing, sources);
        }
        let lines = batch.len();
        skipped += batch.extract_if(.., |pair| skips_blanks && pair.source.is_empty()).count();
        let aligned = aligner.align(&batch)?;
        unparsed += aligned.unparsed;
        for (pair, _) in batch.iter().zip(&aligned.sentences).filter(|(_, own)| is_misread(own)) {
            misread += 1;
            first_misread = first_misread.take().or_else(|| pair.location.clone());
        }
        out.write_m2(&typing.apply(aligned)?)?;
        advance(lines);
        Ok(())
    })?;
    out.finish()?;

    if skipped > 0 {
        io::note(format_args!("note: skipped {skipped} of the lines, whose source is blank"));
    }
    if unparsed > 0 {
        io::note(format_args!(
            "note: {unparsed} of the corrections, or their sources, had no tree, and were aligned without one"
        ));
    }
    if let Some(first) = first_misread {
        io::note(format_args!(
            "note: {misread} of the lines, the first at {first}, have a correction that M2 cannot \
             hold, such as `||` or `-NONE-`; it will be read back as another"
        ));
    }
    Ok(())
}

/// Whether one of the corrections passes for M2's own notation, which has no escapes.
fn is_misread(sentence: &Sentence) -> bool {
    let differs = |edit: &Edit| edit.corrections().any(|read| read != edit.correction_field());
    sentence.edits().iter().any(differs)
}

/// Shows how many of the lines are done, if their number is known.
#[cfg(feature = "models")]
fn meter(total: Option<usize>) -> impl FnMut(usize) {
    let (progress, mut done) = (crate::runtime::progress(), 0);
    move |lines| {
        done += lines;
        total.inspect(|&total| progress.report("aligning", done, total));
    }
}

/// Only a parser is slow enough to need one.
#[cfg(not(feature = "models"))]
fn meter(_: Option<usize>) -> impl FnMut(usize) {
    drop
}

impl Args {
    fn options(&self) -> AlignOptions {
        let merge = match self.merge {
            MergeMode::Rules => Merge::Rules,
            MergeMode::AllSplit => Merge::AllSplit,
            MergeMode::AllMerge => Merge::AllMerge,
            MergeMode::AllEqual => Merge::AllEqual,
        };
        AlignOptions { costs: if self.lev { Costs::Levenshtein } else { Costs::Linguistic }, merge }
    }
}
