use std::path::PathBuf;

use ged_detector::{
    DetectorModel, EncoderSource, Provenance, Thresholds, TrainingData, TrainingOptions,
};

use crate::{corpus, io, runtime};

/// Train a detector of wrong words and gaps
#[derive(clap::Args)]
pub struct Args {
    /// Annotated files to learn from
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The model folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A file that chooses the epoch and the thresholds; may be repeated [default: a tenth of the
    /// training data]
    #[arg(long, value_name = "FILE")]
    dev: Vec<PathBuf>,
    #[command(flatten)]
    input: corpus::Args,
    /// bart-base, roberta-base, roberta-large, xlm-roberta-base, or a folder
    #[arg(long, value_name = "NAME|DIR", default_value = "bart-base")]
    encoder: PathBuf,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// Decides the hold-out, the initial weights and the order of the data
    #[arg(long, value_name = "N", default_value_t = 13)]
    seed: u64,
    /// The terms of use that the data passes on, for the model's manifest
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    terms: String,
    #[command(flatten)]
    runtime: runtime::Args,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    DetectorModel::check_writable(&args.out)?;
    let mut options = TrainingOptions::default();
    options.provenance = Provenance::from_paths(args.files.iter().chain(&args.dev), args.terms)?;
    options.encoder = EncoderSource::named(&args.encoder);
    options.annotator = args.input.annotator();
    options.epochs = args.epochs.into();
    options.seed = args.seed;
    options.runtime = args.runtime.start()?;
    options.progress = runtime::progress();

    let corpus = args.input.read(&args.files)?;
    let data = match &args.dev[..] {
        [] => TrainingData::hold_out(corpus, args.seed)?,
        dev => TrainingData::new(corpus, args.input.read(dev)?),
    };
    args.input.note_unannotated(data.train())?;
    args.input.note_unannotated(data.dev())?;
    let (train, dev, removed) = (data.train().len(), data.dev().len(), data.removed());
    io::note(format_args!(
        "{train} training and {dev} development sentences; {removed} dropped for overlap"
    ));

    let model = ged_detector::train(&data, &options)?;
    model.save(&args.out)?;
    let Thresholds { word, gap } = model.thresholds();
    if model.has_gap_head() {
        io::note(format_args!("thresholds: {word} for words, {gap} for gaps"));
    } else {
        io::note(format_args!(
            "threshold: {word}; no gap head, since the data does not mark gaps apart from words"
        ));
    }
    io::note(format_args!("wrote {}", args.out.display()));
    Ok(())
}
