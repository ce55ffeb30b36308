use std::collections::VecDeque;

use crate::breaks::{LOOK_AHEAD, breaks_between};
use crate::layout::Layout;
use crate::normalize::is_blank;
use crate::sentence::LineStart;
use crate::tokens::Tokenizer;
use crate::{Offset, Token, TokenizedSentence};

/// Raw text that goes on for this many tokens without a sentence break gets one there.
pub const MAX_SENTENCE_TOKENS: usize = 2000;

/// Bounds a sentence that is mostly white space or giant tokens.
const MAX_SENTENCE_BYTES: usize = 1 << 20;

/// Cuts raw text into sentences and tokens.
///
/// Every visible character lands in exactly one token. To read a file or a pipe, use
/// [`SentenceReader::raw`](crate::SentenceReader::raw).
///
/// ```
/// let sentences = learner_text::split("My Trip\nMr. Li didn't come.He was ill.");
/// let typed: Vec<_> = sentences.iter().map(|sentence| sentence.typed()).collect();
/// assert_eq!(typed, ["My Trip", "Mr. Li didn't come.", "He was ill."]);
/// ```
pub fn split(mut text: &str) -> Vec<TokenizedSentence> {
    let mut splitter = Splitter::default();
    let mut sentences = Vec::new();
    while !text.is_empty() {
        let len = match memchr::memchr2(b'\n', b'\r', text.as_bytes()) {
            Some(end) if text[end..].starts_with("\r\n") => end + 2,
            Some(end) => end + 1,
            None => text.len(),
        };
        let line;
        (line, text) = text.split_at(len);
        splitter.push(line);
        sentences.extend(std::iter::from_fn(|| splitter.pop()));
    }
    splitter.finish();
    sentences.extend(std::iter::from_fn(|| splitter.pop()));
    sentences
}

/// Lines go in and sentences come out. It tokenises no further than the sentence that is asked for.
#[derive(Debug, Default)]
pub(crate) struct Splitter {
    layout: Layout,
    tokenizer: Tokenizer,
    /// The input from byte `origin` to the end of the current line.
    text: String,
    origin: usize,
    /// How far the input is tokenised.
    cursor: Offset,
    /// The lines from that of the first pending token on.
    lines: VecDeque<LineStart>,
    line_ends_paragraph: bool,
    /// The tokens that are in no sentence yet. The first `settled` have no break between them.
    pending: Vec<Token>,
    settled: usize,
}

impl Splitter {
    /// Takes one line with its ending.
    pub fn push(&mut self, line: &str) {
        self.layout.push(line);
    }

    /// Says that no more lines will come.
    pub fn finish(&mut self) {
        self.layout.finish();
    }

    /// The next sentence, or `None` if that takes more input.
    pub fn pop(&mut self) -> Option<TokenizedSentence> {
        loop {
            let line_done = self.skip_blanks();
            if let Some(len) = self.sentence_len(line_done && self.line_ends_paragraph) {
                return Some(self.take(len));
            }
            if line_done {
                self.start_line()?;
            } else {
                let rest = &self.text[self.cursor.bytes - self.origin..];
                self.cursor = self.tokenizer.read(rest, self.cursor, &mut self.pending);
            }
        }
    }

    /// Moves to the next visible character, and says whether the line has none left.
    fn skip_blanks(&mut self) -> bool {
        for c in self.text[self.cursor.bytes - self.origin..].chars() {
            if c.is_ascii_graphic() || !is_blank(c) {
                return false;
            }
            self.cursor = self.cursor.after_char(c);
        }
        true
    }

    fn start_line(&mut self) -> Option<()> {
        let line = self.layout.pop()?;
        let number = self.lines.back().map_or(1, |last| last.number + 1);
        self.lines.push_back(LineStart { number, offset: self.cursor });
        self.line_ends_paragraph = line.ends_paragraph;
        let keep = self.pending.first().map_or(self.cursor, |first| first.span.start);
        self.forget_lines_before(keep);
        if self.pending.is_empty() {
            self.text = line.text;
        } else {
            self.text.drain(..keep.bytes - self.origin);
            self.text.push_str(&line.text);
        }
        self.origin = keep.bytes;
        Some(())
    }

    fn forget_lines_before(&mut self, offset: Offset) {
        while self.lines.get(1).is_some_and(|next| next.offset <= offset) {
            self.lines.pop_front();
        }
    }

    /// How many pending tokens make the next sentence, if that is known yet.
    fn sentence_len(&mut self, paragraph_done: bool) -> Option<usize> {
        let needed = if paragraph_done { 1 } else { LOOK_AHEAD };
        while self.settled + needed <= self.pending.len() {
            let (before, after) = self.pending.split_at(self.settled);
            let bytes = after[0].span.start.bytes - self.pending[0].span.start.bytes;
            let full = before.len() >= MAX_SENTENCE_TOKENS || bytes > MAX_SENTENCE_BYTES;
            if full || breaks_between(before, after) {
                return Some(self.settled);
            }
            self.settled += 1;
        }
        (paragraph_done && self.settled > 0).then_some(self.settled)
    }

    fn take(&mut self, len: usize) -> TokenizedSentence {
        let tokens: Vec<_> = self.pending.drain(..len).collect();
        self.settled = 0;
        let (start, end) = (tokens[0].span.start, tokens[len - 1].span.end);
        self.forget_lines_before(start);
        let typed = &self.text[start.bytes - self.origin..end.bytes - self.origin];
        TokenizedSentence::new(tokens, typed.to_owned(), self.lines[0])
    }
}
