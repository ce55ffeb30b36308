use std::io;
use std::sync::Arc;

use m2_labels::Location;

/// Why a detector could not be opened, trained or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model folder could not be read or written.
    #[error(transparent)]
    Store(#[from] model_store::Error),
    /// The encoder could not be fetched or loaded, or is not the model's.
    #[error(transparent)]
    Encoder(#[from] bart_features::Error),
    /// The device is absent, or the model's weights do not fit its manifest.
    #[error(transparent)]
    Runtime(#[from] model_runtime::Error),
    /// A head could not be loaded or trained.
    #[error(transparent)]
    Head(#[from] ged_heads::Error),
    /// The manifest's parts do not fit one another.
    #[error("the model's manifest is damaged: {0}")]
    Manifest(&'static str),
    /// A corpus could not be read or labelled.
    #[error(transparent)]
    Corpus(#[from] learner_text::CorpusError),
    /// A development set could not be held out.
    #[error(transparent)]
    Split(#[from] corpus_audit::Error),
    /// Scores could not be computed.
    #[error(transparent)]
    Metrics(#[from] ged_metrics::Error),
    /// There is nothing to learn from, or to choose a threshold on.
    #[error("the {0} data marks no errors")]
    NoErrors(&'static str),
    /// A sentence of a corpus could not be used.
    #[error("{location}")]
    Sentence {
        /// Where it was read.
        location: Location,
        /// What is wrong with it.
        source: Box<Error>,
    },
    /// The operating system would not start a thread.
    #[error("cannot start a thread")]
    Thread(#[source] io::Error),
    /// The model failed while it ran, for want of memory perhaps. Later calls may succeed.
    #[error("the model failed: {0}")]
    Inference(Arc<str>),
}

impl Error {
    /// Names the sentence that an error is about, if it was read from a file.
    pub(crate) fn at(self, location: Option<&Location>) -> Self {
        match location {
            Some(location) => Self::Sentence { location: location.clone(), source: Box::new(self) },
            None => self,
        }
    }
}
