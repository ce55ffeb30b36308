//! The layers above the encoder.
//!
//! A tag's confidence is the chance that its words, or its gap, are in an error, times the chance
//! that an error there has this tag on exactly this span. A detector's heads already know the
//! first, so the few tagged examples have only the second to teach.

use bart_features::WordStates;
use ged_heads::{Features, Head, HeadOutputs, Shape, Task};
use model_runtime::{Linear, Random, Runtime, Weights, dropout_mask};
use tch::{Kind, Tensor};

use super::outputs::{LONGEST_SPAN, Outputs, on};
use super::sentence::{SPELLING_COLUMNS, Sentence};
use crate::Error;

/// A word speaks for a tag on itself alone, and as the first, the last or any word of a phrase.
const ROLES: i64 = 4;

/// Adam moves every weight at one pace, so the few telling inputs are made louder than the many.
const LOUD: f64 = 60.0;

/// The same for the chances of the detector's types, which share a total of 1.
const LOUDER: f64 = 200.0;

const DROPOUT: f64 = 0.3;

const LAYERS: [&str; 3] = ["tags.word", "tags.gap", "tags.length"];

pub struct Network {
    /// For words, and for gaps.
    heads: [Head; 2],
    word_tags: Linear,
    gap_tags: Linear,
    /// From a phrase's length.
    length_tags: Linear,
}

impl Network {
    /// A network that finds what the heads find, and cannot name it yet.
    pub fn new(heads: [Head; 2], tags: usize, runtime: Runtime) -> Result<Self, Error> {
        let zeros = |shape: &[i64]| {
            Tensor::zeros(shape, (Kind::Float, runtime.tch_device())).set_requires_grad(true)
        };
        Self::build(heads, tags, |_, inputs, outputs| {
            Ok(Linear { weight: zeros(&[outputs, inputs]), bias: zeros(&[outputs]) })
        })
    }

    pub fn load(shapes: [Shape; 2], tags: usize, weights: &Weights<'_>) -> Result<Self, Error> {
        if shapes.map(|shape| shape.task) != Task::BOTH {
            return Err(Error::Manifest("it must have a word head and a gap head"));
        }
        let heads = [Head::load(shapes[0], weights)?, Head::load(shapes[1], weights)?];
        Self::build(heads, tags, |name, inputs, outputs| {
            Linear::load(weights, name, inputs, outputs)
        })
    }

    fn build(
        heads: [Head; 2],
        tags: usize,
        layer: impl Fn(&str, i64, i64) -> Result<Linear, model_runtime::Error>,
    ) -> Result<Self, Error> {
        let [word, gap] = heads.each_ref().map(|head| {
            let Shape { task, layout, hidden, types } = head.shape();
            hidden.map_or(layout.width(task), usize::from) + usize::from(types)
        });
        let word = word + heads[0].shape().layout.states + SPELLING_COLUMNS + 2;
        let ([words, gaps, lengths], tags) = (LAYERS, tags as i64);
        Ok(Self {
            heads,
            word_tags: layer(words, word as i64, ROLES * tags)?,
            gap_tags: layer(gaps, gap as i64, tags)?,
            length_tags: layer(lengths, LONGEST_SPAN as i64, tags)?,
        })
    }

    pub fn shapes(&self) -> [Shape; 2] {
        self.heads.each_ref().map(Head::shape)
    }

    pub fn parameters(&self) -> Vec<(String, Tensor)> {
        let layers = [&self.word_tags, &self.gap_tags, &self.length_tags].into_iter().zip(LAYERS);
        let own = layers.flat_map(|(layer, name)| layer.parameters(name));
        self.heads.iter().flat_map(Head::parameters).chain(own).collect()
    }

    /// With a source of randomness it applies dropout.
    pub fn forward(
        &self,
        states: WordStates,
        batch: &[&Sentence],
        mut random: Option<&mut Random>,
    ) -> Result<Outputs, Error> {
        let (runtime, mut vectors) = (states.runtime(), states.tensor());
        let features = Features::with_zero_columns(states, self.shapes()[0].layout.syntax);
        let word = self.heads[0].outputs(&features, random.as_deref_mut())?;
        let gap = self.heads[1].outputs(&features, random.as_deref_mut())?;
        if let Some(random) = random {
            vectors = &vectors * dropout_mask(&vectors.size(), DROPOUT, random, runtime);
        }

        let mut starts = vec![0];
        starts.extend(batch.iter().scan(0, |row, sentence| {
            *row += sentence.len();
            Some(*row)
        }));
        let spelling = batch.iter().flat_map(|sentence| sentence.spelling()).flatten();
        let spelling = on(&vectors, spelling.map(f32::from)).view([-1, SPELLING_COLUMNS as i64]);
        let neighbours = neighbours(&word.wrong.detach().sigmoid(), &starts);
        let inputs =
            [vectors.to_kind(Kind::Float), evidence(&word), spelling * LOUD, neighbours * LOUD];
        let lengths = Tensor::eye(LONGEST_SPAN as i64, (Kind::Float, vectors.device())) * LOUD;
        Ok(Outputs {
            length_tags: self.length_tags.forward(&lengths),
            starts,
            roles: self.word_tags.forward(&Tensor::cat(&inputs, 1)).chunk(ROLES, 1),
            gap_tags: self.gap_tags.forward(&evidence(&gap)),
            wrong: [word.wrong, gap.wrong],
        })
    }
}

/// A head's hidden units, and the chance that it gives each of the detector's error types.
fn evidence(head: &HeadOutputs) -> Tensor {
    let types = head.types.iter().map(|logits| logits.softmax(1, Kind::Float) * LOUDER);
    Tensor::cat(&[head.units.shallow_clone()].into_iter().chain(types).collect::<Vec<_>>(), 1)
}

/// For each word, the values of the words before and after it in its sentence, or 0.
fn neighbours(values: &Tensor, starts: &[usize]) -> Tensor {
    let padded = values.constant_pad_nd([1, 0]);
    let rows = starts.windows(2).flat_map(|sentence| {
        let row =
            |word: usize| if (sentence[0] + 1..=sentence[1]).contains(&word) { word } else { 0 };
        (sentence[0]..sentence[1]).flat_map(move |word| [row(word) as i64, row(word + 2) as i64])
    });
    padded.index_select(0, &on(values, rows)).view([-1, 2])
}
