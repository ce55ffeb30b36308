use model_runtime::{Progress, Runtime, Weights, values};
use tch::Kind;

use crate::cache::Cache;
use crate::checkpoint::Checkpoint;
use crate::config::Config;
use crate::network::Network;
use crate::projections::{Inference, Purpose};
use crate::{Error, ModelIdentity, ModelSource, Tokenizer};

/// How to load a [`LanguageModel`].
#[derive(Clone, Debug, Default)]
pub struct LoadOptions<'a> {
    /// The device and the precision.
    pub runtime: Runtime,
    /// Adapters to merge in, as [`Tuned`](crate::Tuned) holds them.
    pub adapters: Option<&'a [u8]>,
    /// The model that they were tuned on. Any other is refused.
    pub expected: Option<&'a ModelIdentity>,
    /// Hears about downloads.
    pub progress: Progress,
}

/// A language model with its tokenizer.
pub struct LanguageModel {
    pub(crate) network: Network,
    pub(crate) config: Config,
    tokenizer: Tokenizer,
    identity: ModelIdentity,
}

impl LanguageModel {
    /// Loads a model for generation, after downloading any files that the cache lacks.
    pub fn load(source: &ModelSource, options: &LoadOptions<'_>) -> Result<Self, Error> {
        let runtime = options.runtime;
        let read = |bytes| Weights::from_bytes(bytes, "the file of adapters", runtime);
        let adapters = options.adapters.map(read).transpose()?;
        Self::load_for(&mut Inference { adapters, runtime }, source, options)
    }

    pub(crate) fn load_for(
        purpose: &mut dyn Purpose,
        source: &ModelSource,
        options: &LoadOptions<'_>,
    ) -> Result<Self, Error> {
        let files = source.files(&options.progress)?;
        let config = Config::read(&files.folder)?;
        let checkpoint = Checkpoint::open(&files.folder, &config, options.runtime)?;
        // The weights come first: they prove the sizes by which the tokenizer allocates.
        let network = checkpoint.network(purpose)?;
        let tokenizer = Tokenizer::read(&files.folder, &config)?;
        let fingerprint = checkpoint.fingerprint(tokenizer.hash())?;
        let identity = ModelIdentity { base: files.base, revision: files.revision, fingerprint };
        match options.expected {
            Some(expected) if expected.fingerprint != identity.fingerprint => {
                Err(Error::WrongModel { expected: expected.clone().into(), found: identity.into() })
            }
            _ => Ok(Self { network, config, tokenizer, identity }),
        }
    }

    /// The tokenizer and the chat template.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.tokenizer
    }

    /// Which model this is, before any adapters.
    pub fn identity(&self) -> &ModelIdentity {
        &self.identity
    }

    /// The most tokens that a prompt and its answer may have together.
    pub fn max_tokens(&self) -> usize {
        self.config.positions as usize
    }

    /// After each token of a text, the logit of every token to follow it.
    pub fn logits(&self, tokens: &[u32]) -> Result<Vec<Vec<f32>>, Error> {
        self.check_text(tokens)?;
        let _no_grad = tch::no_grad_guard();
        let mut cache = Cache::new(&self.network, tokens.len());
        let states = Cache::extend(&self.network, &mut [(&mut cache, tokens)]);
        let logits = self.network.output.forward(&states).to_kind(Kind::Float);
        Ok(logits.unbind(0).iter().map(values).collect())
    }

    pub(crate) fn check_text(&self, tokens: &[u32]) -> Result<(), Error> {
        if !(1..=self.max_tokens()).contains(&tokens.len()) {
            return Err(Error::Length { found: tokens.len(), limit: self.max_tokens() });
        }
        self.check_tokens(tokens)
    }

    pub(crate) fn check_tokens(&self, tokens: &[u32]) -> Result<(), Error> {
        let vocabulary = self.config.vocabulary;
        match tokens.iter().find(|&&token| token >= vocabulary) {
            Some(&token) => Err(Error::UnknownToken { token, vocabulary: vocabulary as usize }),
            None => Ok(()),
        }
    }
}

/// How many tokens all the texts start with, short of the last token of any.
pub(crate) fn shared_length(texts: &[&[u32]]) -> usize {
    let shared = |text: &&[u32]| {
        let matching = text.iter().zip(texts[0]).take_while(|(left, right)| left == right);
        matching.count().min(text.len().saturating_sub(1))
    };
    if texts.len() < 2 { 0 } else { texts.iter().map(shared).min().unwrap_or(0) }
}
