use std::path::PathBuf;

use learner_text::TaggedText;
use model_store::Model;

use crate::model::{Manifest, MethodManifest};
use crate::{
    AnnotatorModel, Error, Evaluation, LlmOptions, Progress, Provenance, Runtime, TaggerOptions,
    TrainingData, llm, tagger,
};

/// How to [`train`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TrainingOptions {
    /// What is trained.
    pub method: Method,
    /// Passes over the data. Each method has its default.
    pub epochs: Option<usize>,
    /// The highest learning rate. Each method has its default.
    pub learning_rate: Option<f64>,
    /// Decides everything that is random.
    pub seed: u64,
    /// A file that is saved each minute, and from which a killed run goes on. Delete it once the
    /// model is saved.
    pub checkpoint: Option<PathBuf>,
    /// What the model's manifest says of its data and terms.
    pub provenance: Provenance,
    /// The device and precision.
    pub runtime: Runtime,
    /// Hears about downloads and training.
    pub progress: Progress,
}

/// A kind of annotator.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Method {
    /// Span tags from an encoder with adapters.
    Tagger(Box<TaggerOptions>),
    /// A language model with adapters, which writes each turn again with tags.
    Llm(Box<LlmOptions>),
}

impl Default for Method {
    fn default() -> Self {
        Self::Tagger(Box::default())
    }
}

/// What [`train`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The model.
    pub model: AnnotatorModel,
    /// Its score on the development turns, which flatters it, since they made its last choices.
    pub dev: Evaluation,
}

/// What either method gives.
pub(crate) struct Fitted {
    pub manifest: MethodManifest,
    /// A safetensors file.
    pub weights: Vec<u8>,
    pub provenance: Provenance,
    /// The finished model's tags on each development turn.
    pub dev: Vec<TaggedText>,
}

/// Trains an annotator.
pub fn train(data: &TrainingData, options: &TrainingOptions) -> Result<Trained, Error> {
    if options.epochs == Some(0) {
        return Err(Error::Options("there must be at least one epoch"));
    }
    let Fitted { manifest: method, weights, provenance, dev } = match &options.method {
        Method::Tagger(settings) => tagger::fit(data, options, settings)?,
        Method::Llm(settings) => llm::fit(data, options, settings)?,
    };
    let (tag_set, granularity) = (data.tag_set().clone(), data.granularity());
    let dev = Evaluation::of(data.dev(), &dev, &tag_set, granularity);
    let manifest = Manifest { provenance, granularity, method, tag_set };
    Ok(Trained { model: AnnotatorModel(Model::new(manifest, weights)), dev })
}
