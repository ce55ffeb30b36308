use std::io;
use std::path::PathBuf;

use crate::{EncoderIdentity, MAX_SENTENCE_BYTES, PinnedEncoder};

/// Why an encoder could not be loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A download or a weights file failed.
    #[error(transparent)]
    Runtime(#[from] model_runtime::Error),
    /// The name is neither a known encoder nor a folder.
    #[error("the encoder {} is not a folder, nor one of {}", .0.display(), PinnedEncoder::names())]
    NotFound(PathBuf),
    /// The encoder's `config.json` or `tokenizer.json` is damaged, or of a kind that we do not run.
    #[error("cannot use {}: {problem}", path.display())]
    Unsupported {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// A layer was asked for that the encoder does not have.
    #[error("the encoder has layers 1 to {depth}, and no layer {layer}")]
    NoSuchLayer {
        /// The layer asked for.
        layer: usize,
        /// How many there are.
        depth: usize,
    },
    /// The encoder is not the one that a model was trained on.
    #[error("the model was trained on the encoder {expected}, and cannot run on {found}")]
    WrongEncoder {
        /// The model's encoder.
        expected: Box<EncoderIdentity>,
        /// The one that was given.
        found: Box<EncoderIdentity>,
    },
    /// A sentence is longer than [`MAX_SENTENCE_BYTES`].
    #[error("the sentence has {0} bytes, and the limit is {MAX_SENTENCE_BYTES}")]
    SentenceTooLong(usize),
    /// The tokenizer failed on a word.
    #[error("cannot cut a word into pieces: {0}")]
    Tokenizer(String),
    /// The pieces come from the tokenizer of another encoder.
    #[error("the sentence was cut into pieces for another encoder")]
    ForeignPieces,
    /// There is not one row for each word, or the rows are of another width.
    #[error("expected word vectors of the shape {expected:?}, found {found:?}")]
    Shape {
        /// Words and width.
        expected: [usize; 2],
        /// What was given.
        found: [usize; 2],
    },
    /// The file of word vectors could not be written or mapped.
    #[error("cannot keep word vectors in a file")]
    StateFile(#[source] io::Error),
}
