//! Span tags from an encoder: a detector's heads find errors, and a layer on each names them.

mod corrections;
mod decoding;
mod network;
mod outputs;
mod sentence;
mod training;

use bart_features::{Encoder, EncoderIdentity, EncoderOptions, chunks};
use ged_heads::Shape;
use learner_text::TaggedText;
use model_runtime::Weights;
use serde::{Deserialize, Serialize};

use self::corrections::Corrector;
use self::decoding::Candidate;
use self::network::Network;
use self::sentence::Sentences;
pub use self::training::TaggerOptions;
pub(crate) use self::training::fit;
use crate::worker::{Annotate, Drafts};
use crate::{AnnotatorModel, Error, LoadOptions, Turn};

/// No tag is given with less confidence, whatever the threshold.
const LEAST_CONFIDENCE: f32 = 0.05;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TaggerManifest {
    pub encoder: EncoderIdentity,
    /// The word head's, and the gap head's.
    heads: [Shape; 2],
    threshold: f32,
    /// The tags that training saw, in the order of the network's outputs.
    tags: Vec<String>,
    corrector: Corrector,
}

pub(crate) struct Tagger {
    encoder: Encoder,
    network: Network,
    manifest: TaggerManifest,
}

impl Tagger {
    pub fn load(
        manifest: &TaggerManifest,
        model: &AnnotatorModel,
        options: &LoadOptions,
    ) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&manifest.threshold) || manifest.tags.is_empty() {
            return Err(Error::Manifest("it must have tags, and a threshold from 0 to 1"));
        }
        let (runtime, bytes) = (options.runtime, &model.0.weights);
        let weights = Weights::from_bytes(bytes, "the model's weights file", runtime)?;
        let network = Network::load(manifest.heads, manifest.tags.len(), &weights)?;
        let progress = options.progress.clone();
        let loading =
            EncoderOptions { runtime, progress, depth: None, adapters: Some(bytes.clone()) };
        let encoder =
            Encoder::load_matching(&manifest.encoder, options.encoder.as_ref(), &loading)?;
        let threshold = options.threshold.unwrap_or(manifest.threshold);
        Ok(Self { encoder, network, manifest: TaggerManifest { threshold, ..manifest.clone() } })
    }

    /// For each turn, every tag that has at least this confidence.
    fn candidates(&self, turns: &[Turn], least: f32) -> Result<Vec<Vec<Candidate>>, Error> {
        let (_no_grad, sentences) = (tch::no_grad_guard(), Sentences::of(turns, &self.encoder)?);
        let (mut candidates, mut rest) = (vec![Vec::new(); turns.len()], &sentences.all[..]);
        for pieces in chunks(&sentences.pieces) {
            let batch: Vec<_> = rest[..pieces.len()].iter().collect();
            rest = &rest[pieces.len()..];
            let outputs = self.network.forward(self.encoder.encode(pieces)?, &batch, None)?;
            for (place, tag, confidence) in outputs.likely(least.max(LEAST_CONFIDENCE))? {
                let sentence = batch[place.sentence];
                let span = sentence.bytes(&place.words);
                candidates[sentence.turn].push(Candidate { span, tag, confidence });
            }
        }
        Ok(candidates)
    }

    fn decode(
        &self,
        turns: &[Turn],
        candidates: &[Vec<Candidate>],
        threshold: f32,
    ) -> Result<Vec<TaggedText>, Error> {
        let decode = |(turn, found): (&Turn, &Vec<_>)| {
            let mut tags = decoding::choose(found, threshold, &self.manifest.tags);
            self.manifest.corrector.correct(turn.text(), &mut tags);
            TaggedText::new(turn.text(), tags).map_err(|error| turn.blame(error))
        };
        turns.iter().zip(candidates).map(decode).collect()
    }
}

impl Annotate for Tagger {
    fn annotate(&self, turns: &[Turn]) -> Result<Drafts, Error> {
        let threshold = self.manifest.threshold;
        let tagged = self.decode(turns, &self.candidates(turns, threshold)?, threshold)?;
        Ok(Drafts { tagged, faults: None })
    }
}
