//! What can go wrong with a model folder.

use std::io;
use std::path::{Path, PathBuf};

/// Why a model could not be opened or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing exists at this path.
    #[error("{}: no such model folder", .0.display())]
    NoFolder(PathBuf),
    /// The path names a file.
    #[error("{}: expected a model folder, found a file", .0.display())]
    NotAFolder(PathBuf),
    /// The folder exists, but holds no model.
    #[error("{} is not a model folder: it has no manifest.json", .0.display())]
    NoManifest(PathBuf),
    /// The manifest cannot be read as text.
    #[error(transparent)]
    Text(#[from] text_input::Error),
    /// The manifest is not JSON, or a field is missing or wrong.
    #[error("{} is not a valid model manifest", .path.display())]
    BadManifest {
        /// The manifest.
        path: PathBuf,
        /// What is wrong, with line and column.
        source: serde_json::Error,
    },
    /// The folder holds another kind of model.
    #[error("{}: expected a model of kind {expected:?}, found {found:?}", .path.display())]
    WrongKind {
        /// The manifest.
        path: PathBuf,
        /// The kind that it states.
        found: String,
        /// The kind that was asked for.
        expected: &'static str,
    },
    /// The model was saved in a newer or an older format.
    #[error(
        "{}: expected format version {expected}, found {found}; {}",
        .path.display(),
        if .found > .expected { "this model needs a newer release" } else { "train this model again" }
    )]
    WrongFormat {
        /// The manifest.
        path: PathBuf,
        /// The version that it states.
        found: u32,
        /// The version that this release reads.
        expected: u32,
    },
    /// The manifest's name for its weights is not a plain file name made from a hash.
    #[error("{}: expected weights named <SHA-256>.safetensors, found {found:?}", .path.display())]
    BadWeightsName {
        /// The manifest.
        path: PathBuf,
        /// The name that it states.
        found: String,
    },
    /// The weights file that the manifest names is absent.
    #[error("{}: the model's weights are missing", .0.display())]
    MissingWeights(PathBuf),
    /// The weights file does not have the hash that is its name.
    #[error("{}: the weights are damaged: their SHA-256 is {found}, not their name", .path.display())]
    AlteredWeights {
        /// The weights file.
        path: PathBuf,
        /// The SHA-256 of its contents.
        found: String,
    },
    /// Saving would replace a `manifest.json` that is not that of a model of the same kind.
    #[error("will not overwrite what is in {}; choose another folder", .folder.display())]
    Occupied {
        /// The folder.
        folder: PathBuf,
        /// What is there.
        source: Box<Error>,
    },
    /// The manifest holds a value that JSON cannot give back, such as NaN.
    #[error("the model's manifest could not be read back, so it was not saved")]
    Unsavable(#[source] serde_json::Error),
    /// A file could not be read.
    #[error("cannot read {}", .path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// A file or folder could not be written.
    #[error("cannot write {}", .path.display())]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        |source| Self::Read { path: path.to_owned(), source }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |source| Self::Write { path: path.to_owned(), source }
    }
}
