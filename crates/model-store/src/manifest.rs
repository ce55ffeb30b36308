//! The format of `manifest.json`.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use text_input::Lines;

use crate::Error;

pub(crate) const MANIFEST_NAME: &str = "manifest.json";
const WEIGHTS_SUFFIX: &str = ".safetensors";

/// Everything about one kind of model except its weights.
pub trait Manifest: Serialize + DeserializeOwned {
    /// The kind's name, such as `"detector"`. A folder of another kind is refused.
    const KIND: &'static str;
    /// Raise this when saved models can no longer be read as they were meant. A folder of another
    /// version is refused.
    const FORMAT_VERSION: u32;
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with kind, format_version, weights and model")]
struct Fields<M> {
    kind: String,
    format_version: u32,
    weights: String,
    model: M,
}

/// A manifest of any kind and version, whose weights lie in its own folder.
pub(crate) struct ManifestFile {
    path: PathBuf,
    text: String,
    fields: Fields<IgnoredAny>,
}

impl ManifestFile {
    /// Reads a manifest; `path` names it in errors.
    pub fn read(reader: impl Read, path: PathBuf) -> Result<Self, Error> {
        let mut lines = Lines::from_reader(reader, &path.display().to_string());
        let mut text = String::new();
        while let Some(line) = lines.next_line()? {
            text.extend([line.text(), "\n"]);
        }
        let fields: Fields<IgnoredAny> = parse(&text, &path)?;
        let hash = fields.weights.strip_suffix(WEIGHTS_SUFFIX).unwrap_or_default();
        if hex::decode_to_slice(hash, &mut [0; 32]).is_err() {
            return Err(Error::BadWeightsName { path, found: fields.weights });
        }
        Ok(Self { path, text, fields })
    }

    pub fn weights_name(&self) -> &str {
        &self.fields.weights
    }

    pub fn check_kind<M: Manifest>(&self) -> Result<(), Error> {
        if self.fields.kind == M::KIND {
            return Ok(());
        }
        let (path, found) = (self.path.clone(), self.fields.kind.clone());
        Err(Error::WrongKind { path, found, expected: M::KIND })
    }

    pub fn body<M: Manifest>(&self) -> Result<M, Error> {
        self.check_kind::<M>()?;
        let (found, expected) = (self.fields.format_version, M::FORMAT_VERSION);
        if found != expected {
            return Err(Error::WrongFormat { path: self.path.clone(), found, expected });
        }
        Ok(parse(&self.text, &self.path)?.model)
    }
}

fn parse<M: DeserializeOwned>(text: &str, path: &Path) -> Result<Fields<M>, Error> {
    serde_json::from_str(text).map_err(|source| Error::BadManifest { path: path.into(), source })
}

/// The text of a manifest, checked to be readable: JSON turns NaN into `null` without a word.
pub(crate) fn to_json<M: Manifest>(model: &M, weights_name: &str) -> serde_json::Result<String> {
    let (kind, weights) = (M::KIND.to_owned(), weights_name.to_owned());
    let fields = Fields { kind, format_version: M::FORMAT_VERSION, weights, model };
    let text = serde_json::to_string_pretty(&fields)? + "\n";
    serde_json::from_str::<Fields<M>>(&text)?;
    Ok(text)
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub(crate) fn weights_name(sha256: &str) -> String {
    format!("{sha256}{WEIGHTS_SUFFIX}")
}
