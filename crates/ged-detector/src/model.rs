use std::path::Path;

use model_store::{Model, Provenance};

use crate::manifest::Manifest;
use crate::{EncoderIdentity, Error, Thresholds};

/// A trained detector at rest: what [`train`](crate::train) gives and a model folder holds.
/// [`Detector::load`](crate::Detector::load) sets it to work.
#[derive(Clone, Debug)]
pub struct DetectorModel(pub(crate) Model<Manifest>);

impl DetectorModel {
    /// Reads a model folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(Model::open(folder)?))
    }

    /// Writes a model folder. If this fails or is killed, a model that was there stays whole.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        Ok(self.0.save(folder)?)
    }

    /// Fails if [`save`](Self::save) would. Call it before training.
    pub fn check_writable(folder: impl AsRef<Path>) -> Result<(), Error> {
        Ok(Model::<Manifest>::check_writable(folder)?)
    }

    /// The encoder that it was trained on.
    pub fn encoder(&self) -> &EncoderIdentity {
        &self.0.manifest.encoder
    }

    /// Its thresholds, chosen on development data.
    pub fn thresholds(&self) -> Thresholds {
        self.0.manifest.thresholds
    }

    /// Whether it scores gaps. A model trained on folded labels flags the word after a gap instead.
    pub fn has_gap_head(&self) -> bool {
        self.0.manifest.gap_head.is_some()
    }

    /// Its training files, and the terms of its use.
    pub fn provenance(&self) -> &Provenance {
        &self.0.manifest.provenance
    }
}
