//! Self-attention within each of the sequences that lie end to end in one matrix.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use tch::{Device, Kind, Tensor};

use crate::unchecked::host::{Owned, in_parallel, view};

const LANES: usize = 16;

/// The width of a head that our own kernel takes: that of nearly every encoder.
const HEAD: usize = 4 * LANES;

/// How many queries share one pass over the keys and values.
const QUERIES: usize = 4;

/// Attention with no mask, for sequences of these lengths. Each row of the input holds a query, a
/// key and a value, and each of those is cut into `heads` parts.
pub fn self_attention(query_key_value: &Tensor, lengths: &[usize], heads: usize) -> Tensor {
    if query_key_value.device() != Device::Cpu {
        return by_run(query_key_value, lengths, heads as i64);
    }
    // On a sentence, libtorch spends longer setting up than computing, above all in bfloat16.
    let floats = query_key_value.to_kind(Kind::Float);
    let shape = [lengths.iter().sum::<usize>(), 3 * heads * HEAD].map(|size| size as i64);
    let attended = if floats.size() == shape && !floats.requires_grad() && has_fused_multiply_add()
    {
        by_sequence(&floats.contiguous(), lengths, heads)
    } else {
        by_run(&floats, lengths, heads as i64)
    };
    attended.to_kind(query_key_value.kind())
}

fn has_fused_multiply_add() -> bool {
    #[cfg(target_arch = "x86_64")]
    return Level::new().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    cfg!(target_arch = "aarch64")
}

/// libtorch's attention, once for each run of equal lengths.
fn by_run(query_key_value: &Tensor, lengths: &[usize], heads: i64) -> Tensor {
    let runs = || lengths.chunk_by(usize::eq).map(|run| (run.len() as i64, run[0] as i64));
    let attend = |(rows, (count, length)): (&Tensor, (i64, i64))| {
        let parts = rows.view([count, length, 3, heads, -1]).permute([2, 0, 3, 1, 4]).unbind(0);
        let (query, key, value, mask) = (&parts[0], &parts[1], &parts[2], None::<Tensor>);
        Tensor::scaled_dot_product_attention(query, key, value, mask, 0.0, false, None, false)
            .transpose(1, 2)
            .reshape([count * length, -1])
    };
    let rows: Vec<_> = runs().map(|(count, length)| count * length).collect();
    let parts = query_key_value.split_with_sizes(rows, 0);
    Tensor::cat(&parts.iter().zip(runs()).map(attend).collect::<Vec<_>>(), 0)
}

fn by_sequence(query_key_value: &Tensor, lengths: &[usize], heads: usize) -> Tensor {
    let mut output = Owned::empty::<f32>([lengths.iter().sum(), heads * HEAD]);
    let (mut inputs, mut outputs) =
        (view(query_key_value).as_chunks().0, output.values().as_chunks_mut().0);
    let jobs = lengths.iter().map(move |length| {
        (inputs.split_off(..length * 3 * heads), outputs.split_off_mut(..length * heads))
    });
    let level = Level::new();
    in_parallel(jobs, |(input, output)| {
        if let Some((input, output)) = input.zip(output) {
            dispatch!(level, simd => attend(simd, input, output, heads));
        }
    });
    output.into_tensor()
}

