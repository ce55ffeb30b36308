use std::path::Path;
use std::sync::Arc;

use learner_text::{TagSet, TaggedDocument, TaggedText};

use crate::worker::{Drafts, Worker};
use crate::{
    AnnotatorModel, Decoding, EncoderSource, Error, Evaluation, Granularity, ModelSource, Progress,
    Runtime, Turn,
};

/// How many turns a method gets at once: enough to fill its batches, and between two reports.
const STRETCH: usize = 512;

/// How to load an [`Annotator`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The device and precision.
    pub runtime: Runtime,
    /// Another place to find a tagger's encoder, such as a folder on a machine with no network.
    pub encoder: Option<EncoderSource>,
    /// Another place to find the language model that was tuned.
    pub language_model: Option<ModelSource>,
    /// How a language model's answers are chosen.
    pub decoding: Decoding,
    /// The confidence that a tag needs. By default it is the one chosen in a tagger's training, and
    /// none for a language model.
    pub threshold: Option<f32>,
    /// Hears about downloads, and about calls with many turns.
    pub progress: Progress,
}

/// Drafts error tags, with a model of either method.
///
/// It is a handle to one thread that owns the model. Clone it or share it between threads.
#[derive(Clone, Debug)]
pub struct Annotator {
    worker: Arc<Worker>,
    tag_set: Arc<TagSet>,
    granularity: Granularity,
    progress: Progress,
}

impl Annotator {
    /// Loads the model in a folder. What it builds on is downloaded the first time.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(&AnnotatorModel::open(folder)?, &LoadOptions::default())
    }

    /// Loads a model, with a choice of device and precision.
    pub fn load(model: &AnnotatorModel, options: &LoadOptions) -> Result<Self, Error> {
        Ok(Self {
            worker: Arc::new(Worker::start(model, options)?),
            tag_set: Arc::new(model.tag_set().clone()),
            granularity: model.granularity(),
            progress: options.progress.clone(),
        })
    }

    /// Each turn's text with the model's tags alone, each of which has a confidence.
    pub fn annotate(&self, turns: &[Turn]) -> Result<Vec<TaggedText>, Error> {
        Ok(self.drafts(turns)?.tagged)
    }

    fn drafts(&self, turns: &[Turn]) -> Result<Drafts, Error> {
        let mut drafts = Drafts::default();
        for stretch in turns.chunks(STRETCH) {
            let Drafts { tagged, faults } = self.worker.annotate(stretch)?;
            drafts.tagged.extend(tagged);
            if let Some(faults) = faults {
                *drafts.faults.get_or_insert_default() += faults;
            }
            if turns.len() > STRETCH {
                self.progress.report("annotating", drafts.tagged.len(), turns.len());
            }
        }
        Ok(drafts)
    }

    /// Annotates one text, in which markup is text. Its white space comes back collapsed.
    pub fn annotate_text(&self, text: &str) -> Result<TaggedText, Error> {
        Ok(self.annotate(&[Turn::alone(TaggedText::untagged(text))])?.pop().unwrap_or_default())
    }

    /// The document with the model's tags [added](TaggedDocument::with_tags) to a person's, in
    /// place of any that a model left before.
    pub fn annotate_document(&self, document: &TaggedDocument) -> Result<TaggedDocument, Error> {
        let document = document.without_drafts()?;
        Ok(document.with_tags(&self.annotate(&Turn::all(&document))?)?)
    }

    /// Scores the model against the turns' own tags, which must be a person's.
    pub fn evaluate(&self, gold: &[Turn]) -> Result<Evaluation, Error> {
        gold.iter().try_for_each(Turn::check_is_gold)?;
        let Drafts { tagged, faults } = self.drafts(gold)?;
        Ok(Evaluation { faults, ..Evaluation::of(gold, &tagged, &self.tag_set, self.granularity) })
    }
}
