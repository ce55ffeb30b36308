//! A model in memory.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use crate::{Embedded, Error, Manifest, open, save};

/// A trained model: its manifest and its weights.
#[derive(Clone, PartialEq)]
pub struct Model<M> {
    /// Everything but the weights.
    pub manifest: M,
    /// The bytes of a safetensors file, at no particular alignment.
    pub weights: Cow<'static, [u8]>,
}

impl<M: Manifest> Model<M> {
    /// Pairs a manifest with the bytes of a safetensors file.
    pub fn new(manifest: M, weights: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { manifest, weights: weights.into() }
    }

    /// Reads a model folder, and checks the weights against their hash.
    ///
    /// While another process saves to the folder, this gives the old model or the new one.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (manifest, weights) = open::read(folder.as_ref(), |manifest| manifest.body())?;
        Ok(Self::new(manifest, weights))
    }

    /// Opens a model that was compiled in. Its weights were checked at build time.
    pub fn from_embedded(embedded: Embedded) -> Result<Self, Error> {
        Ok(Self::new(embedded.manifest()?.body()?, embedded.weights))
    }

    /// Writes a model folder, creating it if need be.
    ///
    /// A model of the same kind in the folder is replaced and its weights are removed; no other
    /// file is touched. A crash leaves the old model or the new one whole, and processes that save
    /// to one folder take turns.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        save::save(self, folder.as_ref())
    }

    /// Fails if [`save`](Self::save) would refuse `folder` or may not write there. Call it before
    /// a long training run. It leaves nothing behind.
    pub fn check_writable(folder: impl AsRef<Path>) -> Result<(), Error> {
        save::check_writable::<M>(folder.as_ref())
    }
}

impl<M: fmt::Debug> fmt::Debug for Model<M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Model");
        fields.field("manifest", &self.manifest).finish_non_exhaustive()
    }
}
