//! The tensors of a detector, and the way from pieces to scores.

use bart_features::{Encoder, EncoderOptions, Pieces};
use ged_heads::{Features, Head, Layout, PAPER_SYNTAX_COLUMNS, Shape, Task};
use m2_labels::{Position, Scores};
use model_runtime::Weights;

use crate::{DetectorModel, Error, LoadOptions};

pub struct Scorer {
    pub encoder: Encoder,
    word_head: Head,
    gap_head: Option<Head>,
}

impl Scorer {
    pub fn load(
        DetectorModel(model): &DetectorModel,
        options: &LoadOptions,
    ) -> Result<Self, Error> {
        let (manifest, runtime) = (&model.manifest, options.runtime);
        let weights = Weights::from_bytes(&model.weights, "the model's weights file", runtime)?;
        let loading =
            EncoderOptions { runtime, progress: options.progress.clone(), ..Default::default() };
        let encoder =
            Encoder::load_matching(&manifest.encoder, options.encoder.as_ref(), &loading)?;

        let layout = Layout { states: encoder.width(), syntax: PAPER_SYNTAX_COLUMNS };
        let head = |shape: Shape, task| {
            if (shape.task, shape.layout) != (task, layout) {
                return Err(Error::Manifest("a head does not fit its task or its features"));
            }
            Ok(Head::load(shape, &weights)?)
        };
        let word_head = head(manifest.word_head, Task::Word)?;
        let gap_head = manifest.gap_head.map(|shape| head(shape, Task::Gap)).transpose()?;
        Ok(Self { encoder, word_head, gap_head })
    }

    pub fn score(&self, sentences: &[Pieces]) -> Result<Vec<Scores>, Error> {
        let features = Features::without_syntax(self.encoder.encode(sentences)?);
        let words = self.word_head.scores(&features)?;
        let gaps = self.gap_head.as_ref().map(|head| head.scores(&features)).transpose()?;
        if words.iter().chain(gaps.iter().flatten()).any(|score| score.is_nan()) {
            return Err(Error::Inference(
                "a score is not a number, so the weights are damaged".into(),
            ));
        }

        let (mut words, mut gaps) = (words.into_iter(), gaps.into_iter().flatten());
        let sentence = |&length| {
            Scores::from_fn(length, |position| match position {
                Position::Word(_) => words.next().unwrap_or(0.0),
                // An empty sentence is an empty line, from which nothing is missing.
                Position::Gap(_) => gaps.next().filter(|_| length > 0).unwrap_or(0.0),
            })
        };
        Ok(features.lengths().iter().map(sentence).collect())
    }
}
