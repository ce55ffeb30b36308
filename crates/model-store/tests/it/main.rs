//! Model folders, through the public API.

mod opening;
mod provenance;
mod saving;

use std::fs;
use std::path::Path;

use model_store::{Manifest, Model};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

/// The SHA-256 of "abc", from FIPS 180-2.
const ABC_SHA256: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tagger {
    threshold: f32,
}

impl Manifest for Tagger {
    const KIND: &str = "tagger";
    const FORMAT_VERSION: u32 = 2;
}

fn tagger(threshold: f32, weights: &str) -> Model<Tagger> {
    Model::new(Tagger { threshold }, weights.as_bytes().to_vec())
}

fn abc_weights() -> String {
    format!("{ABC_SHA256}.safetensors")
}

/// A folder that holds `tagger(0.5, "abc")`.
fn saved() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    tagger(0.5, "abc").save(&folder).unwrap();
    folder
}

/// `saved()`, with a piece of its manifest replaced.
fn edited(from: &str, to: &str) -> TempDir {
    let folder = saved();
    let path = folder.path().join("manifest.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
    folder
}

fn file_names(folder: impl AsRef<Path>) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.retain(|name| name != ".lock");
    names.sort();
    names
}
