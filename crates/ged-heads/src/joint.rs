//! Training a head together with its encoder's adapters, whose loop lies with the caller.

use std::hash::{Hash, Hasher};

use model_runtime::{Random, dropout_mask};
use tch::{Reduction, Tensor};

use crate::error::check_count;
use crate::{Error, Features, Head, Shape};

const DROPOUT: f64 = 0.1;

/// How much naming an error's type counts beside finding the error.
const TYPE_WEIGHT: f64 = 0.5;

/// What a head should say about one word or gap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target {
    /// How likely an error is: 0 or 1 for a label.
    pub wrong: f32,
    /// Its type, where that is known.
    pub error_type: Option<u16>,
}

impl Hash for Target {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.wrong.to_bits(), self.error_type).hash(state);
    }
}

/// A head's tensors, with a row for each decision: for model authors, who build on them.
#[derive(Debug)]
pub struct HeadOutputs {
    /// What its last layers see.
    pub units: Tensor,
    /// The logit of an error.
    pub wrong: Tensor,
    /// The logit of each type, if it knows types.
    pub types: Option<Tensor>,
}

impl Head {
    /// Its outputs, with gradients to the head and the encoder. With a source of randomness it
    /// applies dropout.
    pub fn outputs(
        &self,
        features: &Features,
        random: Option<&mut Random>,
    ) -> Result<HeadOutputs, Error> {
        self.check_layout(features)?;
        let (task, runtime) = (self.shape.task, features.runtime());
        let rows = features.rows(task);
        let mask = self.shape.hidden.zip(random).map(|(units, random)| {
            let decisions = rows.len() / task.sides();
            dropout_mask(&[decisions as i64, units.into()], DROPOUT, random, runtime)
        });
        let units = self.units(&features.inputs(task, &rows), mask.as_ref());
        let wrong = self.output.forward(&units).squeeze_dim(1);
        let types = self.types.as_ref().map(|types| types.forward(&units));
        Ok(HeadOutputs { units, wrong, types })
    }

    /// The loss, summed over these decisions, with gradients to the head and the encoder.
    pub fn loss(
        &self,
        features: &Features,
        targets: &[Target],
        random: &mut Random,
    ) -> Result<Tensor, Error> {
        let HeadOutputs { units, wrong: logits, types } = self.outputs(features, Some(random))?;
        check_count("targets", logits.numel(), targets.len())?;

        let wrong: Vec<_> = targets.iter().map(|target| target.wrong).collect();
        let wrong = Tensor::from_slice(&wrong).to_device(units.device());
        let finding =
            logits.binary_cross_entropy_with_logits(&wrong, None::<Tensor>, None, Reduction::Sum);

        let Some(types) = types else { return Ok(finding) };
        let known = |target: &Target| target.error_type.filter(|&index| index < self.shape.types);
        let named: Vec<_> =
            targets.iter().map(|target| known(target).map_or(-1, i64::from)).collect();
        let named = Tensor::from_slice(&named).to_device(units.device());
        let naming = types.cross_entropy_loss(&named, None::<Tensor>, Reduction::Sum, -1, 0.0);
        Ok(finding + TYPE_WEIGHT * naming)
    }

    /// Starts from what another head has learned, if it has the same inputs and hidden layer.
    /// `same_types` pairs this head's types with the other's.
    pub fn inherit(&mut self, other: &Self, same_types: impl IntoIterator<Item = (u16, u16)>) {
        if self.shape != (Shape { types: self.shape.types, ..other.shape }) {
            return;
        }
        let _no_grad = tch::no_grad_guard();
        let hidden = self.hidden.as_mut().zip(other.hidden.as_ref());
        for (to, from) in hidden.into_iter().chain([(&mut self.output, &other.output)]) {
            to.weight.copy_(&from.weight);
            to.bias.copy_(&from.bias);
        }
        let Some((to, from)) = self.types.as_ref().zip(other.types.as_ref()) else { return };
        let exist =
            |&(ours, theirs): &(u16, u16)| ours < self.shape.types && theirs < other.shape.types;
        for (ours, theirs) in same_types.into_iter().filter(exist) {
            to.weight.get(ours.into()).copy_(&from.weight.get(theirs.into()));
            to.bias.get(ours.into()).copy_(&from.bias.get(theirs.into()));
        }
    }
}
