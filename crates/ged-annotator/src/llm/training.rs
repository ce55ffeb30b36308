//! Tunes a language model on whole prompts with their answers.

use std::hash::{Hash, Hasher};

use ged_metrics::Beta;
use learner_text::TaggedText;
use llama_lm::{Batch, LanguageModel, Tuner, TuningOptions};
use model_runtime::{Progress, seeded};
use rand::seq::SliceRandom;
use xxhash_rust::xxh3::Xxh3;

use super::drafting::Asking;
use super::examples::Pool;
use super::original::inline;
use super::parts::tagged_parts;
use super::{Decoding, EpochRecord, ExampleDraw, LlmManifest, LlmOptions};
use crate::model::MethodManifest;
use crate::training::Fitted;
use crate::{Error, Evaluation, TrainingData, TrainingOptions, Turn};

const EPOCHS: usize = 3;

/// A seed's streams. The adapters take stream 0, and each epoch has its own after these.
const KEPT_EXAMPLES: u64 = 1;
const FIRST_EPOCH: u64 = 2;

/// A training turn, or a part of a long one.
struct Lesson<'a> {
    turn: &'a Turn,
    tagged: TaggedText,
}

struct Course<'a> {
    lessons: &'a [Lesson<'a>],
    pool: Pool<'a>,
    asking: &'a Asking,
    settings: &'a LlmOptions,
}

pub fn fit(
    data: &TrainingData,
    options: &TrainingOptions,
    settings: &LlmOptions,
) -> Result<Fitted, Error> {
    let mut lessons = Vec::new();
    for turn in data.train() {
        let parts = tagged_parts(turn.tagged()).map_err(|error| turn.blame(error))?;
        lessons.extend(parts.into_iter().map(|tagged| Lesson { turn, tagged }));
    }
    let (pool, count) =
        (Pool::new(lessons.iter().map(|lesson| &lesson.tagged)), settings.prompting.examples());
    let kept = pool.draw(count + count.min(1), &[], &mut seeded(options.seed, KEPT_EXAMPLES));
    let asking = Asking {
        prompting: settings.prompting,
        describe_tags: settings.describe_tags,
        examples: kept.into_iter().cloned().collect(),
        tags: data.granularity().of(data.tag_set()),
    };

    let tuner = Tuner::load(&settings.model, tuning_options(options, settings))?;
    let (identity, course) = (
        tuner.model().identity().clone(),
        Course { lessons: &lessons, pool, asking: &asking, settings },
    );
    let epochs = (FIRST_EPOCH..).take(options.epochs.unwrap_or(EPOCHS));
    let epochs = epochs.map(|stream| course.epoch(tuner.model(), options.seed, stream));
    let epochs = epochs.collect::<Result<Vec<_>, _>>()?;
    let draft_dev = |model: &LanguageModel, progress: &Progress| {
        asking
            .drafts(model, data.dev(), Decoding::Constrained, progress)
            .map(|drafts| drafts.tagged)
    };
    let tuned = tuner.tune(&epochs, key(data.dev()), |model| {
        let drafts = draft_dev(model, &Progress::default())?;
        let scored = Evaluation::of(data.dev(), &drafts, data.tag_set(), data.granularity());
        Ok::<_, Error>(scored.finest().by_text.total().f(Beta::ONE) as f32)
    })?;

    // The development score is of the model as users will get it: rounded, merged and packed.
    let loading = llama_lm::LoadOptions {
        runtime: options.runtime,
        adapters: Some(&tuned.adapters),
        expected: Some(&identity),
        progress: options.progress.clone(),
    };
    let dev = draft_dev(&LanguageModel::load(&settings.model, &loading)?, &options.progress)?;
    let record = |epoch: &llama_lm::Epoch| EpochRecord { loss: epoch.loss, dev_f1: epoch.score };
    let manifest = LlmManifest {
        model: identity,
        prompting: asking.prompting,
        describe_tags: asking.describe_tags,
        examples: asking.examples.iter().map(TaggedText::to_string).collect(),
        epochs: tuned.epochs.iter().map(record).collect(),
        kept_epoch: tuned.best_epoch + 1,
    };
    let (manifest, provenance) =
        (MethodManifest::Llm(Box::new(manifest)), options.provenance.clone());
    Ok(Fitted { manifest, weights: tuned.adapters, provenance, dev })
}

fn tuning_options(options: &TrainingOptions, settings: &LlmOptions) -> TuningOptions {
    let recipe = TuningOptions::default();
    TuningOptions {
        rank: settings.rank,
        learning_rate: options.learning_rate.unwrap_or(recipe.learning_rate),
        seed: options.seed,
        checkpoint: options.checkpoint.clone(),
        runtime: options.runtime,
        progress: options.progress.clone(),
        ..recipe
    }
}

fn key(dev: &[Turn]) -> u64 {
    let mut hash = Xxh3::new();
    dev.iter().for_each(|turn| turn.tagged().to_string().hash(&mut hash));
    hash.finish()
}

impl Course<'_> {
    fn epoch(&self, model: &LanguageModel, seed: u64, stream: u64) -> Result<Vec<Batch>, Error> {
        let (prompter, tokenizer) = (self.asking.prompter(model), model.tokenizer());
        let (random, prompting) = (&mut seeded(seed, stream), self.asking.prompting);
        let mut order: Vec<_> = self.lessons.iter().collect();
        order.shuffle(random);
        let mut batches = Vec::new();
        for lessons in order.chunks(self.settings.batch_size.get()) {
            let sharing =
                if self.settings.draw == ExampleDraw::EachBatch { lessons.len() } else { 1 };
            let mut batch = Batch::new();
            for lessons in lessons.chunks(sharing) {
                let targets: Vec<_> = lessons.iter().map(|lesson| lesson.tagged.text()).collect();
                let examples = self.pool.draw(prompting.examples(), &targets, random);
                for Lesson { turn, tagged } in lessons {
                    let original = prompter.original(tagged.text());
                    let mut tokens =
                        prompter.prompt(&examples, prompting.context(turn), &original)?;
                    tokens.extend(tokenizer.encode(&inline(tagged))?);
                    tokens.push(tokenizer.end_token());
                    // Only an answer far past the limit of new tokens is cut.
                    tokens.truncate(model.max_tokens());
                    batch.push(tokens);
                }
            }
            batches.push(batch);
        }
        Ok(batches)
    }
}
