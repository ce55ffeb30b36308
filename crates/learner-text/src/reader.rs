use std::io::Read;

use text_input::{Error, Line, Lines};

use crate::sentence::LineStart;
use crate::splitter::Splitter;
use crate::{MAX_ESSAY_BYTES, Offset, Span, Token, TokenizedSentence};

/// Streams the sentences of a file or a pipe.
///
/// Offsets count from the start of the decoded input, after any byte-order mark. If a line of raw
/// text cannot be read, all the text before it comes out first, then the error, then nothing.
///
/// ```
/// use learner_text::SentenceReader;
/// use text_input::Lines;
///
/// let lines = Lines::from_reader("One sentence,\nwrapped. Another.".as_bytes(), "essay.txt");
/// let sentences = SentenceReader::raw(lines).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(sentences[0].typed(), "One sentence,\nwrapped.");
/// assert_eq!((sentences[1].line(), sentences[1].column()), (2, 10));
/// # Ok::<(), text_input::Error>(())
/// ```
pub struct SentenceReader<R> {
    lines: Lines<R>,
    format: Format,
}

enum Format {
    /// `end` holds how the input ended, until the sentences before that are out.
    Raw {
        splitter: Box<Splitter>,
        end: Option<Result<(), Error>>,
    },
    Tokenized {
        next: LineStart,
    },
    Ended,
}

impl<R: Read> SentenceReader<R> {
    /// Reads raw text, and gives what [`split`](crate::split) gives.
    ///
    /// It reads a few lines ahead to recognise hard wrapping, and never past a blank line.
    pub fn raw(lines: Lines<R>) -> Self {
        Self { lines, format: Format::Raw { splitter: Box::default(), end: None } }
    }

    /// Reads one sentence a line, with spaces or tabs between its tokens.
    ///
    /// Tokens are normalised and never cut. An empty line is a sentence without tokens. A line
    /// that does not decode, or has over [`MAX_ESSAY_BYTES`], is an error after which reading goes
    /// on. Only one of over [`MAX_LINE_BYTES`](text_input::MAX_LINE_BYTES) ends it.
    pub fn tokenized(lines: Lines<R>) -> Self {
        let next = LineStart { number: 1, offset: Offset::default() };
        Self { lines, format: Format::Tokenized { next } }
    }
}

impl<R: Read> Iterator for SentenceReader<R> {
    type Item = Result<TokenizedSentence, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.format {
            Format::Raw { splitter, end } => loop {
                if let Some(sentence) = splitter.pop() {
                    return Some(Ok(sentence));
                }
                if let Some(end) = end {
                    return std::mem::replace(end, Ok(())).err().map(Err);
                }
                match self.lines.next_line() {
                    Ok(Some(line)) => splitter.push(line.with_ending()),
                    last => {
                        splitter.finish();
                        *end = Some(last.map(drop));
                    }
                }
            },
            Format::Tokenized { next } => {
                let line = self.lines.next_unchecked_line().transpose()?;
                let sentence = line.and_then(|line| cut_at_spaces(line, next));
                if matches!(sentence, Err(Error::LineTooLong(_))) {
                    // It may never end.
                    self.format = Format::Ended;
                }
                Some(sentence)
            }
            Format::Ended => None,
        }
    }
}

/// The sentence on the line that starts at `next`, which moves on to the line after it.
fn cut_at_spaces(line: Line<'_>, next: &mut LineStart) -> Result<TokenizedSentence, Error> {
    let (text, start) = (line.with_ending(), *next);
    let too_long =
        || Error::TooLong { location: line.location(), what: "sentence", limit: MAX_ESSAY_BYTES };
    if let Some(error) = line.check().err().or((text.len() > MAX_ESSAY_BYTES).then(too_long)) {
        *next = LineStart { number: start.number + 1, offset: start.offset.after(text) };
        return Err(error);
    }
    let position = |offset: Offset| offset.bytes - start.offset.bytes;
    let mut at =
        start.offset.after(&text[..text.len() - text.trim_start_matches('\u{feff}').len()]);
    let mut tokens = Vec::new();
    for piece in text[position(at)..].split_inclusive(|c: char| c.is_ascii_whitespace()) {
        let typed = piece.trim_ascii_end();
        let end = at.after(typed);
        if !typed.is_empty() {
            tokens.push(Token::new(typed, Span { start: at, end }));
        }
        at = end.after_ascii(piece.len() - typed.len());
    }
    *next = LineStart { number: start.number + 1, offset: at };
    let typed = match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => &text[position(first.span.start)..position(last.span.end)],
        _ => "",
    };
    Ok(TokenizedSentence::new(tokens, typed.to_owned(), start))
}
