use std::fs::File;
use std::io::Read;
use std::mem;
use std::path::Path;

use text_input::{Line, Lines, Location};

use crate::{Error, Sentence, Word};

const COLUMNS: [&str; 10] =
    ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"];

/// Bounds the memory that one sentence and its comments take.
const MAX_BLOCK_BYTES: usize = 16 << 20;

/// Reads CoNLL-U, one [`Sentence`] at a time. After an error there are no more.
pub struct Reader<R> {
    lines: Lines<R>,
    pending: Sentence,
    pending_start: Option<Location>,
    start: Option<Location>,
    failed: bool,
}

enum Row {
    Blank,
    Comment(String),
    Word(usize, Box<Word>),
    /// A multiword token or an empty node, with the number of words that must precede it.
    Other(usize, String),
}

impl Reader<File> {
    /// Opens a file.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::from_lines(Lines::from_path(path)?))
    }
}

impl<R: Read> Reader<R> {
    /// Reads from anything, which errors call `name`.
    pub fn from_reader(reader: R, name: &str) -> Self {
        Self::from_lines(Lines::from_reader(reader, name))
    }

    /// Reads lines that are already open.
    pub fn from_lines(lines: Lines<R>) -> Self {
        let pending = Sentence::default();
        Self { lines, pending, pending_start: None, start: None, failed: false }
    }

    /// Where the sentence that was given last begins.
    pub fn location(&self) -> Option<&Location> {
        self.start.as_ref()
    }

    fn read(&mut self) -> Result<Option<Sentence>, text_input::Error> {
        let mut size = 0;
        while let Some(line) = self.lines.next_line()? {
            size += line.text().len();
            if size > MAX_BLOCK_BYTES {
                let (location, limit) = (line.location(), MAX_BLOCK_BYTES);
                return Err(text_input::Error::TooLong { location, what: "sentence", limit });
            }
            let row = Row::parse(line)?;
            // A sentence also ends where the next begins, should the blank line be missing.
            let ends =
                matches!(row, Row::Blank | Row::Comment(_) | Row::Word(0, _) | Row::Other(0, _));
            let finished = (ends && !self.pending.words.is_empty()).then(|| {
                self.start = self.pending_start.take();
                mem::take(&mut self.pending)
            });
            if !matches!(row, Row::Blank) {
                self.pending_start.get_or_insert_with(|| line.location());
            }
            let count = self.pending.words.len();
            match row {
                Row::Blank => {}
                Row::Comment(text) => self.pending.comments.push(text),
                Row::Word(before, word) if before == count => self.pending.words.push(*word),
                Row::Other(before, text) if before == count => {
                    self.pending.other_lines.push((before, text));
                }
                Row::Word(..) | Row::Other(..) => {
                    let id = line.text().split('\t').next().unwrap_or_default();
                    return Err(line.malformed(format!("the ID {}", count + 1), id));
                }
            }
            if finished.is_some() {
                return Ok(finished);
            }
        }
        self.start = self.pending_start.take();
        match &self.start {
            Some(start) if self.pending.words.is_empty() => Err(text_input::Error::malformed(
                start.clone(),
                "a sentence with words",
                "the end of the file",
            )),
            start => Ok(start.as_ref().map(|_| mem::take(&mut self.pending))),
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Sentence, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let sentence = self.read();
        self.failed = sentence.is_err();
        sentence.map_err(Error::from).transpose()
    }
}

impl Row {
    fn parse(line: Line<'_>) -> Result<Self, text_input::Error> {
        if line.text().starts_with('#') {
            return Ok(Self::Comment(line.text().to_owned()));
        }
        let text = line.text().trim_end_matches([' ', '\t']);
        if text.trim_start().is_empty() {
            return Ok(Self::Blank);
        }
        let fields: Vec<_> = text.splitn(COLUMNS.len() + 1, '\t').collect();
        let [id, form, lemma, upos, xpos, features, head, relation, deps, misc] = fields[..] else {
            return Err(line.malformed("10 columns of CoNLL-U with tabs between them", text));
        };
        if let Some(column) = fields.iter().position(|field| field.is_empty()) {
            return Err(line.malformed(format!("a value or _ for {}", COLUMNS[column]), text));
        }

        let bad_id = || line.malformed("an ID such as 3, 3-4 or 3.1", id);
        let words_before = |id| number(id).and_then(|id| id.checked_sub(1));
        if let Some((first, last)) = id.split_once('-') {
            let before = words_before(first).filter(|_| number(last) > number(first));
            return Ok(Self::Other(before.ok_or_else(bad_id)?, text.to_owned()));
        }
        if let Some((word, node)) = id.split_once('.') {
            let before = number(node).and(number(word));
            return Ok(Self::Other(before.ok_or_else(bad_id)?, text.to_owned()));
        }
        let before = words_before(id).ok_or_else(bad_id)?;
        let head = match head {
            "_" => None,
            _ => Some(number(head).ok_or_else(|| line.malformed("a number or _ for HEAD", head))?),
        };
        let [form, lemma, upos, xpos, features, relation, deps, misc] =
            [form, lemma, upos, xpos, features, relation, deps, misc].map(String::from);
        let word = Word { form, lemma, upos, xpos, features, head, relation, deps, misc };
        Ok(Self::Word(before, Box::new(word)))
    }
}

/// Takes only what would be written back the same: no sign, and no leading zero.
fn number(text: &str) -> Option<usize> {
    text.parse().ok().filter(|_| text == "0" || !text.starts_with(['0', '+']))
}
