//! A model as a model folder: its scopes in the manifest, and its tables as tensors of `u32`.

use std::path::Path;

use model_store::{Manifest, Model, Provenance};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::features::Features;
use super::key::KeyIndex;
use super::lexicon::{Lexicon, Usage};
use super::logistic::{Logistic, Weight};
use super::model::{Scope, TypeModel};
use super::token::Tags;
use crate::Error;

#[derive(Serialize, Deserialize)]
struct Description {
    features: Features,
    provenance: Provenance,
    parts: Vec<Scope>,
}

impl Manifest for Description {
    const KIND: &str = "types";
    const FORMAT_VERSION: u32 = 1;
}

impl TypeModel {
    /// Reads a model folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(Model::open(&folder)?, folder.as_ref())
    }

    /// The built-in model of ERRANT's types for English, for non-commercial research and education
    /// only. It does best with the built-in parser's trees, and also works without any.
    #[cfg(feature = "research-models")]
    pub fn research_english() -> Result<Self, Error> {
        Self::read(Model::from_embedded(types_english::MODEL)?, Path::new("types-english"))
    }

    /// Writes a model folder, in place of any model of types there.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let description = Description {
            features: self.features,
            provenance: self.provenance.clone(),
            parts: self.parts.iter().map(|(scope, _)| scope.clone()).collect(),
        };
        Ok(Model::new(description, self.to_bytes()).save(folder)?)
    }

    /// Fails if [`save`](Self::save) would. Call it before a long parse.
    pub fn check_writable(folder: impl AsRef<Path>) -> Result<(), Error> {
        Ok(Model::<Description>::check_writable(folder)?)
    }

    fn to_bytes(&self) -> Vec<u8> {
        let Lexicon { listed, seen, usages } = &self.lexicon;
        let usages = usages.iter().flat_map(|&Usage { tags, classes }| {
            [tags.lemma, tags.upos, tags.tag, tags.class, tags.relation, classes]
        });
        let mut tables = vec![
            ("lexicon.listed".to_owned(), listed.keys().to_vec()),
            ("lexicon.seen".to_owned(), seen.keys().to_vec()),
            ("lexicon.usages".to_owned(), usages.collect()),
        ];
        for (part, (_, logistic)) in self.parts.iter().enumerate() {
            tables.extend([
                (format!("{part}.features"), logistic.features.keys().to_vec()),
                (format!("{part}.starts"), logistic.starts.clone()),
                (format!("{part}.weights"), logistic.weights.iter().map(|cell| cell.0).collect()),
            ]);
        }
        let bytes = |table: &[u32]| table.iter().flat_map(|value| value.to_le_bytes()).collect();
        let tables: Vec<(_, Vec<u8>)> =
            tables.iter().map(|(name, table)| (name, bytes(table))).collect();
        let views = tables.iter().map(|(name, bytes)| {
            let view = TensorView::new(Dtype::U32, vec![bytes.len() / 4], bytes);
            (name, view.expect("the shape is that of the bytes"))
        });
        safetensors::serialize(views, None).expect("the header is small")
    }

    fn read(model: Model<Description>, folder: &Path) -> Result<Self, Error> {
        Self::decode(model).ok_or_else(|| Error::DamagedModel(folder.to_owned()))
    }

    fn decode(Model { manifest, weights }: Model<Description>) -> Option<Self> {
        let tensors = SafeTensors::deserialize(&weights).ok()?;
        let table = |name: &str| -> Option<Vec<u32>> {
            let tensor = tensors.tensor(name).ok().filter(|tensor| tensor.dtype() == Dtype::U32)?;
            Some(tensor.data().as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
        };
        let usage = |&[lemma, upos, tag, class, relation, classes]: &[u32; 6]| Usage {
            tags: Tags { lemma, upos, tag, class, relation },
            classes,
        };
        let lexicon = Lexicon {
            listed: KeyIndex::new(table("lexicon.listed")?)?,
            seen: KeyIndex::new(table("lexicon.seen")?)?,
            usages: table("lexicon.usages")?.as_chunks().0.iter().map(usage).collect(),
        };
        let parts = manifest.parts.into_iter().enumerate().map(|(part, scope)| {
            let logistic = Logistic {
                classes: scope.types.len(),
                features: KeyIndex::new(table(&format!("{part}.features"))?)?,
                starts: table(&format!("{part}.starts"))?,
                weights: table(&format!("{part}.weights"))?.into_iter().map(Weight).collect(),
            };
            logistic.is_sound().then_some((scope, logistic))
        });
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        let is_sound = !parts.is_empty() && lexicon.usages.len() == lexicon.seen.keys().len();
        let Description { features, provenance, .. } = manifest;
        is_sound.then_some(Self { features, provenance, lexicon, parts })
    }
}
