use std::io::Write;
use std::path::PathBuf;

use error_types::{Analysis, Evaluation, Layout, TypeModel};
use learner_text::Corpus;

use super::{LearningArgs, report, sentences};
use crate::output::Output;
use crate::{corpus, io, parses};

/// Score a classifier of error types against typed edits
///
/// It scores a trained model, or trains on other files (--train), or cross-validates (--folds).
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("trains").args(["train", "folds"]).conflicts_with("model"),
    mut_group("learning", |group| group.requires("trains"))
)]
pub struct Args {
    /// Files with typed edits, scored together; `-` or none reads standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input: corpus::FormatArgs,
    /// The built-in model's name, or a model folder [default: english]
    #[arg(long, value_name = "NAME|DIR")]
    model: Option<PathBuf>,
    /// Train on this file, less its overlap with those that are scored; may be repeated
    #[arg(long, value_name = "FILE")]
    train: Vec<PathBuf>,
    /// Cross-validate in K folds, which share no writer and no sentence
    #[arg(long, value_name = "K")]
    folds: Option<usize>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Write the confusion matrix: a heat map for a name in .svg, else CSV; may be repeated
    #[arg(long, value_name = "FILE")]
    confusion: Vec<PathBuf>,
    #[command(flatten)]
    learning: LearningArgs,
    #[command(flatten)]
    parses: parses::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Tables, in percent
    Text,
    /// One object, in fractions
    Json,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let inputs = || args.files.iter().chain(&args.train).chain(&args.learning.word_list);
    let matrices = args.confusion.iter().map(|path| Output::create(Some(path), inputs()));
    let matrices = matrices.collect::<anyhow::Result<Vec<_>>>()?;
    let corpus = args.input.read(&args.files)?;
    super::check_typed(&corpus)?;
    let evaluation = match args.folds {
        Some(count) => args.cross_validate(&corpus, count)?,
        None if args.train.is_empty() => args.score_model(&corpus)?,
        None => args.train_and_score(&corpus)?,
    };

    let layout = Layout::square("Error types", "gold", "predicted");
    for (path, mut output) in args.confusion.iter().zip(matrices) {
        let mut bytes = Vec::new();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
            bytes = evaluation.confusion().heat_map(&layout).into_bytes();
        } else {
            evaluation.confusion().write_csv(&mut bytes, &layout)?;
        }
        output.write(&bytes)?;
        output.finish()?;
    }
    let mut out = io::stdout();
    match args.format {
        Format::Text => report::write_tables(&mut out, &evaluation)?,
        Format::Json => io::write_json_line(&mut out, &report::to_json(&evaluation))?,
    }
    Ok(out.flush()?)
}

impl Args {
    fn cross_validate(&self, corpus: &Corpus, count: usize) -> anyhow::Result<Evaluation> {
        let options = self.learning.options()?;
        let folds = corpus_audit::folds(corpus, count, options.seed)?;
        let parses = self.parses.load_for(corpus)?;
        let analysis = Analysis::new(sentences(corpus)?, parses.parser())?;
        super::note_unanalyzed(&analysis, &parses);
        Ok(TypeModel::cross_validate(analysis.edits(), &folds, &options)?)
    }

    fn score_model(&self, corpus: &Corpus) -> anyhow::Result<Evaluation> {
        let (model, parses) = super::open_for(corpus, self.model.as_deref(), &self.parses)?;
        score(&model, corpus, parses.as_ref())
    }

    fn train_and_score(&self, corpus: &Corpus) -> anyhow::Result<Evaluation> {
        let (options, mut train) = (self.learning.options()?, self.input.read(&self.train)?);
        super::check_typed(&train)?;
        super::remove_overlap(&mut train, corpus)?;
        let parses = self.parses.load_for(corpus)?;
        let analysis = Analysis::new(sentences(&train)?, parses.parser())?;
        super::note_unanalyzed(&analysis, &parses);
        score(&TypeModel::train(analysis.edits(), &options)?, corpus, Some(&parses))
    }
}

fn score(
    model: &TypeModel,
    corpus: &Corpus,
    parses: Option<&parses::Parses>,
) -> anyhow::Result<Evaluation> {
    let parser = parses.and_then(parses::Parses::parser);
    let evaluation = model.evaluate(Analysis::new(sentences(corpus)?, parser)?.edits())?;
    if parser.is_some() {
        super::note_from_forms(evaluation.from_forms_count(), evaluation.edit_count());
    }
    let (known, mut gold) = (model.types(), evaluation.confusion().row_totals());
    gold.retain(|name, _| !known.contains(name));
    if let Some((commonest, _)) = gold.iter().max_by_key(|&(_, count)| count) {
        let count: u64 = gold.values().sum();
        io::note(format_args!(
            "note: {count} of the edits have a type that the model never learned, such as {commonest}"
        ));
    }
    Ok(evaluation)
}
