//! Adapters in the encoder, trained together with the heads.

use std::hash::{Hash, Hasher};

use bart_features::{AdapterPlan, Encoder, EncoderOptions, Pieces, chunks};
use ged_heads::{Head, Layout, Shape, Target, Task};
use m2_labels::Positions;
use model_runtime::{AdamWSettings, Checkpoint, TrainingRun, seeded, serialize_weights};
use rand::seq::SliceRandom;
use ud_syntax::Coverage;
use xxhash_rust::xxh3::Xxh3;

use super::{AdapterOptions, CHECKPOINT_INTERVAL, Fitted, Job, check_coverage, teacher};
use crate::manifest::{EncoderHeads, Types};
use crate::syntax::{self, Columns, Syntax};
use crate::{DetectorModel, EncoderSource, Error};

const HIDDEN_UNITS: u16 = 256;

/// More would only be slow, and a head numbers its types in 16 bits.
const MAX_TYPES: usize = 1000;

/// A seed's streams. Each epoch's order and each step's dropout have their own, after these.
const ADAPTERS: u64 = 0;
const HEADS: u64 = 1;
const EPOCHS: u64 = 1 << 32;
const STEPS: u64 = 2 << 32;

/// The training sentences, ready for any step.
struct Lessons {
    pieces: Vec<Pieces>,
    columns: Vec<Columns>,
    targets: Vec<Positions<Target>>,
}

pub fn fit(job: &Job<'_>, settings: &AdapterOptions) -> Result<Fitted, Error> {
    let options = job.options;
    let (source, mut loading) = starting_point(job, settings)?;
    let is_deep = loading.depth.map_or_else(|| source.depth(&options.progress), Ok)? > 6;
    let rank = settings.rank.unwrap_or(if is_deep { 16 } else { 32 });
    let plan = AdapterPlan {
        rank,
        frozen_layers: settings.frozen_layers,
        random: seeded(options.seed, ADAPTERS),
    };
    let (encoder, adapters) = Encoder::load_trainable(&source, &loading, plan)?;
    if adapters.is_empty() {
        return Err(Error::Options("every layer is frozen"));
    }
    let start = settings.start.as_ref().and_then(DetectorModel::encoder);
    if start.is_some_and(|start| start.fingerprint != encoder.identity().fingerprint) {
        return Err(Error::Options("the starting model was trained on another encoder"));
    }

    let syntax =
        Syntax::load(&options.features, &options.parses, &encoder, Some(&source), &loading)?;
    let layout = Layout { states: encoder.width(), syntax: options.features.width() };
    let mut types = job.train.types(settings.start.as_ref().map(|start| &start.0.manifest.types));
    if job.tasks != Task::BOTH {
        types.gap.clear();
    }
    if types.all().count() > MAX_TYPES {
        return Err(Error::Options("the data has over 1,000 error types"));
    }
    let mut heads = new_heads(job, settings, layout, &types)?;
    let mut coverage = Coverage::default();
    let pieces = job.train.pieces(&encoder)?;
    let columns = columns(job, &encoder, &pieces, syntax.as_ref(), &mut coverage)?;

    // What would fail after the training fails now.
    job.dev.pieces(&encoder)?;
    check_coverage(coverage)?;

    let taught = settings.teacher.as_ref().map(|model| teacher::scores(model, job, settings));
    let targets = job.train.targets(&types, taught.transpose()?.as_deref());
    let lessons = Lessons { pieces, columns, targets };
    let batches = lessons.batches(options.epochs, options.seed);
    let learning_rate = settings.learning_rate.unwrap_or(if is_deep { 6e-4 } else { 1e-3 });
    let shared = || adapters.iter().map(|(name, tensor)| (name.clone(), tensor.shallow_clone()));
    let parameters: Vec<_> = shared().chain(heads.iter().flat_map(Head::parameters)).collect();
    let key = lessons.key(&format!(
        "{} {learning_rate} {:?} {batches:?}",
        encoder.identity().fingerprint,
        encoder.identity().adapters
    ));
    let run = TrainingRun {
        steps: batches.len(),
        learning_rate,
        optimiser: AdamWSettings { betas: (0.9, 0.98), ..AdamWSettings::default() },
        checkpoint: settings.checkpoint.clone().map(|path| Checkpoint {
            path,
            key,
            interval: CHECKPOINT_INTERVAL,
        }),
        progress: options.progress.clone(),
    };
    run.minimise(&parameters, |step| {
        let (batch, random) = (&batches[step], &mut seeded(options.seed, STEPS + step as u64));
        let pieces: Vec<_> = batch.iter().map(|&index| lessons.pieces[index].clone()).collect();
        let columns = batch.iter().map(|&index| &lessons.columns[index]);
        let features = syntax::features(encoder.encode(&pieces)?, columns, layout.syntax)?;
        let mut loss = |head: &Head| {
            let targets =
                batch.iter().flat_map(|&index| head.shape().task.of(&lessons.targets[index]));
            head.loss(&features, &targets.copied().collect::<Vec<_>>(), random)
        };
        let word_loss = loss(&heads[0])?;
        let total = heads[1..]
            .iter()
            .try_fold(word_loss, |total, head| loss(head).map(|more| total + more))?;
        Ok::<_, Error>(total / pieces.iter().map(|pieces| pieces.ids().len() as f64).sum::<f64>())
    })?;
    drop(encoder);

    // Calibration sees the encoder as users will: its adapters rounded, merged and packed.
    loading.adapters = Some(serialize_weights(shared())?.into());
    let encoder = Encoder::load(&source, &loading)?;
    let dev_features = job.dev.encode(
        &encoder,
        syntax.as_ref(),
        layout.syntax,
        &mut coverage,
        &options.progress,
    )?;
    for head in &mut heads {
        head.calibrate(&job.dev.examples(&dev_features, head.shape().task)?)?;
    }
    let weights = serialize_weights(parameters)?;
    Ok(Fitted {
        encoder: encoder.identity().clone(),
        heads,
        types,
        weights,
        dev_features,
        coverage,
    })
}

