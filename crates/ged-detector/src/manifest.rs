use bart_features::EncoderIdentity;
use ged_heads::Shape;
use m2_labels::Position;
use model_store::Provenance;
use serde::{Deserialize, Serialize};

/// All of a detector but its weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub encoder: EncoderIdentity,
    pub word_head: Shape,
    /// Absent when the training data had only folded labels.
    pub gap_head: Option<Shape>,
    pub thresholds: Thresholds,
    pub provenance: Provenance,
}

impl model_store::Manifest for Manifest {
    const KIND: &str = "detector";
    const FORMAT_VERSION: u32 = 1;
}

/// The lowest scores that are flagged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// For words.
    pub word: f32,
    /// For gaps.
    pub gap: f32,
}

impl Thresholds {
    pub(crate) fn at(self, position: Position) -> f32 {
        match position {
            Position::Word(_) => self.word,
            Position::Gap(_) => self.gap,
        }
    }
}
