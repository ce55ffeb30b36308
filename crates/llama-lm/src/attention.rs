//! Causal grouped-query attention over one text.
//!
//! Queries are 1 × groups × (tokens · group size) × width: the heads that share keys are rows of
//! one matrix, so no key is repeated. Keys and values are 2 × groups × tokens × width.

use model_runtime::Runtime;
use tch::{Kind, Tensor};

use crate::config::Heads;

/// How many tokens attend at once. Each block skips the keys that come after it.
const BLOCK_TOKENS: usize = 128;

/// Up to this many tokens, libtorch's fused kernel is the faster. Beyond it, plain products in
/// blocks take under half its time on a processor.
const FUSED_TOKENS: usize = 16;

/// How some new tokens of a text attend to themselves and to those before them, in every layer.
pub struct Causal {
    blocks: Vec<Block>,
    is_fused: bool,
    kind: Kind,
    scale: f64,
}

struct Block {
    query_rows: i64,
    keys: i64,
    /// Minus infinity where a key follows its query. One token needs none.
    mask: Option<Tensor>,
}

impl Causal {
    pub fn new(past: usize, new: usize, heads: Heads, runtime: Runtime) -> Self {
        let is_fused = new <= FUSED_TOKENS;
        let kind = if is_fused { Kind::Float } else { runtime.kind() };
        let block = |start: usize| {
            let (tokens, before) = (BLOCK_TOKENS.min(new - start) as i64, (past + start) as i64);
            let (query_rows, keys) = (tokens * heads.group_size, before + tokens);
            let mask = (tokens > 1).then(|| {
                Tensor::full([tokens, keys], f64::NEG_INFINITY, (kind, runtime.tch_device()))
                    .triu_(before + 1)
                    .repeat_interleave_self_int(heads.group_size, 0, query_rows)
            });
            Block { query_rows, keys, mask }
        };
        let blocks = (0..new).step_by(BLOCK_TOKENS).map(block).collect();
        Self { blocks, is_fused, kind, scale: (heads.width as f64).sqrt().recip() }
    }

    /// The result has the shape and the precision of `queries`.
    pub fn attend(&self, queries: &Tensor, keys_values: &Tensor) -> Tensor {
        let kind = queries.kind();
        let (queries, keys_values) = (cast(queries, self.kind), cast(keys_values, self.kind));
        let parts = keys_values.split(1, 0);
        let (keys, values) = (&parts[0], &parts[1]);
        if self.is_fused {
            let mask = self.blocks[0].mask.as_ref();
            let attended = Tensor::scaled_dot_product_attention(
                &queries, keys, values, mask, 0.0, false, self.scale, false,
            );
            return cast(&attended, kind);
        }
        let attend_block = |(queries, block): (&Tensor, &Block)| {
            let mut scores = queries.matmul(&keys.narrow(2, 0, block.keys).transpose(2, 3));
            if let Some(mask) = &block.mask {
                scores += mask;
            }
            scores.softmax(3, self.kind).matmul(&values.narrow(2, 0, block.keys))
        };
        let rows: Vec<_> = self.blocks.iter().map(|block| block.query_rows).collect();
        let queries = (queries * self.scale).split_with_sizes(rows, 2);
        let attended: Vec<_> = queries.iter().zip(&self.blocks).map(attend_block).collect();
        cast(&Tensor::cat(&attended, 2), kind)
    }
}

/// Generation calls this for each text, layer and token, where `to_kind`'s dispatch adds up.
fn cast(tensor: &Tensor, kind: Kind) -> Tensor {
    if tensor.kind() == kind { tensor.shallow_clone() } else { tensor.to_kind(kind) }
}

/// Cuts a layer's queries, and its keys and values, into those of texts with these many tokens.
pub fn split_texts(
    queries: &Tensor,
    keys_values: &Tensor,
    lengths: &[i64],
    heads: Heads,
) -> impl Iterator<Item = (Tensor, Tensor)> + use<> {
    let rows: Vec<_> = lengths.iter().map(|length| length * heads.group_size).collect();
    queries.split_with_sizes(rows, 2).into_iter().zip(keys_values.split_with_sizes(lengths, 2))
}
