//! The keys and values of the tokens that a text has so far.

use tch::{Kind, Tensor};

use crate::attention::{Causal, split_texts};
use crate::network::{Network, Rows};

/// The least room that a full cache gains.
const GROWTH_TOKENS: usize = 64;

/// It holds float32 in any precision: a processor attends to that faster than to bfloat16.
pub struct Cache {
    /// For each layer, 2 × groups × capacity × width.
    layers: Vec<Tensor>,
    length: usize,
    capacity: usize,
}

impl Cache {
    pub fn new(network: &Network, capacity: usize) -> Self {
        let shape = [2, network.heads.groups, capacity as i64, network.heads.width];
        let layer = |_| Tensor::empty(shape, (Kind::Float, network.runtime.tch_device()));
        Self { layers: network.layers.iter().map(layer).collect(), length: 0, capacity }
    }

    /// How many tokens of this model's caches fit in so many bytes.
    pub fn tokens_in(network: &Network, bytes: usize) -> usize {
        let values =
            2 * network.layers.len() * (network.heads.groups * network.heads.width) as usize;
        bytes / (values * size_of::<f32>())
    }

    /// How many tokens it holds.
    pub fn len(&self) -> usize {
        self.length
    }

    /// A copy with room for more than `tokens` in all.
    pub fn copy_for(&self, network: &Network, tokens: usize) -> Self {
        let copy = Self::new(network, tokens + GROWTH_TOKENS.max(tokens / 8));
        let held = |layer: &Tensor| layer.narrow(2, 0, self.length as i64);
        for (new, old) in copy.layers.iter().zip(&self.layers) {
            held(new).copy_(&held(old));
        }
        Self { length: self.length, ..copy }
    }

    /// Adds tokens to each text in one pass, and gives their final states, end to end.
    pub fn extend(network: &Network, texts: &mut [(&mut Self, &[u32])]) -> Tensor {
        let (mut rows, mut attentions) = (Rows::default(), Vec::new());
        for (cache, tokens) in texts.iter_mut() {
            let length = cache.length + tokens.len();
            if length > cache.capacity {
                **cache = cache.copy_for(network, length);
            }
            rows.push(cache.length, tokens);
            attentions.push(Causal::new(
                cache.length,
                tokens.len(),
                network.heads,
                network.runtime,
            ));
            cache.length = length;
        }
        network.states(&rows, |layer, queries, keys_values| {
            let [exact_queries, keys_values] =
                [queries, keys_values].map(|t| t.to_kind(Kind::Float));
            let parts = split_texts(&exact_queries, &keys_values, &rows.lengths, network.heads);
            let mut attended = Vec::with_capacity(texts.len());
            for (((queries, new), (cache, tokens)), causal) in parts.zip(&*texts).zip(&attentions) {
                let (store, end, count) = (&cache.layers[layer], cache.length, tokens.len());
                store.narrow(2, (end - count) as i64, count as i64).copy_(&new);
                attended.push(causal.attend(&queries, &store.narrow(2, 0, end as i64)));
            }
            Tensor::cat(&attended, 2).to_kind(queries.kind())
        })
    }
}
