use std::path::Path;

use bart_features::EncoderIdentity;
use model_store::{Manifest, Model, Provenance};
use serde::{Deserialize, Serialize};
use ud_syntax::Accuracy;

use crate::Error;
use crate::labels::Labels;

/// A trained parser, as its folder holds it.
#[derive(Clone, Debug)]
pub struct ParserModel(pub(crate) Model<ParserManifest>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParserManifest {
    pub encoder: EncoderIdentity,
    pub encoder_width: u32,
    pub layers: Vec<usize>,
    pub provenance: Provenance,
    pub epoch: usize,
    pub development: Accuracy,
    pub labels: Labels,
}

impl Manifest for ParserManifest {
    const KIND: &str = "parser";
    const FORMAT_VERSION: u32 = 1;
}

impl ParserModel {
    /// The built-in model, trained on the English Web Treebank. Its weights are CC BY-SA 4.0.
    #[cfg(feature = "english")]
    pub fn english() -> Result<Self, Error> {
        Ok(Self(Model::from_embedded(parser_english::MODEL)?))
    }

    /// Reads a model folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let model = Model::<ParserManifest>::open(folder)?;
        model.manifest.labels.check()?;
        if model.manifest.layers.is_empty() {
            return Err(Error::EmptyList("layers"));
        }
        Ok(Self(model))
    }

    /// Writes a model folder. A parser that is there is replaced, and nothing else is touched.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        Ok(self.0.save(folder)?)
    }

    /// Fails if [`save`](Self::save) would. Call it before training.
    pub fn check_writable(folder: impl AsRef<Path>) -> Result<(), Error> {
        Ok(Model::<ParserManifest>::check_writable(folder)?)
    }

    /// The encoder that it was trained on.
    pub fn encoder(&self) -> &EncoderIdentity {
        &self.0.manifest.encoder
    }

    /// What it was trained on, and under which terms.
    pub fn provenance(&self) -> &Provenance {
        &self.0.manifest.provenance
    }

    /// The epoch that it comes from, counted from 1.
    pub fn epoch(&self) -> usize {
        self.0.manifest.epoch
    }

    /// Its accuracy on the development sentences, by which that epoch was chosen.
    pub fn development_accuracy(&self) -> Accuracy {
        self.0.manifest.development
    }
}
