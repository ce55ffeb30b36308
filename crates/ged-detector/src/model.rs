use std::path::Path;

use ged_heads::{Head, LexicalHead};
use model_runtime::{Runtime, Weights, serialize_weights};
use model_store::{Model, Provenance};

use crate::manifest::{EncoderHeads, Manifest, ScorerKind, Types};
use crate::{
    EncoderIdentity, EncoderSource, Error, ErrorType, FeatureSet, ParseSource, ParserModel,
    ThresholdTable,
};

/// A trained detector at rest: what [`train`](crate::train) gives and a model folder holds.
/// [`Detector::load`](crate::Detector::load) sets it to work.
#[derive(Clone, Debug)]
pub struct DetectorModel(pub(crate) Model<Manifest>);

impl DetectorModel {
    /// Reads a model folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(Model::open(folder)?))
    }

    /// A model of a word head and a gap head that you trained on a frozen encoder.
    ///
    /// `syntax` is what filled their syntax columns, and where its trees came from. With no
    /// features, those columns are zeros.
    pub fn from_heads(
        encoder: &EncoderIdentity,
        (features, parses): (&FeatureSet, &ParseSource),
        [word, gap]: [&Head; 2],
        thresholds: ThresholdTable,
        provenance: Provenance,
    ) -> Result<Self, Error> {
        let (encoder, syntax) = (encoder.clone(), parses.layout(features));
        let heads =
            EncoderHeads { encoder, syntax, word_head: word.shape(), gap_head: Some(gap.shape()) };
        let weights = serialize_weights([word, gap].into_iter().flat_map(Head::parameters))?;
        Self::new(
            Manifest {
                scorer: ScorerKind::Encoder(heads),
                thresholds,
                provenance,
                types: Types::default(),
                language: None,
            },
            weights,
        )
    }

    /// A model of a lexical word head and gap head. It needs no encoder.
    pub fn from_lexical(
        [word, gap]: [&LexicalHead; 2],
        thresholds: ThresholdTable,
        provenance: Provenance,
    ) -> Result<Self, Error> {
        let scorer = ScorerKind::Lexical { word_head: word.shape(), gap_head: gap.shape() };
        let weights = serialize_weights([word, gap].into_iter().flat_map(LexicalHead::parameters))?;
        let types = Types::default();
        Self::new(Manifest { scorer, thresholds, provenance, types, language: None }, weights)
    }

    pub(crate) fn new(manifest: Manifest, weights: Vec<u8>) -> Result<Self, Error> {
        manifest.check()?;
        Ok(Self(Model::new(manifest, weights)))
    }

    pub(crate) fn weights(&self, runtime: Runtime) -> Result<Weights<'_>, Error> {
        Ok(Weights::from_bytes(&self.0.weights, "the model's weights file", runtime)?)
    }

    /// Writes a model folder. If this fails or is killed, a model that was there stays whole.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        Ok(self.0.save(folder)?)
    }

    /// Fails if [`save`](Self::save) would. Call it before training.
    pub fn check_writable(folder: impl AsRef<Path>) -> Result<(), Error> {
        Ok(Model::<Manifest>::check_writable(folder)?)
    }

    /// The encoder that it was trained on. A lexical model has none.
    pub fn encoder(&self) -> Option<&EncoderIdentity> {
        self.0.manifest.encoder_heads().map(|heads| &heads.encoder)
    }

    /// The encoders that loading it needs: its own, and that of the built-in parser if it uses that.
    /// [Fetch](EncoderSource::fetch) them, and it loads with no network.
    pub fn encoder_sources(&self) -> Result<Vec<EncoderSource>, Error> {
        let Some(heads) = self.0.manifest.encoder_heads() else { return Ok(Vec::new()) };
        let mut sources = vec![heads.encoder.source()];
        if heads.syntax.as_ref().is_some_and(|syntax| syntax.built_in_parser) {
            sources.push(ParserModel::english()?.encoder().source());
        }
        Ok(sources)
    }

    /// Its thresholds, chosen on development data.
    pub fn thresholds(&self) -> ThresholdTable {
        self.0.manifest.thresholds
    }

    /// Whether it scores gaps. A model trained on folded labels flags the word after a gap instead.
    pub fn has_gap_head(&self) -> bool {
        self.0.manifest.has_gap_head()
    }

    /// The types that its flags can have.
    pub fn error_types(&self) -> impl Iterator<Item = &ErrorType> {
        self.0.manifest.types.all()
    }

    /// Its training files, and the terms of its use.
    pub fn provenance(&self) -> &Provenance {
        &self.0.manifest.provenance
    }
}
