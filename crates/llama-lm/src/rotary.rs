//! Rotary positions: each pair of a head's coordinates turns by an angle that grows with position.

use std::f32::consts::TAU;

use model_runtime::Runtime;
use serde::Deserialize;
use tch::{Kind, Tensor};

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct RotarySettings {
    pub rope_theta: Option<f32>,
    #[serde(flatten)]
    scaling: Scaling,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(tag = "rope_type", rename_all = "lowercase")]
enum Scaling {
    #[default]
    Default,
    /// Slows the pairs that turned only a few times over the length of the first training.
    Llama3 {
        factor: f32,
        low_freq_factor: f32,
        high_freq_factor: f32,
        original_max_position_embeddings: f32,
    },
}

impl Scaling {
    fn apply(self, frequency: f32) -> f32 {
        let Self::Llama3 {
            factor,
            low_freq_factor: low,
            high_freq_factor: high,
            original_max_position_embeddings: length,
        } = self
        else {
            return frequency;
        };
        let turns = length * frequency / TAU;
        let kept = ((turns - low) / (high - low)).clamp(0.0, 1.0);
        frequency * (kept + (1.0 - kept) / factor)
    }
}

pub struct Rotary {
    frequencies: Tensor,
    runtime: Runtime,
}

/// The turn of each row of a batch.
pub struct Rotation {
    cosines: Tensor,
    /// Negated for the first coordinate of each pair.
    sines: Tensor,
    half_width: i64,
}

impl Rotary {
    pub fn new(settings: RotarySettings, head_width: i64, runtime: Runtime) -> Self {
        let base = settings.rope_theta.unwrap_or(10_000.0);
        let frequency = |pair| base.powf(2.0 * pair as f32 / head_width as f32).recip();
        let frequencies = (0..head_width / 2).map(|pair| settings.scaling.apply(frequency(pair)));
        Self { frequencies: Tensor::from_slice(&frequencies.collect::<Vec<_>>()), runtime }
    }

    pub fn at(&self, positions: &[i64]) -> Rotation {
        let positions = Tensor::from_slice(positions).to_kind(Kind::Float);
        let angles = positions.outer(&self.frequencies).unsqueeze(1);
        let (cosines, sines) = (angles.cos(), angles.sin());
        Rotation {
            cosines: self.runtime.cast(&Tensor::cat(&[&cosines, &cosines], 2)),
            sines: self.runtime.cast(&Tensor::cat(&[-&sines, sines], 2)),
            half_width: self.frequencies.numel() as i64,
        }
    }
}

impl Rotation {
    /// Turns rows × heads × width. A coordinate's partner lies half a width away.
    pub fn apply(&self, heads: &Tensor) -> Tensor {
        (heads * &self.cosines).addcmul_(&heads.roll(self.half_width, 2), &self.sines)
    }
}
