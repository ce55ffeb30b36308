use model_runtime::{Linear, Random, Runtime, Weights};
use serde::{Deserialize, Serialize};
use tch::{Kind, Tensor};

use crate::{Error, Features, Layout, Task};

/// How many decisions are scored at once, which bounds the memory that their inputs take.
const BLOCK: usize = 2048;

/// The sizes of a [`Head`], as a model's manifest keeps them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// What it decides about.
    pub task: Task,
    /// The columns of one word's input.
    pub layout: Layout,
    /// The ReLU units of its hidden layer. A linear probe has none.
    pub hidden: Option<u16>,
}

/// A linear probe, or a perceptron with one hidden layer.
#[derive(Debug)]
pub struct Head {
    shape: Shape,
    hidden: Option<Linear>,
    output: Linear,
}

impl Head {
    pub(crate) fn random(shape: Shape, random: &mut Random, runtime: Runtime) -> Self {
        let Ok(head) = Self::build(shape, |_, inputs, outputs| {
            Ok::<_, std::convert::Infallible>(Linear::random(inputs, outputs, random, runtime))
        });
        head
    }

    /// Reads what [`parameters`](Self::parameters) gave.
    pub fn load(shape: Shape, weights: &Weights<'_>) -> Result<Self, Error> {
        Ok(Self::build(shape, |name, inputs, outputs| {
            Linear::load(weights, name, inputs, outputs)
        })?)
    }

    fn build<E>(
        shape: Shape,
        mut layer: impl FnMut(&str, i64, i64) -> Result<Linear, E>,
    ) -> Result<Self, E> {
        let [hidden_name, output_name] = layer_names(shape.task);
        let (inputs, units) = (shape.layout.width(shape.task) as i64, shape.hidden.map(i64::from));
        let hidden = units.map(|units| layer(&hidden_name, inputs, units)).transpose()?;
        Ok(Self { shape, hidden, output: layer(&output_name, units.unwrap_or(inputs), 1)? })
    }

    /// Its sizes.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Its tensors, under names that start with its task's, so that one file holds both heads.
    pub fn parameters(&self) -> Vec<(String, Tensor)> {
        let layers = [self.hidden.as_ref(), Some(&self.output)]
            .into_iter()
            .zip(layer_names(self.shape.task));
        layers.filter_map(|(layer, name)| Some(layer?.parameters(&name))).flatten().collect()
    }

    /// How many numbers it learns.
    pub fn parameter_count(&self) -> usize {
        self.parameters().iter().map(|(_, tensor)| tensor.numel()).sum()
    }

    /// The probability of an error at each decision, one sentence after another.
    pub fn scores(&self, features: &Features) -> Result<Vec<f32>, Error> {
        let Shape { task, layout, .. } = self.shape;
        if features.layout() != layout {
            return Err(Error::Layout { expected: layout, found: features.layout() });
        }
        let _no_grad = tch::no_grad_guard();
        let rows = features.rows(task);
        let mut scores = vec![0.0; rows.len() / task.sides()];
        for (rows, scores) in rows.chunks(BLOCK * task.sides()).zip(scores.chunks_mut(BLOCK)) {
            self.logits(&features.inputs(task, rows), None)
                .sigmoid()
                .copy_data(scores, scores.len());
        }
        Ok(scores)
    }

    /// The last layer is in float32: bfloat16 would leave a score only two digits.
    pub(crate) fn logits(&self, inputs: &Tensor, dropout: Option<&Tensor>) -> Tensor {
        let units = match (&self.hidden, dropout) {
            (Some(hidden), Some(mask)) => hidden.forward(inputs).relu_() * mask,
            (Some(hidden), None) => hidden.forward(inputs).relu_(),
            (None, _) => inputs.shallow_clone(),
        };
        self.output.forward(&units.to_kind(Kind::Float)).squeeze_dim(1)
    }

    /// The weights that meet the inputs.
    pub(crate) fn input_weights(&self) -> &Tensor {
        &self.hidden.as_ref().unwrap_or(&self.output).weight
    }

    pub(crate) fn snapshot(&self) -> Self {
        let hidden = self.hidden.as_ref().map(Linear::snapshot);
        Self { shape: self.shape, hidden, output: self.output.snapshot() }
    }
}

fn layer_names(task: Task) -> [String; 2] {
    [format!("{task}.hidden"), format!("{task}.output")]
}
