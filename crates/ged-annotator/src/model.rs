use std::path::{Path, PathBuf};

use learner_text::TagSet;
use model_store::{Model, Provenance};
use serde::{Deserialize, Serialize};

use crate::llm::LlmManifest;
use crate::tagger::TaggerManifest;
use crate::{EncoderSource, Error, Granularity, ModelSource, Progress};

/// A trained annotator at rest: what [`train`](crate::train) gives and a model folder holds.
/// [`Annotator::load`](crate::Annotator::load) sets it to work.
#[derive(Clone, Debug)]
pub struct AnnotatorModel(pub(crate) Model<Manifest>);

/// The pretrained model that an annotator needs beside its own weights.
#[derive(Clone, Debug, PartialEq)]
pub enum BaseModel {
    /// A tagger's encoder.
    Encoder(EncoderSource),
    /// The language model that was tuned.
    LanguageModel(ModelSource),
}

impl BaseModel {
    /// Downloads any files that the cache lacks, and gives their folder.
    pub fn fetch(&self, progress: &Progress) -> Result<PathBuf, Error> {
        Ok(match self {
            Self::Encoder(source) => source.fetch(progress)?,
            Self::LanguageModel(source) => source.fetch(progress)?,
        })
    }
}

/// All of an annotator but its weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub provenance: Provenance,
    pub granularity: Granularity,
    pub method: MethodManifest,
    pub tag_set: TagSet,
}

/// What only one method needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MethodManifest {
    Tagger(Box<TaggerManifest>),
    Llm(Box<LlmManifest>),
}

impl model_store::Manifest for Manifest {
    const KIND: &str = "annotator";
    const FORMAT_VERSION: u32 = 1;
}

impl AnnotatorModel {
    /// Reads a model folder of either method.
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

    /// What it builds on, and where training found that.
    pub fn base(&self) -> BaseModel {
        match &self.0.manifest.method {
            MethodManifest::Tagger(tagger) => BaseModel::Encoder(tagger.encoder.source()),
            MethodManifest::Llm(llm) => BaseModel::LanguageModel(llm.model.source()),
        }
    }

    /// The fine tags with their categories, even if it gives only the categories.
    pub fn tag_set(&self) -> &TagSet {
        &self.0.manifest.tag_set
    }

    /// Whether it gives tags or categories.
    pub fn granularity(&self) -> Granularity {
        self.0.manifest.granularity
    }

    /// Its training files, and the terms of its use.
    pub fn provenance(&self) -> &Provenance {
        &self.0.manifest.provenance
    }
}
