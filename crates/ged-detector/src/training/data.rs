use corpus_audit::{Split, hold_out, remove_overlap};

use crate::{Corpus, Error};

/// A tenth of fewer sentences could not choose a threshold.
const MIN_TO_HOLD_OUT: usize = 50;

/// Sentences to learn from, and others that calibrate the scores and choose the thresholds.
/// The two do not overlap.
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
        if corpus.len() < MIN_TO_HOLD_OUT {
            return Err(Error::TooLittle(corpus.len()));
        }
        let parts = hold_out(corpus, &Split { at_most: Some(4000), seed, ..Split::default() })?;
        Ok(Self { train: parts.train, dev: parts.dev, removed: parts.removed.len() })
    }

    /// Drops from both parts the sentences and writers that a test set has. Its labels are not read.
    pub fn exclude(&mut self, test: &Corpus) {
        for part in [&mut self.train, &mut self.dev] {
            self.removed += remove_overlap(part, test).len();
        }
    }

    /// The sentences to learn from.
    pub fn train(&self) -> &Corpus {
        &self.train
    }

    /// The development sentences.
    pub fn dev(&self) -> &Corpus {
        &self.dev
    }

    /// How many sentences were dropped for overlap.
    pub fn removed(&self) -> usize {
        self.removed
    }
}
