use tch::{Kind, Tensor};

use crate::{Error, Weights};

/// How [`AdamW`] updates. The default is PyTorch's, with gradients clipped to a norm of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AdamWSettings {
    /// How slowly the means of the gradient and of its square move.
    pub betas: (f64, f64),
    /// The share of each weight that a step at learning rate 1 takes away.
    pub weight_decay: f64,
    /// The largest norm of all the gradients together.
    pub max_gradient_norm: f64,
}

impl Default for AdamWSettings {
    fn default() -> Self {
        Self { betas: (0.9, 0.999), weight_decay: 0.01, max_gradient_norm: 1.0 }
    }
}

/// AdamW with gradient clipping, on tensors that we own.
#[derive(Debug)]
pub struct AdamW {
    slots: Vec<Slot>,
    settings: AdamWSettings,
    steps: i32,
}

#[derive(Debug)]
struct Slot {
    parameter: Tensor,
    mean: Tensor,
    mean_square: Tensor,
}

impl AdamW {
    /// Updates these trainable tensors in place.
    pub fn new(parameters: impl IntoIterator<Item = Tensor>, settings: AdamWSettings) -> Self {
        let slot = |parameter: Tensor| Slot {
            mean: parameter.zeros_like(),
            mean_square: parameter.zeros_like(),
            parameter,
        };
        Self { slots: parameters.into_iter().map(slot).collect(), settings, steps: 0 }
    }

    /// The moments and the step count, for [`serialize_exact_weights`](crate::serialize_exact_weights).
    pub fn state(&self) -> impl Iterator<Item = (String, Tensor)> {
        let steps = ("adamw.steps".to_owned(), Tensor::from_slice(&[self.steps as f32]));
        self.moments().chain([steps])
    }

    /// Takes up a saved [`state`](Self::state) of the same parameters, in the same order.
    pub fn restore(&mut self, saved: &Weights<'_>) -> Result<(), Error> {
        for (name, mut moment) in self.moments() {
            moment.copy_(&saved.tensor(&name, &moment.size())?);
        }
        self.steps = saved.tensor("adamw.steps", &[1])?.double_value(&[0]) as i32;
        Ok(())
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> usize {
        self.steps.unsigned_abs() as usize
    }

    fn moments(&self) -> impl Iterator<Item = (String, Tensor)> {
        self.slots.iter().enumerate().flat_map(|(index, slot)| {
            [("mean", &slot.mean), ("mean_square", &slot.mean_square)]
                .map(|(name, moment)| (format!("adamw.{index}.{name}"), moment.shallow_clone()))
        })
    }

    /// Takes one step along the gradients that `backward` left, and clears them.
    pub fn step(&mut self, learning_rate: f64) {
        let _no_grad = tch::no_grad_guard();
        let AdamWSettings { betas: (beta1, beta2), weight_decay, max_gradient_norm } =
            self.settings;
        self.steps += 1;

        let gradients = self.slots.iter().map(|slot| slot.parameter.grad()).filter(Tensor::defined);
        let squares =
            gradients.map(|gradient| gradient.square().sum(Kind::Float).double_value(&[]));
        let clip = (max_gradient_norm / (squares.sum::<f64>().sqrt() + 1e-6)).min(1.0);

        for Slot { parameter, mean, mean_square } in &mut self.slots {
            let mut gradient = parameter.grad();
            if !gradient.defined() {
                continue;
            }
            gradient *= clip;
            let _ = mean.lerp_(&gradient, 1.0 - beta1);
            let _ = mean_square.lerp_(&gradient.square_(), 1.0 - beta2);
            let mut spread = (&*mean_square / (1.0 - beta2.powi(self.steps))).sqrt_();
            spread += 1e-8;
            spread *= -(1.0 - beta1.powi(self.steps)) / learning_rate;
            *parameter *= 1.0 - learning_rate * weight_decay;
            let _ = parameter.addcdiv_(mean, &spread);
            parameter.zero_grad();
        }
    }
}

#[cfg(test)]
mod tests {
    use tch::nn::{self, OptimizerConfig};

    use super::*;

    #[test]
    fn it_takes_the_same_steps_as_libtorch() {
        let start = Tensor::from_slice(&[3.0f32, -0.2, 0.01]);
        let loss = |weights: &Tensor| (weights - 0.1).square().sum(Kind::Float);

        let store = nn::VarStore::new(tch::Device::Cpu);
        let theirs = store.root().var_copy("weights", &start);
        let mut reference = nn::AdamW::default().wd(0.01).build(&store, 0.1).unwrap();
        let ours = start.copy().set_requires_grad(true);
        let mut optimiser = AdamW::new([ours.shallow_clone()], AdamWSettings::default());
        for _ in 0..40 {
            reference.backward_step_clip_norm(&loss(&theirs), 1.0);
            loss(&ours).backward();
            optimiser.step(0.1);
        }
        assert!(ours.allclose(&theirs, 0.0, 1e-5, false), "{ours} {theirs}");
        assert!(!ours.allclose(&start, 0.0, 1.0, false));
    }
}
