//! JSON Lines: an object for each sentence of a file, and for each record of a collection.

use ged_detector::{CheckedSentence, FlagKind, Operation, Span};
use learner_text::EssayId;
use serde::Serialize;

use super::{Out, Renderer, Written, for_stdout};
use crate::input::Origin;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum OffsetUnit {
    /// Unicode characters, as Python indexes strings
    Chars,
    /// Bytes of UTF-8, as Rust and Go do
    Bytes,
    /// UTF-16 code units, as JavaScript, Java and C# do
    Utf16,
}

pub struct JsonLines {
    unit: OffsetUnit,
    /// Of the current record.
    sentences: Vec<CheckedSentence>,
    error: Option<String>,
}

impl JsonLines {
    pub fn new(unit: OffsetUnit) -> Self {
        Self { unit, sentences: Vec::new(), error: None }
    }
}

impl Renderer for JsonLines {
    fn sentence(&mut self, out: Out<'_>, origin: &Origin, sentence: CheckedSentence) -> Written {
        if origin.record.is_some() {
            self.sentences.push(sentence);
            return Ok(());
        }
        write(out, origin, origin.line, Sentence::new(&sentence, self.unit))
    }

    fn error(&mut self, out: Out<'_>, origin: &Origin, error: String) -> Written {
        if origin.record.is_some() {
            self.error.get_or_insert(error);
        } else if origin.line.is_some() {
            // Whoever counts lines still finds one for each sentence.
            write(out, origin, origin.line, serde_json::json!({"error": error}))?;
        }
        Ok(())
    }

    fn end(&mut self, out: Out<'_>, origin: &Origin, warning: Option<&str>) -> Written {
        let Some(record) = &origin.record else { return Ok(()) };
        let checked = std::mem::take(&mut self.sentences);
        let sentences = checked.iter().map(|sentence| Sentence::new(sentence, self.unit)).collect();
        let essay = Essay { id: origin.id(), error: self.error.take(), warning, sentences };
        write(out, origin, Some(record.line), essay)
    }
}

fn write(out: Out<'_>, origin: &Origin, line: Option<usize>, content: impl Serialize) -> Written {
    let object = serde_json::to_string(&Located { file: &origin.file, line, content })?;
    Ok(writeln!(out, "{}", for_stdout(&object))?)
}

#[derive(Serialize)]
struct Located<'a, T> {
    file: &'a str,
    line: Option<usize>,
    #[serde(flatten)]
    content: T,
}

#[derive(Serialize)]
struct Essay<'a> {
    id: Option<&'a EssayId>,
    error: Option<String>,
    warning: Option<&'a str>,
    sentences: Vec<Sentence<'a>>,
}

#[derive(Serialize)]
struct Sentence<'a> {
    tokens: Vec<Token<'a>>,
    word_scores: &'a [f32],
    gap_scores: &'a [f32],
    flags: Vec<Flag<'a>>,
}

#[derive(Serialize)]
struct Token<'a> {
    text: &'a str,
    #[serde(flatten)]
    offsets: Offsets,
}

#[derive(Serialize)]
struct Flag<'a> {
    kind: FlagKind,
    index: usize,
    #[serde(flatten)]
    offsets: Offsets,
    score: f32,
    anchor: Offsets,
    operation: Option<Operation>,
    r#type: Option<&'a str>,
    message: String,
}

#[derive(Serialize)]
struct Offsets {
    start: usize,
    end: usize,
}

impl OffsetUnit {
    fn of(self, span: Span) -> Offsets {
        let range = match self {
            Self::Chars => span.chars(),
            Self::Bytes => span.bytes(),
            Self::Utf16 => span.utf16(),
        };
        Offsets { start: range.start, end: range.end }
    }
}

impl<'a> Sentence<'a> {
    fn new(sentence: &'a CheckedSentence, unit: OffsetUnit) -> Self {
        let text = sentence.text();
        let tokens = text
            .tokens()
            .iter()
            .map(|token| Token { text: text.typed_token(token), offsets: unit.of(token.span()) });
        let flags = sentence.flags().iter().map(|flag| Flag {
            kind: flag.kind(),
            index: flag.index(),
            offsets: unit.of(flag.span()),
            score: flag.score(),
            anchor: unit.of(flag.anchor()),
            operation: flag.operation(),
            r#type: flag.error_type(),
            message: flag.message(),
        });
        Self {
            tokens: tokens.collect(),
            word_scores: sentence.scores().words(),
            gap_scores: sentence.scores().gaps(),
            flags: flags.collect(),
        }
    }
}
