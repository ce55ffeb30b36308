//! A checked sentence as one object of JSON Lines.

use ged_detector::{CheckedSentence, FlagKind, Operation, Span};
use serde::Serialize;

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

#[derive(Serialize)]
pub struct Record<'a> {
    file: &'a str,
    line: Option<usize>,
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

impl<'a> Record<'a> {
    pub fn new(origin: &'a Origin, sentence: &'a CheckedSentence, unit: OffsetUnit) -> Self {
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
            file: &origin.file,
            line: origin.line,
            tokens: tokens.collect(),
            word_scores: sentence.scores().words(),
            gap_scores: sentence.scores().gaps(),
            flags: flags.collect(),
        }
    }
}
