use std::path::PathBuf;

/// Why a parser could not be loaded, run or trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The encoder could not be loaded or run.
    #[error(transparent)]
    Encoder(#[from] bart_features::Error),
    /// The weights do not fit the manifest.
    #[error(transparent)]
    Weights(#[from] model_runtime::Error),
    /// A model folder could not be read or written.
    #[error(transparent)]
    Store(#[from] model_store::Error),
    /// A parse could not be scored.
    #[error(transparent)]
    Syntax(#[from] ud_syntax::Error),
    /// A list in the model's manifest is empty.
    #[error("the parser's manifest lists no {0}")]
    EmptyList(&'static str),
    /// The states are not those that the parser reads, or are of other sentences.
    #[error(
        "expected the states of {layers} layers, each with {width} values for every word of the sentences"
    )]
    WrongStates {
        /// How many layers the parser reads.
        layers: usize,
        /// The length of a word's vector.
        width: usize,
    },
    /// There is nothing to train on, or nothing to choose an epoch by.
    #[error("there are no {0} sentences")]
    NoSentences(&'static str),
    /// A training option is out of range.
    #[error("expected {0}")]
    BadOption(&'static str),
    /// The loss stopped being a number.
    #[error("training diverged in epoch {0}; try a lower learning rate")]
    Diverged(usize),
    /// The checkpoint was made with other data or options.
    #[error("{} is the checkpoint of a run with other data or options; remove it to start afresh", .0.display())]
    OtherRun(PathBuf),
}
