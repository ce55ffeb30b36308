//! Training, scoring and running classifiers of error types.

pub mod classify;
pub mod eval;
mod report;
mod review;
pub mod train;

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use error_types::{Analysis, Depth, Error, Features, TrainingOptions, TypeModel};
use learner_text::{Corpus, Entry};

use crate::corpus::sentences;
use crate::{english, io, parses};

/// The name of the built-in model.
const ENGLISH: &str = "english";

/// How a classifier is trained.
#[derive(clap::Args)]
#[group(id = "learning")]
#[command(next_help_heading = "Training")]
struct LearningArgs {
    /// What the classifier sees: the paper's baseline, one of its windows, or the best set
    #[arg(
        long,
        value_name = "SET",
        default_value_t,
        value_parser = PossibleValuesParser::new(Features::ALL.map(Features::name))
            .try_map(|name| name.parse::<Features>())
    )]
    features: Features,
    /// The language's words, one a line, to tell misspellings from wrong words
    #[arg(long, value_name = "FILE")]
    word_list: Option<PathBuf>,
    /// Decides the folds and the order of the edits
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl LearningArgs {
    fn options(&self) -> anyhow::Result<TrainingOptions> {
        let mut options = TrainingOptions::default();
        (options.features, options.seed) = (self.features, self.seed);
        if let Some(path) = &self.word_list {
            anyhow::ensure!(self.features == Features::Full, "--word-list needs --features full");
            let mut lines = io::open(path)?;
            while let Some(line) = lines.next_line()? {
                options.word_list.extend(line.text().split_whitespace().map(String::from));
            }
            anyhow::ensure!(!options.word_list.is_empty(), "{} holds no words", path.display());
        }
        Ok(options)
    }
}

/// The folder that `--model` names, unless it asks for the built-in model.
fn folder(name: Option<&Path>) -> Option<&Path> {
    name.filter(|name| name.as_os_str() != ENGLISH)
}

/// The built-in model, or that of a folder.
pub fn open(name: Option<&Path>) -> anyhow::Result<TypeModel> {
    match folder(name) {
        Some(folder) => Ok(TypeModel::open(folder)?),
        #[cfg(feature = "research-types")]
        None => Ok(TypeModel::research_english()?),
        #[cfg(not(feature = "research-types"))]
        None => anyhow::bail!(
            "this build of ged has no built-in model of types; give --model DIR, \
             or build it with `--features research-types`"
        ),
    }
}

/// Warns if `name` is the built-in model, and the text is not English.
pub fn note_foreign<'a>(name: Option<&Path>, sentences: impl IntoIterator<Item = &'a [String]>) {
    if folder(name).is_none() {
        english::note_foreign(sentences, "the built-in types are for English; see --model");
    }
}

/// The model for a corpus, and the parses that it can use: none if it learned without them.
fn open_for(
    corpus: &Corpus,
    name: Option<&Path>,
    parses: &parses::Args,
) -> anyhow::Result<(TypeModel, Option<parses::Parses>)> {
    let model = open(name)?;
    note_foreign(name, corpus.entries().iter().map(Entry::tokens));
    let parses = (model.depth() > Depth::Forms).then(|| parses.load_for(corpus)).transpose()?;
    Ok((model, parses))
}

/// Tells of the edits for which a parse was wanted in vain.
fn note_from_forms(count: usize, total: usize) {
    if count > 0 {
        io::note(format_args!(
            "note: {count} of the {total} edits were typed without a parse: \
             they have none, or its tags are unlike those of training"
        ));
    }
}

/// Fails before a long parse, if the corpus has no types to learn or score.
fn check_typed(corpus: &Corpus) -> anyhow::Result<()> {
    let first = corpus.entries().first().and_then(Entry::file).unwrap_or("the input");
    let sentences = sentences(corpus)?;
    TypeModel::check_typed(sentences.iter().copied())
        .with_context(|| format!("cannot use {first}"))?;

    // A few are no sign of unfinished work: `M`, `R` and `U` are also among Cambridge's codes.
    let (mut typed, mut untyped) = (0, 0);
    for sentence in sentences {
        match TypeModel::check_typed([sentence]) {
            Err(Error::Untyped(_)) => untyped += 1,
            checked => typed += usize::from(checked.is_ok()),
        }
    }
    if 10 * untyped > typed {
        io::note(format_args!(
            "note: {untyped} of the {} corrected sentences have only placeholders for types, such \
             as NA or R, and those count as types; leave out the sentences that are not yet typed",
            typed + untyped
        ));
    }
    Ok(())
}

/// Drops from training what would give `held_out` away.
fn remove_overlap(train: &mut Corpus, held_out: &Corpus) -> anyhow::Result<()> {
    let removed =
        if held_out.is_empty() { 0 } else { corpus_audit::remove_overlap(train, held_out).len() };
    anyhow::ensure!(
        !train.is_empty(),
        "the held-out files have every sentence or writer of training"
    );
    if removed > 0 {
        io::note(format_args!("note: dropped {removed} training sentences for overlap"));
    }
    Ok(())
}

fn note_unanalyzed(analysis: &Analysis<'_>, parses: &parses::Parses) {
    let (count, total) = (analysis.unanalyzed_count(), analysis.sentence_count());
    if parses.parser().is_some() && count > 0 {
        io::note(format_args!(
            "note: {count} of {total} sentences, written or corrected, have no tree"
        ));
    }
}
