//! Fitting a [`Logistic`] by AdaGrad, regularised by dropout of features and by stopping early.
//!
//! Three things make it quick. A rare feature has weights only for the classes that it was seen
//! with, as in classic maximum-entropy tools. A common one has them all, side by side, so its sums
//! are vectorised. And an example that is already right changes nothing.

use std::ops::{Range, RangeInclusive};

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::key::{Key, KeyIndex, KeyMap};
use super::logistic::{Logistic, Weight, softmax};

/// Passes over the examples. Few examples get more, to make up [`MIN_STEPS`].
const EPOCHS: RangeInclusive<usize> = 10..=100;
const MIN_STEPS: usize = 30_000;
/// What each weight's sum of squared gradients starts from. A large one keeps a rare feature from
/// taking as long a step as a common one, which would let it learn its examples by heart.
const INITIAL_SQUARES: f32 = 10.0;
/// An example whose class has this probability is left alone.
const SETTLED: f32 = 0.99;
/// A large model drops the weights below this, and the features with none above the next. That
/// halves it at no cost.
const NEGLIGIBLE_WEIGHT: f32 = 0.025;
const NEGLIGIBLE_FEATURE: f32 = 0.06;
/// A model with fewer features drops less, since easy data leaves all its weights small.
const MANY_FEATURES: f32 = 200_000.0;
/// The square of a far smaller gradient would be a subnormal number, and those are very slow.
const NEGLIGIBLE_GRADIENT: f32 = 1e-6;

/// The settings that depend on the kind of features. They were chosen on FCE dev, GERA dev and a
/// part of W&I train.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    /// The first epoch's learning rate, which then falls in a line to 0.
    rate: f32,
    /// The share of an example's features that a step sees.
    kept: f32,
    /// A feature is common if it was seen with several classes, and one in this many.
    common: usize,
}

impl Recipe {
    /// For a few features, each with something of its own to say.
    pub const PLAIN: Self = Self { rate: 1.0, kept: 1.0, common: 32 };
    /// For many that overlap.
    pub const REDUNDANT: Self = Self { rate: 0.3, kept: 0.75, common: 4 };
}

/// Examples with their features numbered from 0.
#[derive(Default)]
pub(super) struct Examples {
    numbers: KeyMap<u32>,
    features: Vec<u32>,
    /// Each example's features and class.
    rows: Vec<(Range<usize>, u16)>,
}

impl Examples {
    pub fn push(&mut self, features: &[Key], class: u16) {
        let start = self.features.len();
        for &feature in features {
            let next = self.numbers.len() as u32;
            self.features.push(*self.numbers.entry(feature).or_insert(next));
        }
        self.rows.push((start..self.features.len(), class));
    }

    /// Calls `visit` once for each feature and class that occur together, by rising class.
    fn each_pair(&self, mut visit: impl FnMut(usize, u16)) {
        let mut last = vec![None; self.numbers.len()];
        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort_by_key(|(_, class)| class);
        for (features, class) in rows {
            for &feature in &self.features[features.clone()] {
                if last[feature as usize].replace(*class) != Some(*class) {
                    visit(feature as usize, *class);
                }
            }
        }
    }
}

/// Where one feature's weights lie.
#[derive(Clone, Copy)]
struct Row {
    start: u32,
    length: u32,
}

impl Row {
    fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

/// The weights as they are learned. A row as long as there are classes has them in order.
struct Table {
    rows: Vec<Row>,
    classes: Vec<u16>,
    weights: Vec<f32>,
    /// Each weight's sum of squared gradients.
    squares: Vec<f32>,
}

impl Table {
    fn new(examples: &Examples, classes: usize, common: usize) -> Self {
        let mut counts = vec![0; examples.numbers.len()];
        examples.each_pair(|feature, _| counts[feature] += 1);
        let (mut rows, mut columns) = (Vec::with_capacity(counts.len()), Vec::new());
        for count in &mut counts {
            let length = if *count > 1 && *count * common >= classes { classes } else { *count };
            rows.push(Row { start: columns.len() as u32, length: length as u32 });
            columns.extend(0..length as u16);
            *count = 0;
        }
        examples.each_pair(|feature, class| {
            if rows[feature].length as usize != classes {
                columns[rows[feature].start as usize + counts[feature]] = class;
                counts[feature] += 1;
            }
        });
        let size = columns.len();
        Self {
            rows,
            classes: columns,
            weights: vec![0.0; size],
            squares: vec![INITIAL_SQUARES; size],
        }
    }

