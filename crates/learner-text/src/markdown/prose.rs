//! The text of one block as a reader sees it, and the way back to where it was typed.

use std::mem;
use std::ops::Range;

use m2_labels::Position;

use crate::sentence::LineStart;
use crate::{Offset, Span, Token, TokenizedSentence, split};

/// What a model sees in place of code. A name fits both where a noun does and before one.
const STAND_IN: &str = "Python";

#[derive(Default)]
pub struct Prose {
    text: String,
    pieces: Vec<Piece>,
    follows_code: bool,
}

/// A stretch of the prose, and the bytes of the document that it came from.
struct Piece {
    read: Range<usize>,
    typed: Range<usize>,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    AsTyped,
    /// An entity or a line break, which has no inside to point at.
    Rewritten,
    Code,
}

impl Prose {
    pub fn push_text(&mut self, read: &str, typed: Range<usize>, document: &str) {
        let same = document.get(typed.clone()) == Some(read);
        self.push(read, typed, if same { Kind::AsTyped } else { Kind::Rewritten });
    }

    pub fn push_code(&mut self, typed: Range<usize>) {
        self.push(STAND_IN, typed, Kind::Code);
    }

    /// Says that a block of code comes before the next text.
    pub fn follow_code(&mut self) {
        self.follows_code = true;
    }

    fn push(&mut self, read: &str, typed: Range<usize>, kind: Kind) {
        let start = self.text.len();
        self.text.push_str(read);
        self.pieces.push(Piece { read: start..self.text.len(), typed, kind });
    }

    /// Adds the block's sentences, and starts a new block.
    pub fn finish(&mut self, cursor: &mut Cursor<'_>, sentences: &mut Vec<TokenizedSentence>) {
        if self.pieces.is_empty() {
            return;
        }
        let Self { text, pieces, mut follows_code } = mem::take(self);
        for read in split(&text) {
            let (mut tokens, mut code, mut line) = (Vec::new(), Vec::new(), None);
            for (index, token) in read.tokens().iter().enumerate() {
                let bytes = token.span.bytes();
                let first = pieces.partition_point(|piece| piece.read.end <= bytes.start);
                let last = pieces.partition_point(|piece| piece.read.end < bytes.end);
                let start = cursor.advance(pieces[first].typed_start(bytes.start));
                line.get_or_insert(cursor.line);
                let end = cursor.advance(pieces[last].typed_end(bytes.end));
                tokens.push(Token { text: token.text.clone(), span: Span { start, end } });
                if is_link(token) || pieces[first..=last].iter().any(|one| one.kind == Kind::Code) {
                    code.push(index);
                }
            }
            let (Some(line), true) = (line, code.len() < tokens.len()) else { continue };
            let typed = &cursor.document[tokens[0].span.start.bytes..cursor.at.bytes];
            let goes_on =
                mem::take(&mut follows_code) && tokens[0].text().starts_with(char::is_lowercase);
            let mut sentence = TokenizedSentence::new(tokens, typed.to_owned(), line);
            for index in code {
                for position in
                    [Position::Gap(index), Position::Word(index), Position::Gap(index + 1)]
                {
                    sentence.exempt(position);
                }
            }
            if goes_on {
                sentence.exempt(Position::Gap(0));
                sentence.exempt(Position::Word(0));
            }
            sentences.push(sentence);
        }
    }
}

fn is_link(token: &Token) -> bool {
    token.text().contains("://") || token.text().starts_with("www.")
}

impl Piece {
    fn typed_start(&self, read: usize) -> usize {
        self.typed.start + if self.kind == Kind::AsTyped { read - self.read.start } else { 0 }
    }

    fn typed_end(&self, read: usize) -> usize {
        self.typed.end - if self.kind == Kind::AsTyped { self.read.end - read } else { 0 }
    }
}

/// Counts offsets and lines on its way through the document.
pub struct Cursor<'a> {
    document: &'a str,
    at: Offset,
    line: LineStart,
}

impl<'a> Cursor<'a> {
    pub fn new(document: &'a str) -> Self {
        let at = Offset::default();
        Self { document, at, line: LineStart { number: 1, offset: at } }
    }

    /// Moves on to `byte`, and never back.
    fn advance(&mut self, byte: usize) -> Offset {
        for c in self.document.get(self.at.bytes..byte).unwrap_or_default().chars() {
            self.at = self.at.after_char(c);
            if c == '\n' || c == '\r' && !self.document[self.at.bytes..].starts_with('\n') {
                self.line = LineStart { number: self.line.number + 1, offset: self.at };
            }
        }
        self.at
    }
}
