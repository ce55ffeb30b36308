//! Model folders, on disk or compiled in.
//!
//! A model folder holds `manifest.json` and one weights file, `<its SHA-256>.safetensors`. The
//! manifest states the kind of model, its format version and the weights' name. Under `model` it
//! holds whatever else the model needs: a type of yours that implements [`Manifest`].
//!
//! ```
//! use model_store::{Manifest, Model};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Tagger {
//!     threshold: f32,
//! }
//!
//! impl Manifest for Tagger {
//!     const KIND: &str = "tagger";
//!     const FORMAT_VERSION: u32 = 1;
//! }
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path().join("my-tagger");
//! # let safetensors = b"\x02\0\0\0\0\0\0\0{}".to_vec();
//! Model::<Tagger>::check_writable(&folder)?; // before the hours of training
//! Model::new(Tagger { threshold: 0.4 }, safetensors).save(&folder)?;
//!
//! let model = Model::<Tagger>::open(&folder)?;
//! assert_eq!(model.manifest.threshold, 0.4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Compiling a model in
//!
//! Put the folder in a crate, say as `model/`, and list `model-store` under both `[dependencies]`
//! and `[build-dependencies]`. Neither file needs an edit when the model is trained again.
//!
//! ```text
//! // build.rs
//! fn main() {
//!     model_store::embed("model");
//! }
//!
//! // src/lib.rs
//! pub static MODEL: model_store::Embedded = model_store::embedded!();
//! ```
//!
//! [`Model::from_embedded`] then opens `MODEL` without copying its weights.

mod embedded;
mod error;
mod manifest;
mod model;
mod open;
mod provenance;
mod save;

pub use embedded::{Embedded, embed};
pub use error::Error;
pub use manifest::Manifest;
pub use model::Model;
pub use provenance::{Provenance, TrainingFile};
