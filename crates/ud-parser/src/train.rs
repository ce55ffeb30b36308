use std::path::PathBuf;

use bart_features::Encoder;
use model_runtime::{
    AdamW, AdamWSettings, Progress, Runtime, Weights, learning_rate_share, seeded,
    serialize_weights,
};
use model_store::{Model, Provenance};
use rand::seq::SliceRandom;
use tch::Tensor;
use ud_syntax::{Accuracy, Tree};
use xxhash_rust::xxh3::Xxh3;

use crate::batch::batches;
use crate::checkpoint::{Checkpoint, Position};
use crate::labels::Labels;
use crate::layers::{Dropout, Parameters, Source};
use crate::model::ParserManifest;
use crate::network::Network;
use crate::treebank::{Examples, Treebank};
use crate::{Error, ParserModel, StateParser};

const OPTIMISER: AdamWSettings =
    AdamWSettings { betas: (0.9, 0.98), weight_decay: 0.1, max_gradient_norm: 1.0 };

/// How to [`train`] a parser.
#[derive(Clone, Debug)]
pub struct TrainingOptions {
    /// Passes over the training sentences. The default is 24.
    pub epochs: usize,
    /// The highest learning rate. The default is 0.002.
    pub learning_rate: f64,
    /// Decides the initial weights, the order and the dropout.
    pub seed: u64,
    /// The encoder's layers to read, counted from 1. If empty, those at a third, a half, two
    /// thirds and all of its depth.
    pub layers: Vec<usize>,
    /// A folder to save to after each epoch. A run that finds its own checkpoint there goes on
    /// from it, and ends with the model that it would have made without the break.
    pub checkpoint: Option<PathBuf>,
    /// What the manifest says of the data.
    pub provenance: Provenance,
    /// Hears about encoding and each epoch's batches.
    pub progress: Progress,
}

impl Default for TrainingOptions {
    fn default() -> Self {
        Self {
            epochs: 24,
            learning_rate: 2e-3,
            seed: 13,
            layers: Vec::new(),
            checkpoint: None,
            provenance: Provenance::default(),
            progress: Progress::default(),
        }
    }
}

/// How one epoch went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Epoch {
    /// Counted from 1.
    pub number: usize,
    /// The training loss of a word.
    pub loss: f64,
    /// The accuracy on the development sentences.
    pub development: Accuracy,
}

/// Trains a parser on a frozen encoder, and gives the epoch with the best LAS on `development`.
pub fn train(
    training: &[Tree],
    development: &[Tree],
    encoder: &Encoder,
    options: &TrainingOptions,
    mut after_epoch: impl FnMut(Epoch),
) -> Result<ParserModel, Error> {
    check(training, development, options)?;
    let (runtime, manifest) = (encoder.runtime(), untrained_manifest(training, encoder, options));
    let run = run_hash([training, development], &manifest, options);
    let checkpoint = options
        .checkpoint
        .as_ref()
        .map(|folder| Checkpoint::open(folder, run))
        .transpose()?
        .flatten();
    let mut learner = Learner::new(&manifest, checkpoint.as_ref(), options.seed, runtime)?;
    let (epochs_done, mut best) =
        checkpoint.map_or((0, None), |saved| (saved.latest.manifest.epochs_done, Some(saved.best)));

    let encode = |trees| Treebank::encode(trees, encoder, &manifest.layers, &options.progress);
    let (training, development) = (encode(training)?, encode(development)?);
    let examples = training.examples(&manifest.labels);
    for number in epochs_done + 1..=options.epochs {
        let loss = learner.epoch(&examples, number, options)?;
        let weights = serialize_weights(learner.parameters())?;
        let mut model =
            ParserModel(Model::new(ParserManifest { epoch: number, ..manifest.clone() }, weights));
        let accuracy = development.accuracy(&StateParser::new(&model, runtime)?)?;
        model.0.manifest.development = accuracy;

        let better = best.take().filter(|best| best.development_accuracy().las > accuracy.las);
        let best = best.insert(better.unwrap_or(model));
        if let Some(folder) = &options.checkpoint {
            let tensors = learner.parameters().chain(learner.optimiser.state());
            Checkpoint::save(folder, Position { run, epochs_done: number }, tensors, best)?;
        }
        after_epoch(Epoch { number, loss, development: accuracy });
    }
    best.ok_or(NO_EPOCHS)
}

const NO_EPOCHS: Error = Error::BadOption("at least one epoch");

