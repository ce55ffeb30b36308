use std::io;

use text_input::Location;

/// Why an annotator could not be opened, trained or run.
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
    /// A head could not be loaded or run.
    #[error(transparent)]
    Head(#[from] ged_heads::Error),
    /// The encoder's adapters could not be trained, from the detector given or at all.
    #[error(transparent)]
    Adapters(#[from] ged_detector::Error),
    /// The language model could not be fetched, loaded, tuned or run, or is not the one tuned.
    #[error(transparent)]
    LanguageModel(#[from] llama_lm::Error),
    /// Tags could not be read, or put on a text.
    #[error(transparent)]
    Tags(#[from] learner_text::TagError),
    /// A development set could not be held out.
    #[error(transparent)]
    Split(#[from] corpus_audit::Error),
    /// A turn to learn from, or to score on, has a tag that is marked as a model's.
    #[error("{0}: expected only a person's tags, found one marked by=\"model\"")]
    Draft(Location),
    /// There is nothing to learn from, or to make choices on.
    #[error("the {0} data has no tags")]
    NoTags(&'static str),
    /// The training options or data cannot be used.
    #[error("cannot train: {0}")]
    Options(&'static str),
    /// The manifest's parts do not fit one another.
    #[error("the model's manifest is damaged: {0}")]
    Manifest(&'static str),
    /// One turn could not be used.
    #[error("{location}")]
    Turn {
        /// Where it starts.
        location: Location,
        /// What is wrong with it.
        source: Box<Error>,
    },
    /// The operating system would not start a thread.
    #[error("cannot start a thread")]
    Thread(#[source] io::Error),
    /// The model failed while it ran, for want of memory perhaps. Later calls may succeed.
    #[error("the model failed: {0}")]
    Inference(String),
}
