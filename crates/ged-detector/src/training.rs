use bart_features::{Encoder, EncoderOptions, StateWriter, chunks};
use corpus_audit::{Split, hold_out, remove_overlap};
use ged_heads::{Design, Examples, Features, Recipe, Task, Trained};
use ged_metrics::Beta;
use learner_text::{Gold, Labelled, normalize};
use model_runtime::serialize_weights;
use model_store::Model;

use crate::manifest::Manifest;
use crate::{
    Annotator, Corpus, DetectorModel, EncoderSource, Error, Progress, Provenance, Runtime,
    Thresholds,
};

/// A small corpus gets smaller batches than the paper's, so that an epoch has this many steps.
const MIN_STEPS_PER_EPOCH: usize = 64;

/// Sentences to learn from, and others that choose the epoch and the thresholds. They do not overlap.
#[derive(Debug)]
pub struct TrainingData {
    train: Corpus,
    dev: Corpus,
    removed: usize,
}

impl TrainingData {
    /// Drops from `train` the sentences and writers that `dev` has too.
    pub fn new(mut train: Corpus, dev: Corpus) -> Self {
        let removed = remove_overlap(&mut train, &dev).len();
        Self { train, dev, removed }
    }

    /// Holds out a tenth of the corpus, and at most about 4,000 sentences, keeping essays whole.
    pub fn hold_out(corpus: Corpus, seed: u64) -> Result<Self, Error> {
        let parts = hold_out(corpus, &Split { at_most: Some(4000), seed, ..Split::default() })?;
        Ok(Self { train: parts.train, dev: parts.dev, removed: parts.removed.len() })
    }

    /// The sentences to learn from.
    pub fn train(&self) -> &Corpus {
        &self.train
    }

    /// The development sentences.
    pub fn dev(&self) -> &Corpus {
        &self.dev
    }

    /// How many training sentences were dropped for overlap.
    pub fn removed(&self) -> usize {
        self.removed
    }
}

/// How to [`train`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainingOptions {
    /// The encoder to build on.
    pub encoder: EncoderSource,
    /// Whose labels to learn.
    pub annotator: Annotator,
    /// Passes over the data.
    pub epochs: usize,
    /// Decides everything that is random.
    pub seed: u64,
    /// What the model's manifest says of its data and terms.
    pub provenance: Provenance,
    /// The device and precision.
    pub runtime: Runtime,
    /// Hears about downloads, encoding and training.
    pub progress: Progress,
}

impl Default for TrainingOptions {
    fn default() -> Self {
        let Recipe { epochs, seed, progress, .. } = Recipe::default();
        Self {
            encoder: EncoderSource::default(),
            annotator: Annotator::default(),
            epochs,
            seed,
            provenance: Provenance::default(),
            runtime: Runtime::default(),
            progress,
        }
    }
}

/// Trains the paper's MLP heads on a frozen encoder, with the thresholds that maximise F0.5 on the
/// development sentences. Folded labels give a model without a gap head.
pub fn train(data: &TrainingData, options: &TrainingOptions) -> Result<DetectorModel, Error> {
    let (mut train, mut dev) =
        (data.train.labelled(options.annotator)?, data.dev.labelled(options.annotator)?);
    let marks =
        |part: &Labelled<'_>, task| labels(part, task).iter().any(|labels| labels.contains(&true));
    let has_gaps =
        [&train, &dev].iter().all(|part| Task::BOTH.iter().all(|&task| marks(part, task)));
    for (part, name) in [(&mut train, "training"), (&mut dev, "development")] {
        if !has_gaps {
            part.gold = Gold::Folded(part.gold.folded());
        }
        if !marks(part, Task::Word) {
            return Err(Error::NoErrors(name));
        }
    }

    let TrainingOptions { runtime, progress, .. } = options.clone();
    let encoder = Encoder::load(
        &options.encoder,
        &EncoderOptions { runtime, progress, ..Default::default() },
    )?;
    let train_features =
        encode(&encoder, &train, "encoding the training sentences", &options.progress)?;
    let dev_features =
        encode(&encoder, &dev, "encoding the development sentences", &options.progress)?;
    let fit = |task| -> Result<Trained, Error> {
        let words: usize = train_features.lengths().iter().sum();
        let recipe = Recipe {
            seed: options.seed,
            epochs: options.epochs,
            batch: Recipe::default().batch.min(words.div_ceil(MIN_STEPS_PER_EPOCH)),
            beta: Beta::HALF,
            progress: options.progress.clone(),
            ..Recipe::default()
        };
        let examples = Examples::new(&train_features, task, labels(&train, task))?;
        let tuning = Examples::new(&dev_features, task, labels(&dev, task))?;
        Ok(ged_heads::train(&[Design::mlp()], &examples, &tuning, &recipe)?.remove(0))
    };
    let (word, gap) = (fit(Task::Word)?, has_gaps.then(|| fit(Task::Gap)).transpose()?);

    let manifest = Manifest {
        encoder: encoder.identity().clone(),
        word_head: word.head.shape(),
        gap_head: gap.as_ref().map(|gap| gap.head.shape()),
        thresholds: Thresholds {
            word: word.tuned.threshold,
            gap: gap.as_ref().map_or(1.0, |gap| gap.tuned.threshold),
        },
        provenance: options.provenance.clone(),
    };
    let parameters = [word].into_iter().chain(gap).flat_map(|trained| trained.head.parameters());
    Ok(DetectorModel(Model::new(manifest, serialize_weights(parameters)?)))
}

fn labels<'a>(part: &'a Labelled<'_>, task: Task) -> Vec<&'a [bool]> {
    match (&part.gold, task) {
        (Gold::WordsAndGaps(gold), _) => gold.iter().map(|labels| task.of(labels)).collect(),
        (Gold::Folded(gold), Task::Word) => gold.iter().map(Vec::as_slice).collect(),
        (Gold::Folded(_), Task::Gap) => Vec::new(),
    }
}

fn encode(
    encoder: &Encoder,
    part: &Labelled<'_>,
    task: &str,
    progress: &Progress,
) -> Result<Features, Error> {
    let cut = |entry: &&learner_text::Entry| {
        let words: Vec<_> = entry.tokens().iter().map(|word| normalize(word)).collect();
        encoder.tokenizer().pieces(&words).map_err(|error| Error::from(error).at(entry.location()))
    };
    let sentences = part.entries.iter().map(cut).collect::<Result<Vec<_>, _>>()?;
    let (mut states, mut done) = (StateWriter::temporary(encoder.width(), encoder.runtime())?, 0);
    for chunk in chunks(&sentences) {
        states.append(&encoder.encode(chunk)?)?;
        done += chunk.len();
        progress.report(task, done, sentences.len());
    }
    Ok(Features::without_syntax(states.finish()?))
}
