//! From verdicts to flags, by the options of one call.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;

use ged_heads::{Task, Verdict};

use crate::manifest::Manifest;
use crate::scorer::Scored;
use crate::{
    CheckedSentence, Error, ErrorType, Flag, Position, Sensitivity, Span, Thresholds, Token,
    TokenizedSentence,
};

/// What to flag in one call. Scores do not depend on it.
///
/// ```
/// use ged_detector::{CheckOptions, Sensitivity};
///
/// let options = CheckOptions::default()
///     .sensitivity(Sensitivity::Precise)
///     .ignore_words(["Kubernetes"])
///     .ignore_types(["PUNCT"])
///     .ignore_bytes([0..12, 40..55]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    sensitivity: Sensitivity,
    /// Lower-case tokens, and the length of the longest entry.
    phrases: Arc<HashSet<Vec<String>>>,
    longest_phrase: usize,
    types: Vec<String>,
    ranges: Vec<Range<usize>>,
}

impl CheckOptions {
    /// Sets how readily to flag.
    pub fn sensitivity(self, sensitivity: Sensitivity) -> Self {
        Self { sensitivity, ..self }
    }

    /// Never flags these words or names, in any case. An entry may be several tokens, as `e-mail` is.
    pub fn ignore_words(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        for entry in words {
            let (whole, cut) = (
                TokenizedSentence::from_tokens([entry.as_ref().trim()]),
                learner_text::split(entry.as_ref()),
            );
            for tokens in [
                lower_case(whole.tokens()),
                cut.iter().flat_map(|part| lower_case(part.tokens())).collect(),
            ] {
                self.longest_phrase = self.longest_phrase.max(tokens.len());
                Arc::make_mut(&mut self.phrases).insert(tokens);
            }
        }
        self
    }

    /// Never flags these types: a whole name such as `M:PUNCT`, or fields of one, such as `VERB`.
    /// One that matches none of the model's types is an error.
    pub fn ignore_types(mut self, types: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.types.extend(types.into_iter().map(Into::into));
        self
    }

    /// Never flags a word that overlaps one of these byte ranges of the text, or a gap in or at one.
    /// The offsets of a sentence made from tokens start at 0, whatever came before it.
    pub fn ignore_bytes(mut self, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        self.ranges.extend(ranges);
        self
    }
}

pub struct Flagger {
    manifest: Arc<Manifest>,
    thresholds: Thresholds,
    options: CheckOptions,
}

impl Flagger {
    pub fn new(manifest: &Arc<Manifest>, options: &CheckOptions) -> Result<Self, Error> {
        let is_unknown = |name: &&String| !manifest.types.all().any(|known| known.matches(name));
        if let Some(name) = options.types.iter().find(is_unknown) {
            let known: BTreeSet<_> = manifest.types.all().filter_map(ErrorType::name).collect();
            return Err(Error::UnknownType {
                name: name.clone(),
                known: known.into_iter().map(Into::into).collect(),
            });
        }
        let thresholds = manifest.thresholds.at(options.sensitivity);
        Ok(Self { manifest: Arc::clone(manifest), thresholds, options: options.clone() })
    }

    pub fn flag(&self, Scored { text, verdicts, syntax_unknown }: Scored) -> CheckedSentence {
        let flags = (verdicts.iter())
            .filter(|&(position, verdict)| verdict.score >= self.thresholds.at(position))
            .filter(|&(position, _)| !text.is_exempt(position))
            .filter_map(|(position, &verdict)| self.describe(&text, position, verdict))
            .filter(|flag| !self.ignores(&text, flag))
            .collect();
        CheckedSentence {
            text,
            scores: verdicts.map(|_, verdict| verdict.score),
            flags,
            syntax_unknown,
        }
    }

    fn describe(
        &self,
        text: &TokenizedSentence,
        position: Position,
        verdict: Verdict,
    ) -> Option<Flag> {
        let (Position::Word(index) | Position::Gap(index)) = position;
        let anchor = text.tokens().get(index).or(text.tokens().last())?.span();
        let (task, span) = match position {
            Position::Word(_) => (Task::Word, anchor),
            Position::Gap(_) => (Task::Gap, Span { start: text.gap(index), end: text.gap(index) }),
        };
        let error_type = verdict
            .error_type
            .and_then(|index| self.manifest.types.of(task).get(usize::from(index)));
        Some(Flag { position, span, anchor, score: verdict.score, error_type: error_type.cloned() })
    }

    fn ignores(&self, text: &TokenizedSentence, flag: &Flag) -> bool {
        let (CheckOptions { types, ranges, .. }, bytes) = (&self.options, flag.bytes());
        let by_place = match flag.position {
            Position::Word(index) => {
                self.is_in_phrase(text.tokens(), index..index + 1)
                    || ranges.iter().any(|range| range.start < bytes.end && bytes.start < range.end)
            }
            Position::Gap(index) => {
                (index > 0 && self.is_in_phrase(text.tokens(), index - 1..index + 1))
                    || ranges.iter().any(|range| (range.start..=range.end).contains(&bytes.start))
            }
        };
        by_place || flag.error_type.iter().any(|found| types.iter().any(|name| found.matches(name)))
    }

    /// Whether an ignored entry stands in the sentence, and covers all these words.
    fn is_in_phrase(&self, tokens: &[Token], words: Range<usize>) -> bool {
        let CheckOptions { phrases, longest_phrase, .. } = &self.options;
        (words.end.saturating_sub(*longest_phrase)..=words.start).any(|start| {
            let mut ends = words.end..=tokens.len().min(start + longest_phrase);
            ends.any(|end| phrases.contains(&lower_case(&tokens[start..end])))
        })
    }
}

fn lower_case(tokens: &[Token]) -> Vec<String> {
    tokens.iter().map(|token| token.text().to_lowercase()).collect()
}
