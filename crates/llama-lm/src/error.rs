use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::ModelIdentity;

/// Why a language model could not be loaded, run or tuned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A download, a weights file or a training run failed.
    #[error(transparent)]
    Runtime(#[from] model_runtime::Error),
    /// The name is neither a folder nor a model on the hub.
    #[error(
        "the language model {} is not a folder, nor a model on the hub such as \
         HuggingFaceTB/SmolLM2-135M-Instruct (a gated or private one needs HF_TOKEN)",
        .0.display()
    )]
    NotFound(PathBuf),
    /// One of the model's files is damaged, or of a kind that we do not run.
    #[error("cannot use {}: {problem}", path.display())]
    Unsupported {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The model is not the one that the adapters were tuned on.
    #[error("the adapters were tuned on {expected}, and cannot run on {found}")]
    WrongModel {
        /// The adapters' model.
        expected: Box<ModelIdentity>,
        /// The one that was given.
        found: Box<ModelIdentity>,
    },
    /// The chat template refused the messages.
    #[error("the model's chat template failed: {0}")]
    Template(String),
    /// The tokenizer failed on a text.
    #[error("cannot cut a text into tokens: {0}")]
    Tokenizer(String),
    /// A text has no tokens, or more than the model has positions.
    #[error("a prompt has {found} tokens, and the model takes from 1 to {limit}")]
    Length {
        /// How many it has.
        found: usize,
        /// The model's limit.
        limit: usize,
    },
    /// A token is not one of the model's.
    #[error("the model has {vocabulary} tokens, and none with the number {token}")]
    UnknownToken {
        /// The token.
        token: u32,
        /// How many the model has.
        vocabulary: usize,
    },
    /// The options or the data of a tuning run make no sense.
    #[error("cannot tune the language model: {0}")]
    Options(&'static str),
}

impl Error {
    pub(crate) fn unsupported(path: &Path, problem: impl Display) -> Self {
        Self::Unsupported { path: path.to_owned(), problem: problem.to_string() }
    }
}
