use std::collections::BTreeSet;
use std::ops::Range;

use ged_detector::{AdapterOptions, AdapterTraining, DetectorModel, EncoderSource};
use ged_metrics::{Beta, TagCounts};
use model_runtime::serialize_weights;

use super::corrections::Corrector;
use super::decoding::Candidate;
use super::network::Network;
use super::outputs::Place;
use super::sentence::{Sentence, Sentences};
use super::{LEAST_CONFIDENCE, Tagger, TaggerManifest};
use crate::data::tag_names;
use crate::evaluation::span_tags;
use crate::model::MethodManifest;
use crate::training::Fitted;
use crate::{Error, TrainingData, TrainingOptions, Turn};

/// How many pieces a run should see, within the limits on its epochs. A plain encoder needs more.
const PIECES_TO_SEE: usize = 45_000;

/// More would only be slow.
const MAX_TAGS: usize = 1000;

/// How the encoder tagger is trained.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TaggerOptions {
    /// A detector with adapters to go on from, which helps greatly. The new model inherits its
    /// terms. Without one, the tagger starts from a plain encoder.
    pub start: Option<DetectorModel>,
    /// The encoder to build on. The default is the starting model's, or else BART.
    pub encoder: Option<EncoderSource>,
    /// Uses only this many of its layers. The default is the starting model's, or else all.
    pub depth: Option<usize>,
}

pub(crate) fn fit(
    data: &TrainingData,
    options: &TrainingOptions,
    settings: &TaggerOptions,
) -> Result<Fitted, Error> {
    let tags: BTreeSet<_> = data.train().iter().flat_map(tag_names).collect();
    let tags: Vec<_> = tags.into_iter().map(str::to_owned).collect();
    if tags.len() > MAX_TAGS {
        return Err(Error::Options("the data has over 1,000 kinds of tag"));
    }
    let (shared, adapters) = detector_options(options, settings);
    let training = AdapterTraining::new(&shared, &adapters)?;
    let sentences = Sentences::of(data.train(), training.encoder())?;
    // What would fail after the training fails now.
    Sentences::of(data.dev(), training.encoder())?;

    let lesson = |sentence: &Sentence| -> Vec<(Range<usize>, usize)> {
        let own = data.train()[sentence.turn].tagged().tags().iter();
        own.filter_map(|tag| sentence.words(tag).zip(tags.binary_search(&tag.name).ok())).collect()
    };
    let lessons: Vec<_> = sentences.all.iter().map(lesson).collect();
    let network = Network::new(training.starting_heads()?, tags.len(), options.runtime)?;
    let total: usize = sentences.pieces.iter().map(|pieces| pieces.ids().len()).sum();
    let wanted = if settings.start.is_some() { PIECES_TO_SEE } else { 3 * PIECES_TO_SEE };
    let epochs = options.epochs.unwrap_or(wanted.div_ceil(total.max(1)).clamp(3, 20));
    let heads = network.parameters();
    let (encoder, parameters) = training.run(
        &sentences.pieces,
        &lessons,
        Some(epochs),
        heads,
        |batch, states, random| {
            let gold = batch.iter().enumerate().flat_map(|(sentence, &index)| {
                let own = lessons[index].iter().cloned();
                own.map(move |(words, tag)| (Place { sentence, words }, tag))
            });
            let batch: Vec<_> = batch.iter().map(|&index| &sentences.all[index]).collect();
            Ok::<_, Error>(
                network.forward(states, &batch, Some(random))?.loss(&Vec::from_iter(gold)),
            )
        },
    )?;

    let manifest = TaggerManifest {
        encoder: encoder.identity().clone(),
        heads: network.shapes(),
        threshold: LEAST_CONFIDENCE,
        tags,
        corrector: Corrector::learn(data.train()),
    };
    let tagger = Tagger { encoder, network, manifest };
    let candidates = tagger.candidates(data.dev(), LEAST_CONFIDENCE)?;
    let threshold = tagger.best_threshold(data.dev(), &candidates)?;
    Ok(Fitted {
        dev: tagger.decode(data.dev(), &candidates, threshold)?,
        manifest: MethodManifest::Tagger(Box::new(TaggerManifest { threshold, ..tagger.manifest })),
        weights: serialize_weights(parameters)?,
        provenance: adapters.provenance(&options.provenance),
    })
}

fn detector_options(
    options: &TrainingOptions,
    settings: &TaggerOptions,
) -> (ged_detector::TrainingOptions, AdapterOptions) {
    let mut shared = ged_detector::TrainingOptions::default();
    shared.encoder.clone_from(&settings.encoder);
    shared.depth = settings.depth;
    shared.seed = options.seed;
    shared.runtime = options.runtime;
    shared.progress = options.progress.clone();
    let mut adapters = AdapterOptions::default();
    adapters.start.clone_from(&settings.start);
    adapters.learning_rate = options.learning_rate;
    adapters.checkpoint.clone_from(&options.checkpoint);
    (shared, adapters)
}

impl Tagger {
    /// The threshold with the best F1. A few hundred tags give a jagged curve, so each threshold
    /// is judged together with its neighbours.
    fn best_threshold(&self, dev: &[Turn], candidates: &[Vec<Candidate>]) -> Result<f32, Error> {
        let judge = |twentieths: u8| -> Result<_, Error> {
            let (threshold, mut counts) = (f32::from(twentieths) / 20.0, TagCounts::default());
            for (turn, draft) in dev.iter().zip(self.decode(dev, candidates, threshold)?) {
                counts.add(span_tags(turn.tagged()), span_tags(&draft));
            }
            Ok((threshold, counts.by_text.total().f(Beta::ONE)))
        };
        let curve = (1..=16).map(judge).collect::<Result<Vec<_>, _>>()?;
        let height = |near: &[(f32, f64)]| near.iter().map(|(_, f)| f).sum::<f64>();
        let best = curve.windows(5).max_by(|a, b| height(a).total_cmp(&height(b)));
        Ok(best.map_or(LEAST_CONFIDENCE, |near| near[2].0))
    }
}
