//! Randomness that repeats. libtorch's own generator is shared by the whole process.

use rand::{Rng, RngExt, SeedableRng};
use tch::{Kind, Tensor};

use crate::Runtime;

/// The generator behind every initial weight, shuffle and dropout mask.
pub type Random = rand_chacha::ChaCha8Rng;

/// One of a seed's independent streams. Give each use its own, so that none shifts another.
pub fn seeded(seed: u64, stream: u64) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(stream);
    random
}

/// A trainable float32 tensor, uniform between `-bound` and `bound`.
pub fn uniform(shape: &[i64], bound: f32, random: &mut Random, runtime: Runtime) -> Tensor {
    let values = (0..shape.iter().product()).map(|_| (2.0 * random.random::<f32>() - 1.0) * bound);
    let tensor = Tensor::from_slice(&values.collect::<Vec<_>>()).reshape(shape);
    tensor.to_device(runtime.tch_device()).set_requires_grad(true)
}

/// What to multiply activations by: zero at the given `rate`, and else what keeps their mean.
pub fn dropout_mask(shape: &[i64], rate: f64, random: &mut Random, runtime: Runtime) -> Tensor {
    let mut draws = vec![0; 2 * shape.iter().product::<i64>() as usize];
    random.fill_bytes(&mut draws);
    let draws = Tensor::from_data_size(&draws, shape, Kind::Int16);
    let cut = (rate * 65_536.0).round() as i64 + i64::from(i16::MIN);
    runtime.cast(&draws.ge(cut)) * (1.0 - rate).recip()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Precision;

    #[test]
    fn a_mask_drops_its_rate_keeps_the_mean_and_repeats() {
        let runtime = Runtime::new(None, Some(Precision::F32)).unwrap();
        let mask = |stream| dropout_mask(&[1000, 100], 0.2, &mut seeded(7, stream), runtime);
        assert!((mask(0).eq(0).mean(Kind::Float).double_value(&[]) - 0.2).abs() < 0.005);
        assert!((mask(0).mean(Kind::Float).double_value(&[]) - 1.0).abs() < 0.01);
        assert!(mask(0).equal(&mask(0)) && !mask(0).equal(&mask(1)));
    }
}