/// One sequence, whose rows are cut into heads.
#[inline(always)]
fn attend<S: Simd>(simd: S, input: &[[f32; HEAD]], output: &mut [[f32; HEAD]], heads: usize) {
    let length = output.len() / heads;
    let (zero, groups) = (f32x16::splat(simd, 0.0), length.div_ceil(LANES));
    // Each lane is one key, so that a score needs no sum across lanes.
    let mut keys = vec![[[0.0; LANES]; HEAD]; groups];
    let mut weights = vec![0.0; QUERIES * groups * LANES];

    for head in 0..heads {
        let part = |row: usize, which: usize| &input[(3 * row + which) * heads + head];
        for row in 0..length {
            for (channel, &value) in keys[row / LANES].iter_mut().zip(part(row, 1)) {
                channel[row % LANES] = value;
            }
        }
        for first in (0..length).step_by(QUERIES) {
            let rows: [_; QUERIES] = std::array::from_fn(|index| (first + index).min(length - 1));
            let queries = rows.map(|row| part(row, 0));
            for (group, keys) in keys.iter().enumerate() {
                let mut sums = [zero; QUERIES];
                for (channel, keys) in keys.iter().enumerate() {
                    let keys = f32x16::load_array_ref(simd, keys);
                    for (sum, query) in sums.iter_mut().zip(queries) {
                        *sum = keys.mul_add(query[channel], *sum);
                    }
                }
                for (index, sum) in sums.into_iter().enumerate() {
                    sum.store_slice(&mut weights[(index * groups + group) * LANES..][..LANES]);
                }
            }
            for scores in weights.chunks_mut(groups * LANES) {
                scores[length..].fill(f32::NEG_INFINITY);
                softmax(simd, scores);
            }

            let mut sums = [[zero; HEAD / LANES]; QUERIES];
            for row in 0..length {
                let values = part(row, 2).as_chunks().0;
                for (index, sums) in sums.iter_mut().enumerate() {
                    let weight = weights[index * groups * LANES + row];
                    for (sum, values) in sums.iter_mut().zip(values) {
                        *sum = f32x16::load_array_ref(simd, values).mul_add(weight, *sum);
                    }
                }
            }
            for (row, sums) in rows.into_iter().zip(sums) {
                for (sum, to) in sums.into_iter().zip(output[row * heads + head].as_chunks_mut().0)
                {
                    sum.store_array(to);
                }
            }
        }
    }
}

/// The softmax of the scores over the root of a head's width.
#[inline(always)]
fn softmax<S: Simd>(simd: S, scores: &mut [f32]) {
    let groups = scores.as_chunks_mut().0;
    let (mut highest, mut total) = (f32x16::splat(simd, f32::MIN), f32x16::splat(simd, 0.0));
    for group in &*groups {
        highest = highest.max(f32x16::load_array_ref(simd, group));
    }
    let (highest, factor) = (highest.reduce_max(), std::f32::consts::LOG2_E / HEAD.isqrt() as f32);
    for group in &mut *groups {
        let powers = exp2((f32x16::load_array_ref(simd, group) - highest) * factor, simd);
        total += powers;
        powers.store_array(group);
    }
    let share = total.reduce_sum().recip();
    for group in groups {
        (f32x16::load_array_ref(simd, group) * share).store_array(group);
    }
}

/// 2 to a power of at most 0: a Taylor series for the fraction, and the whole part as an exponent.
#[inline(always)]
fn exp2<S: Simd>(power: f32x16<S>, simd: S) -> f32x16<S> {
    let power = power.max(-60.0);
    let whole = power.round_ties_even();
    let (rest, mut series) = ((power - whole) * std::f32::consts::LN_2, f32x16::splat(simd, 1.0));
    for term in (1..=6).rev() {
        series = (rest * (term as f32).recip()).mul_add(series, 1.0);
    }
    let exponent: fearless_simd::i32x16<S> = (whole + 127.0).to_int();
    series * (exponent << 23).bitcast::<f32x16<S>>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Runtime, seeded, uniform};

    #[test]
    fn our_kernel_gives_libtorchs_result() {
        let (lengths, heads) = ([1, 2, 5, 5, 16, 17, 33, 256], 3);
        let shape = [lengths.iter().sum::<usize>(), 3 * heads * HEAD].map(|size| size as i64);
        for size in [0.1, 1.0, 9.0] {
            let input = uniform(&shape, size, &mut seeded(1, 0), Runtime::default());
            let input = input.detach().to_device(Device::Cpu);
            let expected = by_run(&input, &lengths, heads as i64);
            let tolerance = 1e-4 * f64::from(size);
            assert!(
                by_sequence(&input, &lengths, heads).allclose(&expected, 0.0, tolerance, false)
            );
        }
    }
}
