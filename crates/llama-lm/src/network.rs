//! The transformer: layers that normalise before attention and before a gated feed-forward step.

use model_runtime::{MappedRows, Projection, Runtime};
use tch::Tensor;

use crate::config::Heads;
use crate::rotary::{Rotary, Rotation};

pub struct Network {
    pub embeddings: MappedRows,
    pub rotary: Rotary,
    pub layers: Vec<Layer>,
    pub final_norm: Norm,
    /// From a final state to the logit of each token.
    pub output: Box<dyn Projection>,
    pub heads: Heads,
    pub runtime: Runtime,
}

pub struct Layer {
    pub attention_norm: Norm,
    pub query_key_value: Box<dyn Projection>,
    pub attention_output: Box<dyn Projection>,
    pub feed_forward_norm: Norm,
    pub gate: Box<dyn Projection>,
    pub expand: Box<dyn Projection>,
    pub contract: Box<dyn Projection>,
}

pub struct Norm {
    pub weight: Tensor,
    pub epsilon: f64,
}

/// The tokens of several texts, end to end.
#[derive(Default)]
pub struct Rows {
    tokens: Vec<i64>,
    positions: Vec<i64>,
    /// How many each text has.
    pub lengths: Vec<i64>,
}

impl Rows {
    /// Adds tokens that follow `past` others in their text.
    pub fn push(&mut self, past: usize, tokens: &[u32]) {
        self.tokens.extend(tokens.iter().map(|&token| i64::from(token)));
        self.positions.extend((past as i64..).take(tokens.len()));
        self.lengths.push(tokens.len() as i64);
    }
}

impl Network {
    /// The final state of each row.
    ///
    /// `attend` gets a layer's index, queries, and keys with values. It knows which earlier tokens
    /// each text sees, which is all that differs between tuning and generation.
    pub fn states(
        &self,
        rows: &Rows,
        mut attend: impl FnMut(usize, &Tensor, &Tensor) -> Tensor,
    ) -> Tensor {
        let rotation = self.rotary.at(&rows.positions);
        let mut states = self.runtime.cast(&self.embeddings.gather(&rows.tokens));
        for (index, layer) in self.layers.iter().enumerate() {
            states = layer.forward(&states, &rotation, self.heads, |queries, keys_values| {
                attend(index, queries, keys_values)
            });
        }
        self.final_norm.forward(&states)
    }
}

impl Layer {
    fn forward(
        &self,
        states: &Tensor,
        rotation: &Rotation,
        heads: Heads,
        attend: impl FnOnce(&Tensor, &Tensor) -> Tensor,
    ) -> Tensor {
        let Heads { groups, group_size, width } = heads;
        let projected = self.query_key_value.forward(&self.attention_norm.forward(states));
        let parts = projected
            .view([-1, heads.queries() + 2 * groups, width])
            .split_with_sizes([heads.queries() + groups, groups], 1);
        let turned = rotation.apply(&parts[0]).split_with_sizes([heads.queries(), groups], 1);
        let queries = turned[0].view([-1, groups, group_size, width]).transpose(0, 1);
        let keys_values = Tensor::stack(&[turned[1].transpose(0, 1), parts[1].transpose(0, 1)], 0);

        let attended = attend(&queries.reshape([1, groups, -1, width]), &keys_values)
            .view([groups, -1, group_size * width])
            .transpose(0, 1)
            .reshape([-1, heads.queries() * width]);
        let states = self.attention_output.forward_add(&attended, states);

        let normal = self.feed_forward_norm.forward(&states);
        let gated = self.gate.forward(&normal).silu() * self.expand.forward(&normal);
        self.contract.forward_add(&gated, &states)
    }
}

impl Norm {
    fn forward(&self, states: &Tensor) -> Tensor {
        states.rms_norm(self.weight.size(), Some(&self.weight), self.epsilon)
    }
}
