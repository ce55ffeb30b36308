//! Multinomial logistic regression on binary features, once it is trained.

use super::key::{Key, KeyIndex};

/// Weights are stored in steps of one over this, which changes no probability by much.
const STEPS: f32 = 1024.0;

/// A weight in the low half, and its class in the high half.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Weight(pub u32);

impl Weight {
    pub fn new(class: u16, value: f32) -> Self {
        Self(u32::from(class) << 16 | u32::from(((value * STEPS).round() as i16).cast_unsigned()))
    }

    pub fn class(self) -> usize {
        (self.0 >> 16) as usize
    }

    fn value(self) -> f32 {
        f32::from((self.0 as u16).cast_signed()) / STEPS
    }
}

/// Only the weights that matter, in a row for each feature.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Logistic {
    pub classes: usize,
    pub features: KeyIndex,
    /// Where each row starts, and then where the last ends.
    pub starts: Vec<u32>,
    pub weights: Vec<Weight>,
}

impl Logistic {
    /// Whether the parts agree, as those read from a file might not.
    pub fn is_sound(&self) -> bool {
        self.classes > 0
            && self.starts.len() == self.features.keys().len() + 1
            && self.starts.is_sorted()
            && self.starts.last().is_some_and(|&end| end as usize == self.weights.len())
            && self.weights.iter().all(|weight| weight.class() < self.classes)
    }

    /// The probability of each class.
    pub fn probabilities(&self, features: &[Key]) -> Vec<f32> {
        let mut scores = vec![0.0; self.classes];
        for row in features.iter().filter_map(|&feature| self.features.find(feature)) {
            for weight in &self.weights[self.starts[row] as usize..self.starts[row + 1] as usize] {
                scores[weight.class()] += weight.value();
            }
        }
        softmax(&mut scores);
        scores
    }
}

pub(super) fn softmax(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - best).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}