    fn score(&self, rows: &[Row], scores: &mut [f32]) {
        scores.fill(0.0);
        for row in rows {
            let weights = &self.weights[row.range()];
            if weights.len() == scores.len() {
                scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight);
            } else {
                for (&class, weight) in self.classes[row.range()].iter().zip(weights) {
                    scores[usize::from(class)] += weight;
                }
            }
        }
    }

    fn descend(&mut self, rows: &[Row], gradient: &[f32], rate: f32) {
        let step = |(weight, square): (&mut f32, &mut f32), gradient: f32| {
            *square += gradient * gradient;
            *weight -= rate * gradient / square.sqrt();
        };
        for row in rows {
            let cells = self.weights[row.range()].iter_mut().zip(&mut self.squares[row.range()]);
            if cells.len() == gradient.len() {
                cells.zip(gradient).for_each(|(cell, &gradient)| step(cell, gradient));
            } else {
                let classes = &self.classes[row.range()];
                cells.zip(classes).for_each(|(cell, &at)| step(cell, gradient[usize::from(at)]));
            }
        }
    }

    /// The weights that matter, scaled for examples that have all their features.
    fn into_logistic(self, numbers: KeyMap<u32>, classes: usize, scale: f32) -> Logistic {
        let size = (numbers.len() as f32 / MANY_FEATURES).min(1.0);
        let kept = |number: u32| {
            let cells = self.rows[number as usize].range();
            let cells = cells.map(|cell| (self.classes[cell], self.weights[cell] * scale));
            cells.filter(move |(_, weight)| weight.abs() >= size * NEGLIGIBLE_WEIGHT)
        };
        let matters = |(_, weight): (u16, f32)| weight.abs() >= size * NEGLIGIBLE_FEATURE;
        let used = numbers.into_iter().filter(|&(_, number)| kept(number).any(matters));
        let (features, numbers) = KeyIndex::split(used.collect());
        let (mut starts, mut weights) = (vec![0], Vec::new());
        for number in numbers {
            weights.extend(kept(number).map(|(class, weight)| Weight::new(class, weight)));
            starts.push(weights.len() as u32);
        }
        Logistic { classes, features, starts, weights }
    }
}

/// The same examples and seed give the same weights.
pub(super) fn fit(mut examples: Examples, classes: usize, recipe: Recipe, seed: u64) -> Logistic {
    let mut table = Table::new(&examples, classes, recipe.common);
    let epochs = (MIN_STEPS / examples.rows.len().max(1)).clamp(*EPOCHS.start(), *EPOCHS.end());
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut scores, mut draws, mut rows) = (vec![0.0; classes], Vec::new(), Vec::new());
    for epoch in 0..epochs {
        let rate = recipe.rate * (1.0 - epoch as f32 / epochs as f32);
        examples.rows.shuffle(&mut random);
        for (features, class) in &examples.rows {
            draws.resize(features.len(), 0);
            random.fill_bytes(&mut draws);
            // Dropout without a branch, which could not be predicted.
            rows.resize(features.len(), Row { start: 0, length: 0 });
            let mut kept = 0;
            for (&feature, &draw) in examples.features[features.clone()].iter().zip(&draws) {
                rows[kept] = table.rows[feature as usize];
                kept += usize::from(f32::from(draw) < recipe.kept * 256.0);
            }
            table.score(&rows[..kept], &mut scores);
            softmax(&mut scores);
            if scores[usize::from(*class)] < SETTLED {
                scores[usize::from(*class)] -= 1.0;
                let tiny = scores.iter_mut().filter(|score| score.abs() < NEGLIGIBLE_GRADIENT);
                tiny.for_each(|score| *score = 0.0);
                table.descend(&rows[..kept], &scores, rate);
            }
        }
    }
    table.into_logistic(examples.numbers, classes, recipe.kept)
}
