//! What a model was trained on.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Error;
use crate::manifest::sha256;

/// A model's training data and the terms that its weights inherit: a field for any manifest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The files, in the order given.
    pub training_files: Vec<TrainingFile>,
    /// What the weights may be used for; empty if the trainer did not say.
    pub terms: String,
}

/// A file that a model learned from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrainingFile {
    /// The file's name without its folders, which are the trainer's private matter.
    pub name: String,
    /// The SHA-256 of its bytes, in hexadecimal.
    pub sha256: String,
}

impl Provenance {
    /// Hashes each file with [`TrainingFile::from_path`].
    pub fn from_paths(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        terms: impl Into<String>,
    ) -> Result<Self, Error> {
        let files = paths.into_iter().map(TrainingFile::from_path);
        Ok(Self { training_files: files.collect::<Result<_, _>>()?, terms: terms.into() })
    }
}

impl TrainingFile {
    /// Hashes a file. A pipe is refused, since it cannot be read both for this and for training.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Ok(Self { name: file_name(path), sha256: hash_file(path).map_err(Error::reading(path))? })
    }

    /// Hashes data that has already been read, from standard input for instance.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Self {
        Self { name: file_name(path.as_ref()), sha256: sha256(bytes) }
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn hash_file(path: &Path) -> io::Result<String> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("training data must be a regular file, to record its hash"));
    }
    let (mut reader, mut hasher) = (BufReader::new(File::open(path)?), Sha256::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hex::encode(hasher.finalize()))
}
