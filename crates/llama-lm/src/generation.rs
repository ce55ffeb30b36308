//! Batched generation. A finished answer leaves the batch at once, and a waiting prompt joins it.

use model_runtime::{Progress, values};
use tch::{Kind, Tensor};

use crate::cache::Cache;
use crate::model::shared_length;
use crate::{Error, LanguageModel, Tokenizer};

/// The most tokens in one pass, which bounds its memory. Longer prompts take several.
const PASS_TOKENS: usize = 1024;

/// How to generate.
#[derive(Clone, Debug)]
pub struct GenerationOptions {
    /// The most tokens in an answer. The default is 1,000. The model's own limit also ends one.
    pub max_new_tokens: usize,
    /// The most answers to write at once. The default is 64.
    pub batch_size: usize,
    /// No prompt joins a batch whose keys and values would pass this size. The default is 1 GiB.
    pub cache_bytes: usize,
    /// Hears about each finished answer.
    pub progress: Progress,
}

impl Default for GenerationOptions {
    fn default() -> Self {
        let progress = Progress::default();
        Self { max_new_tokens: 1000, batch_size: 64, cache_bytes: 1 << 30, progress }
    }
}

/// Decides how one answer goes on.
pub trait Constraint {
    /// Chooses, given the model's log-probability of each token to come next.
    fn next(&mut self, log_probabilities: &[f32]) -> Next;
}

/// What a [`Constraint`] chose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// A token, and any that must follow it. They take one pass, and the model predicts only
    /// after the last. No tokens end the answer.
    Tokens(Vec<u32>),
    /// The answer is complete.
    End,
}

/// The likeliest token that is `allowed`, and the first of them in a tie.
///
/// `allowed` is asked about the likeliest of all and, only if it refuses that, about a few others.
pub fn likeliest(log_probabilities: &[f32], mut allowed: impl FnMut(u32) -> bool) -> Option<u32> {
    let highest = log_probabilities.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let first = log_probabilities.iter().position(|&value| value == highest)? as u32;
    if allowed(first) {
        return Some(first);
    }
    let mut best = None::<(u32, f32)>;
    for (token, &value) in (0..).zip(log_probabilities) {
        if best.is_none_or(|(_, best)| value > best) && allowed(token) {
            best = Some((token, value));
        }
    }
    best.map(|(token, _)| token)
}

struct Greedy<'a>(&'a Tokenizer);

impl Constraint for Greedy<'_> {
    fn next(&mut self, log_probabilities: &[f32]) -> Next {
        match likeliest(log_probabilities, |_| true) {
            Some(token) if !self.0.is_end(token) => Next::Tokens(vec![token]),
            _ => Next::End,
        }
    }
}

/// An answer that is being written.
struct Draft {
    index: usize,
    /// The prompt and the answer so far. The cache holds a start of it.
    tokens: Vec<u32>,
    cache: Cache,
    max_tokens: usize,
    is_finished: bool,
}

impl LanguageModel {
    /// The greedy answer to each prompt, without the token that ends it.
    pub fn generate(
        &self,
        prompts: &[impl AsRef<[u32]>],
        options: &GenerationOptions,
    ) -> Result<Vec<Vec<u32>>, Error> {
        let mut jobs: Vec<_> = prompts.iter().map(|one| (one, Greedy(self.tokenizer()))).collect();
        self.generate_with(&mut jobs, options)
    }

    /// The answer to each prompt, as its constraint chooses it.
    pub fn generate_with(
        &self,
        jobs: &mut [(impl AsRef<[u32]>, impl Constraint)],
        options: &GenerationOptions,
    ) -> Result<Vec<Vec<u32>>, Error> {
        let (prompts, mut constraints): (Vec<_>, Vec<_>) =
            jobs.iter_mut().map(|(prompt, constraint)| ((*prompt).as_ref(), constraint)).unzip();
        prompts.iter().try_for_each(|prompt| self.check_text(prompt))?;
        let _no_grad = tch::no_grad_guard();
        let shared = self.read_shared_start(&prompts);
        let room = Cache::tokens_in(&self.network, options.cache_bytes);

        // Long prompts tend to have long answers, which should not be left to finish alone.
        let mut waiting: Vec<_> = (0..prompts.len()).collect();
        waiting.sort_by_key(|&index| prompts[index].len());
        let (mut drafts, mut answers) = (Vec::<Draft>::new(), vec![Vec::new(); prompts.len()]);
        while !(waiting.is_empty() && drafts.is_empty()) {
            while let Some(index) = waiting.pop_if(|&mut index| {
                let held: usize = drafts.iter().map(|draft| draft.tokens.len()).sum();
                let fits = drafts.len() < options.batch_size && held + prompts[index].len() <= room;
                fits || drafts.is_empty()
            }) {
                let tokens = prompts[index].to_vec();
                drafts.push(Draft {
                    index,
                    cache: shared.copy_for(&self.network, tokens.len()),
                    max_tokens: tokens
                        .len()
                        .saturating_add(options.max_new_tokens)
                        .min(self.max_tokens()),
                    is_finished: false,
                    tokens,
                });
            }
            for (draft, log_probabilities) in self.advance(&mut drafts) {
                match constraints[draft.index].next(&values(&log_probabilities)) {
                    Next::Tokens(tokens) if !tokens.is_empty() => {
                        self.check_tokens(&tokens)?;
                        draft.tokens.extend(tokens);
                        draft.is_finished = draft.tokens.len() >= draft.max_tokens;
                    }
                    _ => draft.is_finished = true,
                }
            }
            let unfinished = waiting.len() + drafts.len();
            let finished = drafts.extract_if(.., |draft| draft.is_finished);
            for (done, Draft { index, mut tokens, max_tokens, .. }) in (1..).zip(finished) {
                tokens.truncate(max_tokens);
                answers[index] = tokens.split_off(prompts[index].len());
                options.progress.report(
                    "generating",
                    prompts.len() - unfinished + done,
                    prompts.len(),
                );
            }
        }
        Ok(answers)
    }

    fn read_shared_start(&self, prompts: &[&[u32]]) -> Cache {
        let start = prompts.first().map_or(&[][..], |first| &first[..shared_length(prompts)]);
        let mut cache = Cache::new(&self.network, start.len());
        for tokens in start.chunks(PASS_TOKENS) {
            let _ = Cache::extend(&self.network, &mut [(&mut cache, tokens)]);
        }
        cache
    }

    /// Reads as many unread tokens as one pass takes. Gives the drafts that are now read to their
    /// end, each with the log-probabilities of its next token.
    fn advance<'a>(&self, drafts: &'a mut [Draft]) -> Vec<(&'a mut Draft, Tensor)> {
        let (mut texts, mut rows, mut last_rows) = (Vec::new(), 0, Vec::new());
        for Draft { tokens, cache, .. } in drafts.iter_mut() {
            let unread = &tokens[cache.len()..];
            let count = unread.len().min(PASS_TOKENS - rows);
            if count == 0 {
                break;
            }
            rows += count;
            last_rows.extend((count == unread.len()).then_some(rows as i64 - 1));
            texts.push((cache, &unread[..count]));
        }
        let states = Cache::extend(&self.network, &mut texts);
        if last_rows.is_empty() {
            return Vec::new();
        }
        let last =
            states.index_select(0, &Tensor::from_slice(&last_rows).to_device(states.device()));
        let log_probabilities = self.network.output.forward(&last).log_softmax(1, Kind::Float);
        drafts.iter_mut().zip(log_probabilities.to_device(tch::Device::Cpu).unbind(0)).collect()
    }
}
