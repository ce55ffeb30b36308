use tch::Tensor;

use crate::{Error, Random, Runtime, Weights, uniform};

/// An affine map that can be trained and saved. Its weights stay in float32, and each product is
/// taken in the precision of its input.
#[derive(Debug)]
pub struct Linear {
    /// Outputs × inputs.
    pub weight: Tensor,
    /// One value for each output.
    pub bias: Tensor,
}

impl Linear {
    /// A trainable layer with PyTorch's default initial weights.
    pub fn random(inputs: i64, outputs: i64, random: &mut Random, runtime: Runtime) -> Self {
        let bound = (inputs as f32).sqrt().recip();
        Self {
            weight: uniform(&[outputs, inputs], bound, random, runtime),
            bias: uniform(&[outputs], bound, random, runtime),
        }
    }

    /// Reads `NAME.weight` and `NAME.bias`.
    pub fn load(
        weights: &Weights<'_>,
        name: &str,
        inputs: i64,
        outputs: i64,
    ) -> Result<Self, Error> {
        Ok(Self {
            weight: weights.tensor(&format!("{name}.weight"), &[outputs, inputs])?,
            bias: weights.tensor(&format!("{name}.bias"), &[outputs])?,
        })
    }

    /// The tensors, sharing their storage, under the names that [`Linear::load`] reads.
    pub fn parameters(&self, name: &str) -> [(String, Tensor); 2] {
        [
            (format!("{name}.weight"), self.weight.shallow_clone()),
            (format!("{name}.bias"), self.bias.shallow_clone()),
        ]
    }

    /// A copy that further training leaves alone.
    pub fn snapshot(&self) -> Self {
        Self { weight: self.weight.detach().copy(), bias: self.bias.detach().copy() }
    }

    /// Maps the last dimension of `input`.
    pub fn forward(&self, input: &Tensor) -> Tensor {
        input.linear(&self.weight.to_kind(input.kind()), Some(self.bias.to_kind(input.kind())))
    }
}
