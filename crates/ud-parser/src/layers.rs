//! The parts that the network is built from.

use model_runtime::{Linear, Random, Runtime, Weights, dropout_mask, uniform};
use tch::{Kind, Tensor};

use crate::Error;
use crate::batch::Inputs;

/// Makes or finds a network's tensors, and lists them by name.
pub struct Parameters<'a> {
    source: Source<'a>,
    runtime: Runtime,
    pub named: Vec<(String, Tensor)>,
}

pub enum Source<'a> {
    /// New tensors, to train.
    Random(&'a mut Random),
    /// Saved ones, to train further.
    Resumed(&'a Weights<'a>),
    /// Saved ones, in the runtime's precision.
    Frozen(&'a Weights<'a>),
}

impl<'a> Parameters<'a> {
    pub fn new(source: Source<'a>, runtime: Runtime) -> Self {
        Self { source, runtime, named: Vec::new() }
    }

    /// A new tensor is scaled for sums of `inputs` terms.
    pub fn tensor(&mut self, name: String, shape: &[i64], inputs: i64) -> Result<Tensor, Error> {
        let tensor = match &mut self.source {
            Source::Random(random) => {
                uniform(shape, (inputs as f32).sqrt().recip(), random, self.runtime)
            }
            Source::Resumed(weights) => weights.tensor(&name, shape)?.set_requires_grad(true),
            Source::Frozen(weights) => self.runtime.cast(&weights.tensor(&name, shape)?),
        };
        self.named.push((name, tensor.shallow_clone()));
        Ok(tensor)
    }

    pub fn linear(&mut self, name: &str, inputs: i64, outputs: i64) -> Result<Linear, Error> {
        Ok(Linear {
            weight: self.tensor(format!("{name}.weight"), &[outputs, inputs], inputs)?,
            bias: self.tensor(format!("{name}.bias"), &[outputs], inputs)?,
        })
    }
}

/// Dropout while training, and nothing otherwise.
pub struct Dropout(pub Option<(Random, Runtime)>);

impl Dropout {
    /// Drops the same values from every word of a segment.
    pub fn columns(&mut self, values: Tensor, rate: f64) -> Tensor {
        self.shared_along(1, values, rate)
    }

    /// Drops whole vectors.
    pub fn vectors(&mut self, values: Tensor, rate: f64) -> Tensor {
        self.shared_along(values.dim() - 1, values, rate)
    }

    fn shared_along(&mut self, dimension: usize, values: Tensor, rate: f64) -> Tensor {
        let Some((random, runtime)) = &mut self.0 else { return values };
        let mut shape = values.size();
        shape[dimension] = 1;
        values * dropout_mask(&shape, rate, random, *runtime)
    }
}

/// The dropout between layers.
pub const HIDDEN_DROPOUT: f64 = 0.25;

/// Layer norm without affine terms.
pub fn normalized(values: &Tensor) -> Tensor {
    values.layer_norm(&values.size()[values.dim() - 1..], None::<Tensor>, None, 1e-5, false)
}

/// An LSTM in each direction, whose outputs together are as wide as their input.
pub struct BiLstm {
    forward: Lstm,
    backward: Lstm,
}

struct Lstm {
    input: Linear,
    recurrent: Linear,
}

impl BiLstm {
    pub fn new(parameters: &mut Parameters<'_>, name: &str, width: i64) -> Result<Self, Error> {
        let mut lstm = |direction: &str| {
            Ok::<_, Error>(Lstm {
                input: parameters.linear(&format!("{name}.{direction}.input"), width, 2 * width)?,
                recurrent: parameters.linear(
                    &format!("{name}.{direction}.recurrent"),
                    width / 2,
                    2 * width,
                )?,
            })
        };
        Ok(Self { forward: lstm("forward")?, backward: lstm("backward")? })
    }

    /// Reversing by hand keeps padding out of the backward pass, without packed sequences, for
    /// which libtorch has no fast kernel on a processor.
    pub fn forward(&self, words: &Tensor, inputs: &Inputs) -> Tensor {
        let reversed =
            |words: &Tensor| words.flatten(0, 1).index_select(0, &inputs.reversal).view_as(words);
        Tensor::cat(&[self.forward.run(words), reversed(&self.backward.run(&reversed(words)))], 2)
    }
}

impl Lstm {
    fn run(&self, words: &Tensor) -> Tensor {
        let Self { input, recurrent } = self;
        let weights = [&input.weight, &recurrent.weight, &input.bias, &recurrent.bias]
            .map(|weight| weight.to_kind(words.kind()));
        let start = || {
            Tensor::zeros(
                [1, words.size()[0], recurrent.weight.size()[1]],
                (words.kind(), words.device()),
            )
        };
        let training = words.requires_grad();
        words.lstm(&[start(), start()], &weights, true, 1, 0.0, training, false, true).0
    }
}

/// Biaffine scores of every word as the head of every other, plus a score for their distance.
/// A word as its own head stands for the root.
pub struct ArcScorer {
    roles: Linear,
    query: Linear,
}

const ARC_WIDTH: i64 = 192;

/// Distances are told apart up to this far on each side.
const REACH: i64 = 15;

impl ArcScorer {
    pub fn new(parameters: &mut Parameters<'_>, name: &str, width: i64) -> Result<Self, Error> {
        Ok(Self {
            roles: parameters.linear(&format!("{name}.roles"), width, 2 * ARC_WIDTH)?,
            query: parameters.linear(
                &format!("{name}.query"),
                ARC_WIDTH,
                ARC_WIDTH + 2 * REACH + 1,
            )?,
        })
    }

    /// Segments × dependents × heads, in float32.
    pub fn forward(&self, words: &Tensor, inputs: &Inputs, dropout: &mut Dropout) -> Tensor {
        let roles =
            dropout.columns(self.roles.forward(words).gelu("none"), HIDDEN_DROPOUT).chunk(2, 2);
        let queries =
            self.query.forward(&roles[0].contiguous()).to_kind(Kind::Float).split(ARC_WIDTH, 2);
        let matches = queries[0].bmm(&roles[1].to_kind(Kind::Float).transpose(1, 2)) * 0.25;

        let places = Tensor::arange(words.size()[1], (Kind::Int64, words.device()));
        let distances = (places.unsqueeze(0) - places.unsqueeze(1)).clamp(-REACH, REACH) + REACH;
        let nearness = queries[1].gather(2, &distances.expand_as(&matches), false);
        (matches + nearness).masked_fill(&inputs.is_padding.unsqueeze(1), -1e9)
    }
}
