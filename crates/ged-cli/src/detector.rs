//! Choosing, training and scoring detectors.

pub mod eval;
pub mod train;

use std::path::PathBuf;

use ged_detector::{Detector, DetectorModel, EncoderSource, LoadOptions};

use crate::runtime;

/// Which detector to run, and where.
#[derive(clap::Args)]
pub struct ModelArgs {
    /// A built-in model's name, or a model folder
    #[arg(long, value_name = "NAME|DIR")]
    model: PathBuf,
    /// A folder that holds the model's encoder, in place of the hub
    #[arg(long, value_name = "DIR")]
    encoder: Option<PathBuf>,
    #[command(flatten)]
    runtime: runtime::Args,
}

impl ModelArgs {
    pub fn load(&self) -> anyhow::Result<Detector> {
        let model = DetectorModel::open(&self.model)?;
        let mut options = LoadOptions::default();
        options.runtime = self.runtime.start()?;
        options.encoder = self.encoder.clone().map(EncoderSource::Folder);
        options.progress = runtime::progress();
        Ok(Detector::load(&model, &options)?)
    }
}
