use compact_str::CompactString;
use m2_labels::{Labels, Position};

use crate::{Offset, Span, normalize};

/// A word or a punctuation mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub(crate) text: CompactString,
    pub(crate) span: Span,
}

impl Token {
    pub(crate) fn new(typed: &str, span: Span) -> Self {
        Self { text: CompactString::new(normalize(typed)), span }
    }

    /// The [normalised](normalize) form, which a model sees.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the token was typed, in the whole input.
    pub fn span(&self) -> Span {
        self.span
    }
}

impl AsRef<str> for Token {
    fn as_ref(&self) -> &str {
        self.text()
    }
}

/// A sentence's tokens, with the text that they were cut from.
///
/// ```
/// let sentence = learner_text::split("Hello.\n\n  She isn’t teacher.").remove(1);
/// let negation = &sentence.tokens()[2];
/// assert_eq!((negation.text(), sentence.typed_token(negation)), ("n't", "n’t"));
/// assert_eq!((sentence.line(), sentence.column()), (3, 3));
/// assert_eq!(sentence.gap(3).chars, 19);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TokenizedSentence {
    tokens: Vec<Token>,
    typed: String,
    start: Offset,
    line: usize,
    column: usize,
    exempt: Option<Box<Labels>>,
}

/// A line's number, and where it starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineStart {
    pub number: usize,
    pub offset: Offset,
}

impl TokenizedSentence {
    /// `typed` runs from the first token to the last, and starts on `line`.
    pub(crate) fn new(tokens: Vec<Token>, typed: String, line: LineStart) -> Self {
        let start = tokens.first().map_or(line.offset, |first| first.span.start);
        let column = start.chars - line.offset.chars + 1;
        Self { tokens, typed, start, line: line.number, column, exempt: None }
    }

    /// A sentence that is already cut: each item is one token, whatever it holds.
    ///
    /// Offsets point into the tokens joined by single spaces.
    pub fn from_tokens(tokens: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut typed = String::new();
        let mut cut: Vec<Token> = Vec::new();
        for token in tokens {
            let token = token.as_ref();
            let start = cut.last().map_or_else(Offset::default, |last| {
                typed.push(' ');
                last.span.end.after_char(' ')
            });
            typed.push_str(token);
            cut.push(Token::new(token, Span { start, end: start.after(token) }));
        }
        Self::new(cut, typed, LineStart { number: 1, offset: Offset::default() })
    }

    /// The tokens, in order.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The text as typed, from the start of the first token to the end of the last.
    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// One of this sentence's tokens as typed.
    pub fn typed_token(&self, token: &Token) -> &str {
        self.typed_span(token.span).unwrap_or_default()
    }

    /// The text as typed in `span`, unless it reaches outside this sentence.
    pub fn typed_span(&self, span: Span) -> Option<&str> {
        let inside = |offset: Offset| offset.bytes.checked_sub(self.start.bytes);
        self.typed.get(inside(span.start)?..inside(span.end)?)
    }

    /// Where [`typed`](Self::typed) lies in the whole input.
    pub fn span(&self) -> Span {
        Span { start: self.start, end: self.gap(self.tokens.len()) }
    }

    /// The line of the first token, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column of the first token in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// Whether a word or a gap must not be flagged, since it is or touches Markdown's code.
    pub fn is_exempt(&self, position: Position) -> bool {
        let found = self.exempt.as_ref().and_then(|exempt| match position {
            Position::Word(index) => exempt.words().get(index),
            Position::Gap(index) => exempt.gaps().get(index),
        });
        found == Some(&true)
    }

    pub(crate) fn exempt(&mut self, position: Position) {
        let none = || Box::new(Labels::from_fn(self.tokens.len(), |_| false));
        self.exempt.get_or_insert_with(none)[position] = true;
    }

    /// Where the gap before word `index` sits: at the end of the word before it, or at the start of
    /// the sentence. An index past the last gap gives the last.
    pub fn gap(&self, index: usize) -> Offset {
        let before = &self.tokens[..index.min(self.tokens.len())];
        before.last().map_or(self.start, |word| word.span.end)
    }
}
