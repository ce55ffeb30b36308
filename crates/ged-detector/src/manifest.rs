use bart_features::EncoderIdentity;
use ged_heads::{LexicalShape, Shape, Task};
use model_store::Provenance;
use serde::{Deserialize, Serialize};
use ud_syntax::FeatureLayout;

use crate::{Error, ErrorType, Language, ThresholdTable};

/// All of a detector but its weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub scorer: ScorerKind,
    pub thresholds: ThresholdTable,
    pub provenance: Provenance,
    pub types: Types,
    /// Absent where the training data did not show it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
}

impl model_store::Manifest for Manifest {
    const KIND: &str = "detector";
    const FORMAT_VERSION: u32 = 1;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScorerKind {
    Encoder(EncoderHeads),
    Lexical { word_head: LexicalShape, gap_head: LexicalShape },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EncoderHeads {
    pub encoder: EncoderIdentity,
    pub syntax: Option<SyntaxLayout>,
    pub word_head: Shape,
    /// Absent when the training data did not mark gaps apart from words.
    pub gap_head: Option<Shape>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SyntaxLayout {
    pub features: Vec<FeatureLayout>,
    /// If not, whoever opens the model must say where trees come from.
    pub built_in_parser: bool,
}

/// The error types of each head, in the order of its outputs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Types {
    pub word: Vec<ErrorType>,
    pub gap: Vec<ErrorType>,
}

impl Types {
    pub fn of(&self, task: Task) -> &[ErrorType] {
        match task {
            Task::Word => &self.word,
            Task::Gap => &self.gap,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &ErrorType> {
        self.word.iter().chain(&self.gap)
    }
}

impl Manifest {
    pub fn encoder_heads(&self) -> Option<&EncoderHeads> {
        match &self.scorer {
            ScorerKind::Encoder(heads) => Some(heads),
            ScorerKind::Lexical { .. } => None,
        }
    }

    pub fn has_gap_head(&self) -> bool {
        self.encoder_heads().is_none_or(|heads| heads.gap_head.is_some())
    }

    /// People edit manifests, so nothing in one is taken on trust.
    pub fn check(&self) -> Result<(), Error> {
        let heads_fit = match &self.scorer {
            ScorerKind::Lexical { word_head, gap_head } => {
                [word_head.task, gap_head.task] == Task::BOTH
            }
            ScorerKind::Encoder(heads) => heads.shapes().all(|(task, shape)| {
                (shape.task, shape.layout) == (task, heads.word_head.layout)
                    && usize::from(shape.types) == self.types.of(task).len()
            }),
        };
        match (heads_fit, self.thresholds.is_valid()) {
            (false, _) => Err(Error::Manifest("a head does not fit its task, features or types")),
            (_, false) => Err(Error::Manifest("each threshold must be above 0 and at most 1")),
            _ => Ok(()),
        }
    }
}

impl EncoderHeads {
    /// The word head, then any gap head.
    pub fn shapes(&self) -> impl Iterator<Item = (Task, Shape)> {
        Task::BOTH.into_iter().zip([self.word_head].into_iter().chain(self.gap_head))
    }
}
