//! Training, scoring and running annotators.

pub mod annotate;
mod destinations;
pub mod eval;
mod files;
mod llm;
mod review;
pub mod train;

use std::path::PathBuf;

use ged_annotator::{Annotator, AnnotatorModel, EncoderSource, LoadOptions};

use crate::runtime;

/// Which annotator to run, and where.
#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
struct ModelArgs {
    /// A folder that `ged train annotator` wrote
    #[arg(long, value_name = "DIR")]
    model: PathBuf,
    /// The confidence that a tag needs [default: for a tagger, the best for F1 on development data]
    #[arg(long, value_name = "0.05..1", value_parser = parse_threshold)]
    threshold: Option<f32>,
    /// A folder that holds a tagger's encoder, in place of the hub
    #[arg(long, value_name = "DIR")]
    encoder: Option<PathBuf>,
    #[command(flatten)]
    llm: llm::DecodingArgs,
    #[command(flatten)]
    runtime: runtime::Args,
}

impl ModelArgs {
    fn load(&self) -> anyhow::Result<Annotator> {
        let model = AnnotatorModel::open(&self.model)?;
        let mut options = LoadOptions::default();
        options.runtime = self.runtime.start()?;
        options.encoder = self.encoder.clone().map(EncoderSource::Folder);
        options.threshold = self.threshold;
        self.llm.apply(&mut options);
        options.progress = runtime::progress();
        Ok(Annotator::load(&model, &options)?)
    }
}

fn parse_threshold(text: &str) -> Result<f32, &'static str> {
    let threshold = text.parse().ok().filter(|number| (0.05..=1.0).contains(number));
    threshold.ok_or("expected a number from 0.05 to 1")
}
