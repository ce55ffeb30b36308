use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::worker::Worker;
use crate::{
    CheckedSentence, DetectorModel, EncoderSource, Error, Progress, Report, Runtime, Thresholds,
    TokenizedSentence,
};

/// How to load a [`Detector`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The device and precision.
    pub runtime: Runtime,
    /// Another place to find the model's encoder, such as a folder on a machine with no network.
    pub encoder: Option<EncoderSource>,
    /// Hears about downloads.
    pub progress: Progress,
}

/// Flags wrong words and gaps.
///
/// It is a handle to one thread that owns the model. Clone it or share it between threads: calls
/// that arrive together are batched together. The thread ends with the last handle.
#[derive(Clone)]
pub struct Detector {
    pub(crate) worker: Arc<Worker>,
    pub(crate) thresholds: Thresholds,
}

impl Detector {
    /// Loads the model in a folder. Its encoder is downloaded the first time.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(&DetectorModel::open(folder)?, &LoadOptions::default())
    }

    /// Loads a model, with a choice of device, precision and encoder folder.
    pub fn load(model: &DetectorModel, options: &LoadOptions) -> Result<Self, Error> {
        Ok(Self {
            worker: Arc::new(Worker::start(model, options)?),
            thresholds: model.thresholds(),
        })
    }

    /// Checks raw text. Offsets point into `text`.
    pub fn check(&self, text: &str) -> Result<Report, Error> {
        self.check_sentences(learner_text::split(text))
    }

    /// Checks sentences that are already cut, as by [`TokenizedSentence::from_tokens`].
    pub fn check_sentences(
        &self,
        sentences: impl IntoIterator<Item = TokenizedSentence>,
    ) -> Result<Report, Error> {
        let queue = &self.worker.queue;
        let sentences: Vec<_> = sentences.into_iter().collect();
        let pieces =
            sentences.iter().map(|sentence| queue.cut(sentence)).collect::<Result<Vec<_>, _>>()?;
        let pending = queue.submit(pieces);
        let checked = sentences.into_iter().zip(pending).map(|(sentence, pending)| {
            Ok(CheckedSentence::new(sentence, pending.wait()?, self.thresholds))
        });
        checked.collect::<Result<_, Error>>().map(Report::new)
    }
}

impl fmt::Debug for Detector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detector").field("thresholds", &self.thresholds).finish_non_exhaustive()
    }
}
