use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::flagger::Flagger;
use crate::manifest::Manifest;
use crate::worker::Worker;
use crate::{
    CheckOptions, DetectorModel, EncoderSource, Error, FeatureSet, Language, ParseSource, Progress,
    Report, Runtime, TokenizedSentence,
};

/// How to load a [`Detector`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The device and precision.
    pub runtime: Runtime,
    /// Another place to find the model's encoder, such as a folder on a machine with no network.
    pub encoder: Option<EncoderSource>,
    /// Where to look up the model's syntax features by name. Add your own to the built-in ones.
    pub features: FeatureSet,
    /// Where trees come from, if the model has syntax features.
    pub parses: ParseSource,
    /// Hears about downloads.
    pub progress: Progress,
}

impl Default for LoadOptions {
    fn default() -> Self {
        let (runtime, encoder, parses, progress) = Default::default();
        Self { runtime, encoder, features: FeatureSet::builtin(), parses, progress }
    }
}

/// Flags wrong words and gaps.
///
/// It is a handle to one thread that owns the model. Clone it or share it between threads: calls
/// that arrive together are batched together. The thread ends with the last handle.
#[derive(Clone)]
pub struct Detector {
    pub(crate) worker: Arc<Worker>,
    pub(crate) manifest: Arc<Manifest>,
}

impl Detector {
    /// Loads the model in a folder. Its encoder is downloaded the first time.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(&DetectorModel::open(folder)?, &LoadOptions::default())
    }

    /// Loads a model, with a choice of device, precision and encoder folder.
    pub fn load(model: &DetectorModel, options: &LoadOptions) -> Result<Self, Error> {
        model.0.manifest.check()?;
        let worker = Arc::new(Worker::start(model, options)?);
        Ok(Self { worker, manifest: Arc::new(model.0.manifest.clone()) })
    }

    /// Checks raw text. Offsets point into `text`.
    pub fn check(&self, text: &str) -> Result<Report, Error> {
        self.check_with(text, &CheckOptions::default())
    }

    /// Checks raw text, with a choice of sensitivity and of what to ignore.
    pub fn check_with(&self, text: &str, options: &CheckOptions) -> Result<Report, Error> {
        self.check_sentences(learner_text::split(text), options)
    }

    /// Checks sentences that are already cut, as by [`TokenizedSentence::from_tokens`] or
    /// [`split_markdown`](crate::split_markdown).
    pub fn check_sentences(
        &self,
        sentences: impl IntoIterator<Item = TokenizedSentence>,
        options: &CheckOptions,
    ) -> Result<Report, Error> {
        let (flagger, queue) = (Flagger::new(&self.manifest, options)?, &self.worker.queue);
        let inputs = sentences.into_iter().map(|sentence| {
            let bytes = sentence.span().bytes();
            queue.prepare(sentence).map_err(|error| Error::Text { bytes, source: Box::new(error) })
        });
        let pending = queue.submit(inputs.collect::<Result<Vec<_>, _>>()?);
        let checked = pending.into_iter().map(|pending| Ok(flagger.flag(pending.wait()?)));
        Ok(Report::new(checked.collect::<Result<_, Error>>()?, self.language()))
    }

    /// The language that it was trained on, where its training data showed that.
    pub fn language(&self) -> Option<&Language> {
        self.manifest.language.as_ref()
    }
}

impl fmt::Debug for Detector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detector").field("scorer", &self.manifest.scorer).finish_non_exhaustive()
    }
}