fn check(training: &[Tree], development: &[Tree], options: &TrainingOptions) -> Result<(), Error> {
    let is_empty = |trees: &[Tree]| trees.iter().all(|tree| tree.words().is_empty());
    if is_empty(training) {
        Err(Error::NoSentences("training"))
    } else if is_empty(development) {
        Err(Error::NoSentences("development"))
    } else if options.epochs == 0 {
        Err(NO_EPOCHS)
    } else if options.learning_rate > 0.0 && options.learning_rate <= 1.0 {
        Ok(())
    } else {
        Err(Error::BadOption("a learning rate above 0 and at most 1"))
    }
}

fn untrained_manifest(
    training: &[Tree],
    encoder: &Encoder,
    options: &TrainingOptions,
) -> ParserManifest {
    let mut layers = options.layers.clone();
    if layers.is_empty() {
        layers.extend([2, 3, 4, 6].map(|sixths| (encoder.identity().depth * sixths).div_ceil(6)));
    }
    layers.sort_unstable();
    layers.dedup();
    ParserManifest {
        encoder: encoder.identity().clone(),
        encoder_width: encoder.width() as u32,
        layers,
        provenance: options.provenance.clone(),
        epoch: 0,
        development: Accuracy::default(),
        labels: Labels::collect(training),
    }
}

fn run_hash(parts: [&[Tree]; 2], manifest: &ParserManifest, options: &TrainingOptions) -> u64 {
    let (mut hash, TrainingOptions { epochs, learning_rate, seed, .. }) = (Xxh3::new(), options);
    let ParserManifest { encoder, layers, .. } = manifest;
    let sizes = parts.map(<[Tree]>::len);
    let settings = format!("{encoder} {layers:?} {epochs} {learning_rate} {seed} {sizes:?}");
    hash.update(settings.as_bytes());
    for tree in parts.into_iter().flatten() {
        hash.update(tree.sentence().to_string().as_bytes());
    }
    hash.digest()
}

struct Learner {
    network: Network,
    parameters: Vec<(String, Tensor)>,
    optimiser: AdamW,
    runtime: Runtime,
}

impl Learner {
    fn new(
        manifest: &ParserManifest,
        checkpoint: Option<&Checkpoint>,
        seed: u64,
        runtime: Runtime,
    ) -> Result<Self, Error> {
        let saved = checkpoint
            .map(|saved| Weights::from_bytes(&saved.latest.weights, "the checkpoint", runtime));
        let (saved, mut random) = (saved.transpose()?, seeded(seed, 0));
        let source = saved.as_ref().map_or(Source::Random(&mut random), Source::Resumed);
        let mut parameters = Parameters::new(source, runtime);
        let network = Network::new(manifest, &mut parameters)?;
        let parameters = parameters.named;
        let mut optimiser =
            AdamW::new(parameters.iter().map(|(_, tensor)| tensor.shallow_clone()), OPTIMISER);
        if let Some(saved) = &saved {
            optimiser.restore(saved)?;
        }
        Ok(Self { network, parameters, optimiser, runtime })
    }

    fn parameters(&self) -> impl Iterator<Item = (String, Tensor)> {
        self.parameters.iter().map(|(name, tensor)| (name.clone(), tensor.detach()))
    }

    /// One pass over the examples. It gives the mean loss of a word.
    fn epoch(
        &mut self,
        examples: &Examples<'_>,
        number: usize,
        options: &TrainingOptions,
    ) -> Result<f64, Error> {
        // A small treebank gets small batches, and so still enough steps.
        let batch_words = (examples.word_count() / 100).clamp(128, 1400);
        let (mut random, mut segments) =
            (seeded(options.seed, number as u64), examples.segments.clone());
        segments.shuffle(&mut random);
        let mut batches = batches(segments, batch_words);
        batches.shuffle(&mut random);

        let task = format!("epoch {number} of {}", options.epochs);
        let (mut dropout, mut total) = (Dropout(Some((random, self.runtime))), 0.0);
        for (index, batch) in batches.iter().enumerate() {
            let loss = examples.loss(&self.network, batch, &mut dropout, self.runtime);
            total += loss.double_value(&[]);
            if !total.is_finite() {
                return Err(Error::Diverged(number));
            }
            (loss / batch_words as f64).backward();
            let epochs_done = (number - 1) as f64 + (index as f64 + 0.5) / batches.len() as f64;
            let share = learning_rate_share(epochs_done / options.epochs as f64);
            self.optimiser.step(options.learning_rate * share);
            options.progress.report(&task, index + 1, batches.len());
        }
        Ok(total / examples.word_count() as f64)
    }
}
