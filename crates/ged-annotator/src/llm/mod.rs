//! The method of Gajo et al. (2025): a tuned language model writes each turn again, with tags.

mod answer;
mod decoder;
mod drafting;
mod examples;
mod grammar;
mod options;
mod original;
mod parts;
mod prompt;
mod training;

use llama_lm::{LanguageModel, ModelIdentity};
use model_runtime::Progress;
use serde::{Deserialize, Serialize};

pub use self::answer::Faults;
use self::drafting::Asking;
pub use self::options::{Decoding, ExampleDraw, LlmOptions, Prompting};
pub use self::training::fit;
use crate::worker::{Annotate, Drafts};
use crate::{AnnotatorModel, Error, LoadOptions, Turn};

/// All of a tuned language model but its adapters.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LlmManifest {
    pub model: ModelIdentity,
    prompting: Prompting,
    describe_tags: bool,
    /// Training turns with their tags inline.
    examples: Vec<String>,
    epochs: Vec<EpochRecord>,
    /// Counted from 1.
    kept_epoch: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct EpochRecord {
    loss: f32,
    dev_f1: f32,
}

pub struct Llm {
    model: LanguageModel,
    asking: Asking,
    decoding: Decoding,
    threshold: Option<f32>,
}

impl Llm {
    pub fn load(
        manifest: &LlmManifest,
        model: &AnnotatorModel,
        options: &LoadOptions,
    ) -> Result<Self, Error> {
        let examples = manifest.examples.iter().map(|inline| inline.parse());
        let asking = Asking {
            prompting: manifest.prompting,
            describe_tags: manifest.describe_tags,
            examples: examples
                .collect::<Result<_, _>>()
                .map_err(|_| Error::Manifest("an example's tags are malformed"))?,
            tags: model.granularity().of(model.tag_set()),
        };
        let source = options.language_model.clone().unwrap_or_else(|| manifest.model.source());
        let loading = llama_lm::LoadOptions {
            runtime: options.runtime,
            adapters: Some(&model.0.weights),
            expected: Some(&manifest.model),
            progress: options.progress.clone(),
        };
        let model = LanguageModel::load(&source, &loading)?;
        Ok(Self { model, asking, decoding: options.decoding, threshold: options.threshold })
    }
}

impl Annotate for Llm {
    fn annotate(&self, turns: &[Turn]) -> Result<Drafts, Error> {
        let mut drafts =
            self.asking.drafts(&self.model, turns, self.decoding, &Progress::default())?;
        for tagged in &mut drafts.tagged {
            *tagged = tagged.filter_map(|tag| (tag.confidence >= self.threshold).then_some(tag))?;
        }
        Ok(drafts)
    }
}