fn starting_point(
    Job { options, .. }: &Job<'_>,
    settings: &AdapterOptions,
) -> Result<(EncoderSource, EncoderOptions), Error> {
    let start = settings.start.as_ref();
    let identity =
        start.and_then(DetectorModel::encoder).filter(|encoder| encoder.adapters.is_some());
    if start.is_some() && identity.is_none() {
        return Err(Error::Options("the starting model has no adapters"));
    }
    if start.is_some() && (settings.rank.is_some() || settings.frozen_layers > 0) {
        return Err(Error::Options("the starting model decides the rank and the frozen layers"));
    }
    let syntax =
        start.and_then(|start| start.0.manifest.encoder_heads()).map(|heads| &heads.syntax);
    if syntax.is_some_and(|syntax| {
        syntax.iter().flat_map(|syntax| &syntax.features).ne(&options.features.layout())
    }) {
        return Err(Error::Options("the syntax features must be those of the starting model"));
    }
    if settings.learning_rate.is_some_and(|rate| !(rate > 0.0 && rate <= 1.0))
        || settings.rank == Some(0)
    {
        return Err(Error::Options(
            "the rank must be above 0, and the learning rate above 0 and at most 1",
        ));
    }
    let source =
        options.encoder.clone().or(identity.map(|encoder| encoder.source())).unwrap_or_default();
    let loading = EncoderOptions {
        runtime: options.runtime,
        depth: options.depth.or(identity.map(|encoder| encoder.depth)),
        adapters: start.map(|model| model.0.weights.clone()),
        progress: options.progress.clone(),
    };
    Ok((source, loading))
}

fn new_heads(
    job: &Job<'_>,
    settings: &AdapterOptions,
    layout: Layout,
    types: &Types,
) -> Result<Vec<Head>, Error> {
    let (runtime, mut random) = (job.options.runtime, seeded(job.options.seed, HEADS));
    let shape = |&task: &Task| Shape {
        task,
        layout,
        hidden: Some(HIDDEN_UNITS),
        types: types.of(task).len() as u16,
    };
    let mut heads: Vec<_> =
        job.tasks.iter().map(|task| Head::random(shape(task), &mut random, runtime)).collect();
    if let Some(start) = &settings.start {
        let (manifest, weights) = (&start.0.manifest, start.weights(runtime)?);
        for (head, (task, shape)) in heads
            .iter_mut()
            .zip(manifest.encoder_heads().into_iter().flat_map(EncoderHeads::shapes))
        {
            let place = |ours| {
                (0..)
                    .zip(manifest.types.of(task))
                    .find(|(_, theirs)| *theirs == ours)
                    .map(|(index, _)| index)
            };
            let same_types =
                (0..).zip(types.of(task)).filter_map(|(index, ours)| Some((index, place(ours)?)));
            head.inherit(&Head::load(shape, &weights)?, same_types);
        }
    }
    Ok(heads)
}

/// The syntax columns of each training sentence.
fn columns(
    job: &Job<'_>,
    encoder: &Encoder,
    pieces: &[Pieces],
    syntax: Option<&Syntax>,
    coverage: &mut Coverage,
) -> Result<Vec<Columns>, Error> {
    let (texts, mut columns) = (&job.train.texts, Vec::new());
    if let Some(syntax) = syntax {
        for chunk in chunks(pieces) {
            let chunk_texts = &texts[columns.len()..][..chunk.len()];
            columns.extend(syntax.columns(encoder, chunk_texts, chunk, coverage)?.0);
            job.options.progress.report("parsing", columns.len(), texts.len());
        }
    }
    columns.resize(texts.len(), Columns::default());
    Ok(columns)
}

impl Lessons {
    /// The sentences of each step. A small corpus gets smaller batches and more epochs.
    fn batches(&self, epochs: Option<usize>, seed: u64) -> Vec<Vec<usize>> {
        let length = |&index: &usize| self.pieces[index].ids().len();
        let mut order: Vec<_> =
            (0..self.pieces.len()).filter(|&index| self.pieces[index].words().len() > 0).collect();
        let total: usize = order.iter().map(length).sum();
        let budget = (total / 150).clamp(256, 1024);
        let epochs = epochs.unwrap_or((600 * budget).div_ceil(total.max(1)).clamp(2, 8));

        let mut all = Vec::new();
        for epoch in 0..epochs {
            let (mut random, first) = (seeded(seed, EPOCHS + epoch as u64), all.len());
            order.shuffle(&mut random);
            // Sorting a few hundred at a time gives attention long runs, and still varied batches.
            order.chunks_mut(512).for_each(|pool| pool.sort_by_key(length));
            let mut size = budget;
            for index in &order {
                size += length(index);
                match all.last_mut() {
                    Some(batch) if size <= budget => Vec::push(batch, *index),
                    _ => {
                        size = length(index);
                        all.push(vec![*index]);
                    }
                }
            }
            all[first..].shuffle(&mut random);
        }
        all
    }

    /// A hash of the sentences, and of the rest of what a run depends on.
    fn key(&self, settings: &str) -> u64 {
        let mut hash = Xxh3::new();
        (settings, &self.pieces, &self.targets).hash(&mut hash);
        self.columns
            .iter()
            .flat_map(|columns| &columns.values)
            .for_each(|value| value.to_bits().hash(&mut hash));
        hash.finish()
    }
}
