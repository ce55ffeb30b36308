//! Choosing, training and scoring detectors.

pub mod eval;
pub mod train;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ged_detector::{
    CheckOptions, Detector, DetectorModel, EncoderSource, LoadOptions, ParseSource, Sensitivity,
};
use ud_parser::ParserModel;
use ud_syntax::StoredParses;

use crate::parses::ParseArgs;
use crate::{io, runtime};

/// Which detector to run, where, and what it flags.
#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// A built-in model's name, or a model folder
    #[arg(long, value_name = "NAME|DIR")]
    #[cfg_attr(feature = "research-models", arg(default_value = "english"))]
    model: PathBuf,
    /// How readily to flag
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t = Level::Balanced)]
    sensitivity: Level,
    /// Words never to flag, separated by commas
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    ignore_words: Vec<String>,
    /// Error types never to flag, such as M:PUNCT or VERB, separated by commas
    #[arg(long, value_name = "TYPES", value_delimiter = ',')]
    ignore_types: Vec<String>,
    /// A folder that holds the model's encoder, in place of the hub
    #[arg(long, value_name = "DIR")]
    encoder: Option<PathBuf>,
    #[command(flatten)]
    parses: ParseArgs,
    #[command(flatten)]
    runtime: runtime::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    /// Few false alarms, and more errors missed
    Precise,
    /// The best F0.5 on development data
    Balanced,
    /// The best F1: more errors found, and more false alarms
    Thorough,
}

impl ModelArgs {
    pub fn load(&self) -> anyhow::Result<Detector> {
        let model = open(&self.model)?;
        let mut options = LoadOptions::default();
        options.runtime = self.runtime.start()?;
        options.encoder = self.encoder.clone().map(EncoderSource::Folder);
        options.parses = self.parses.source()?;
        options.progress = runtime::progress();
        Ok(Detector::load(&model, &options)?)
    }

    pub fn check_options(&self) -> CheckOptions {
        let sensitivity = match self.sensitivity {
            Level::Precise => Sensitivity::Precise,
            Level::Balanced => Sensitivity::Balanced,
            Level::Thorough => Sensitivity::Thorough,
        };
        CheckOptions::default()
            .sensitivity(sensitivity)
            .ignore_words(&self.ignore_words)
            .ignore_types(self.ignore_types.iter().filter(|name| !name.is_empty()))
    }
}

impl ParseArgs {
    fn source(&self) -> anyhow::Result<ParseSource> {
        Ok(match (&self.parser, &self.parses[..]) {
            (Some(folder), _) => ParseSource::Model(Box::new(ParserModel::open(folder)?)),
            (None, []) => ParseSource::BuiltIn,
            (None, files) => ParseSource::Other(Arc::new(StoredParses::from_paths(files)?)),
        })
    }
}

/// A built-in model, or else a folder. `./english` is a folder.
pub fn open(model: &Path) -> anyhow::Result<DetectorModel> {
    #[cfg(feature = "research-models")]
    {
        use ged_detector::ResearchModel;

        if let Some(built_in) = model.to_str().and_then(ResearchModel::named) {
            return Ok(DetectorModel::research(built_in)?);
        }
        let names: Vec<_> = ResearchModel::ALL.iter().map(|built_in| built_in.name()).collect();
        anyhow::ensure!(
            model.exists(),
            "{} is not a model folder, nor one of {}",
            model.display(),
            names.join(", ")
        );
    }
    Ok(DetectorModel::open(model)?)
}

/// Says how many sentences a model with syntax features had no tree for.
pub fn note_unknown_syntax(sentences: usize) {
    if sentences > 0 {
        io::note(format_args!(
            "note: {sentences} of the sentences had no tree, so their syntax features were unknown"
        ));
    }
}
