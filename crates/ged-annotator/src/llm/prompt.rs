//! What a language model is asked.

use std::fmt::Write;

use learner_text::{TagSet, TaggedText};
use llama_lm::{LanguageModel, Message};

use super::original::{Original, inline};
use crate::Utterance;

/// The most tokens in an answer.
pub const MAX_NEW_TOKENS: usize = 1000;

/// Of a longer turn in the context, only the end is shown.
const UTTERANCE_BYTES: usize = 4000;

const PERSONA: &str = "You annotate errors in the writing of language learners.";
const INSTRUCTION: &str = r#"Copy the target text and mark each error as <TAG corr="correction">error</TAG>. \0 stands for nothing."#;
const REQUEST: &str = "Annotate this target, with no explanation:";

/// Ends a text before its answer, so that no token spans the two.
const SEPARATOR: &str = "###";

pub struct Prompter<'a> {
    model: &'a LanguageModel,
    /// What every prompt starts with.
    instruction: String,
}

impl<'a> Prompter<'a> {
    pub fn new(model: &'a LanguageModel, described: Option<&TagSet>) -> Self {
        let mut instruction = INSTRUCTION.to_owned();
        if let Some(set) = described {
            instruction += "\n\nUse these tags:";
            for tag in set.tags() {
                let colon = if tag.description.is_empty() { "" } else { ": " };
                let _ = write!(instruction, "\n<{}>{colon}{}", tag.name, tag.description);
            }
        }
        Self { model, instruction }
    }

    /// A learner's text as this model is to read and write it.
    pub fn original(&self, text: &str) -> Original {
        let tokenizer = self.model.tokenizer();
        Original::new(text, |letter| {
            let round_trip =
                || Some(tokenizer.decode(&tokenizer.encode(&letter.to_string()).ok()?));
            matches!(letter, ' '..='~') || round_trip().is_some_and(|back| back.ends_with(letter))
        })
    }

    /// The prompt's tokens. Where the model has no room for an answer after them, the first
    /// examples or turns of context are left out.
    pub fn prompt(
        &self,
        mut examples: &[&TaggedText],
        mut context: &[Utterance],
        target: &Original,
    ) -> Result<Vec<u32>, llama_lm::Error> {
        loop {
            let question = self.question(examples, context, target);
            let messages = [Message::System(PERSONA), Message::User(&question)];
            let tokens = self.model.tokenizer().chat(&messages)?;
            let is_too_long = tokens.len() + MAX_NEW_TOKENS > self.model.max_tokens();
            match (examples, context) {
                ([_, rest @ ..], _) if is_too_long => examples = rest,
                (_, [_, rest @ ..]) if is_too_long => context = rest,
                _ => return Ok(tokens),
            }
        }
    }

    fn question(
        &self,
        examples: &[&TaggedText],
        context: &[Utterance],
        target: &Original,
    ) -> String {
        let mut question = self.instruction.clone();
        if !examples.is_empty() {
            question += "\n\nExamples:";
        }
        for example in examples {
            let plain = self.original(example.text()).escaped;
            let _ = write!(question, "\n{plain}{SEPARATOR}{}", inline(example));
        }
        if !context.is_empty() {
            question += "\n\nThe turns before the target:";
        }
        for Utterance { speaker, text } in context {
            let end = &text[text.ceil_char_boundary(text.len().saturating_sub(UTTERANCE_BYTES))..];
            let speaker = speaker.as_deref().unwrap_or("student");
            let _ = write!(question, "\n{speaker}: {}", self.original(end).escaped);
        }
        format!("{question}\n\n{REQUEST}\n{}{SEPARATOR}", target.escaped)
    }
}
