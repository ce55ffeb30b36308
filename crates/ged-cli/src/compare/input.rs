//! M2, token TSV and `ged check` output, each read as sentences with edits and kept in step.

use std::fs::File;
use std::io::{Cursor, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, bail};
use m2_labels::{Annotator, Edit, FoldedSentence, Location, M2Reader, Sentence, TsvReader};
use serde::Deserialize;
use text_input::{Line, Lines};

use super::Args;
use crate::io;

/// How much of a file is looked at to tell its kind.
const HEAD_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    M2,
    Tsv,
    /// The JSON lines of `ged check`.
    Flags,
}

pub struct Located {
    pub sentence: Sentence,
    location: Location,
}

/// One input. A TSV label or a flag becomes an edit of type `UNK`.
pub struct Sentences {
    pub name: String,
    pub kind: Kind,
    rest: Box<dyn Iterator<Item = anyhow::Result<Located>>>,
    read: usize,
}

impl Sentences {
    /// Tells the kind from the first line, since a pipe has no extension.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let piped = path == Path::new("-");
        let name = if piped { "<stdin>".to_owned() } else { path.display().to_string() };
        let mut head = Vec::new();
        let mut start = || -> std::io::Result<Box<dyn Read>> {
            let mut reader: Box<dyn Read> =
                if piped { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
            reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
            Ok(reader)
        };
        let tail = start().with_context(|| format!("cannot read {name}"))?;
        let kind = kind_of(Lines::from_reader(&head[..], &name))?;

        let mut lines = Lines::from_reader(Cursor::new(head).chain(tail), &name);
        let rest: Box<dyn Iterator<Item = _>> = match kind {
            Kind::M2 => Box::new(M2Reader::from_lines(lines).map(|read| from_m2(read?))),
            Kind::Tsv => Box::new(TsvReader::from_lines(lines).map(|read| from_tsv(&read?))),
            Kind::Flags => {
                Box::new(std::iter::from_fn(move || next_flagged(&mut lines).transpose()))
            }
        };
        Ok(Self { name, kind, rest, read: 0 })
    }

    pub fn next(&mut self) -> anyhow::Result<Option<Located>> {
        let next = self.rest.next().transpose()?;
        self.read += usize::from(next.is_some());
        Ok(next)
    }

    /// This system's version of the sentence that was just read from the reference.
    pub fn next_beside(
        &mut self,
        gold: &Located,
        reference: &Self,
        args: &Args,
    ) -> anyhow::Result<Sentence> {
        let next = match (gold.sentence.word_count() == 0, self.kind) {
            (true, Kind::Tsv) => return Ok(Sentence::new([""; 0])),
            (true, _) => self.next()?,
            (false, _) => self.next_that_counts(reference)?,
        };
        let Some(Located { sentence, location }) = next else {
            let (name, number) = (&self.name, reference.read);
            let (at, text) = (&gold.location, excerpt(gold.sentence.tokens(), 0));
            bail!("{name} has too few sentences: it lacks sentence {number}\n  {at}: {text}");
        };
        if args.ignore_sources || sentence.has_same_tokens(&gold.sentence) {
            return Ok(sentence);
        }
        let (found, expected) = (sentence.tokens(), gold.sentence.tokens());
        // M2 has a no-break space where TSV and JSON have a space inside a token.
        let same = |(a, b): &(&String, &String)| a.split_whitespace().eq(b.split_whitespace());
        let shared = found.iter().zip(expected).take_while(same).count();
        if shared == found.len().max(expected.len()) {
            return Ok(sentence);
        }
        let advice = match self.kind {
            Kind::Flags => "\nrun `ged check --tokenized` on the reference's sentences",
            _ => "",
        };
        bail!(
            "sentence {} differs from the reference at token {}: expected {}, found {}\n  \
             {location}: {}\n  {}: {}{advice}",
            reference.read,
            shared + 1,
            spelled_out(expected.get(shared)),
            spelled_out(found.get(shared)),
            excerpt(found, shared),
            gold.location,
            excerpt(expected, shared),
        )
    }

    /// Checks that this system ends where the reference did.
    pub fn end_beside(&mut self, reference: &Self) -> anyhow::Result<()> {
        let Some(Located { sentence, location }) = self.next_that_counts(reference)? else {
            return Ok(());
        };
        let (name, sentences) = (&self.name, reference.read);
        let text = excerpt(sentence.tokens(), 0);
        bail!("{name} has more sentences than the reference's {sentences}\n  {location}: {text}")
    }

    /// Passes over the empty sentences that blank lines give `ged check` and that TSV cannot hold.
    fn next_that_counts(&mut self, reference: &Self) -> anyhow::Result<Option<Located>> {
        let strict = self.kind == Kind::M2 && reference.kind == Kind::M2;
        loop {
            match self.next()? {
                Some(next) if !strict && next.sentence.word_count() == 0 => {}
                next => return Ok(next),
            }
        }
    }
}

fn kind_of(mut head: Lines<&[u8]>) -> anyhow::Result<Kind> {
    loop {
        let line = match head.next_line() {
            Ok(Some(line)) => line,
            Ok(None) => bail!("{} has no sentences", head.name()),
            // The cut may have split a character. A real fault is met again, and reported then.
            Err(_) => return Ok(Kind::M2),
        };
        let text = line.text().trim_ascii();
        let label = text.split_once('\t').map(|(_, label)| label.trim());
        return Ok(match text.split_ascii_whitespace().next() {
            None => continue,
            Some(_) if matches!(label, Some("c" | "i" | "C" | "I")) => Kind::Tsv,
            Some("S") => Kind::M2,
            Some(first) if first.starts_with('{') => Kind::Flags,
            Some(_) if label.is_some() => Kind::Tsv,
            Some(_) => {
                bail!(line.malformed("M2, token TSV or the JSON lines of `ged check`", text))
            }
        });
    }
}

fn from_m2(sentence: Sentence) -> anyhow::Result<Located> {
    let location = sentence.location().context("a sentence was read without its line")?.clone();
    Ok(Located { sentence, location })
}

fn from_tsv(folded: &FoldedSentence) -> anyhow::Result<Located> {
    let location = folded.location().context("a sentence was read without its line")?.clone();
    let wrong = folded.labels().iter().enumerate().filter(|(_, wrong)| **wrong);
    Ok(Located { sentence: marked(folded.tokens(), wrong.map(|(at, _)| at..at + 1))?, location })
}

fn marked(
    tokens: impl IntoIterator<Item = impl Into<String>>,
    spans: impl IntoIterator<Item = Range<usize>>,
) -> Result<Sentence, m2_labels::Error> {
    let mut sentence = Sentence::new(tokens);
    for span in spans {
        sentence.push(Edit::new(span, "UNK", "", Annotator(0)))?;
    }
    Ok(sentence)
}

/// What is read of a line of `ged check --format jsonl`.
#[derive(Deserialize)]
struct Checked {
    tokens: Vec<Token>,
    flags: Vec<Flag>,
}

#[derive(Deserialize)]
#[serde(expecting = "a token with its `text`")]
struct Token {
    text: String,
}

#[derive(Deserialize)]
struct Flag {
    kind: FlagKind,
    index: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum FlagKind {
    Word,
    Gap,
}

fn next_flagged(lines: &mut Lines<impl Read>) -> anyhow::Result<Option<Located>> {
    while let Some(line) = lines.next_line()? {
        if !line.text().trim_ascii().is_empty() {
            let location = line.location();
            let sentence = parse_flagged(line).with_context(|| {
                format!("{location}: expected a line of `ged check --format jsonl`")
            })?;
            return Ok(Some(Located { sentence, location }));
        }
    }
    Ok(None)
}

fn parse_flagged(line: Line<'_>) -> anyhow::Result<Sentence> {
    let Checked { tokens, flags } = serde_json::from_str(line.text())?;
    let spans = flags.into_iter().map(|Flag { kind, index }| match kind {
        FlagKind::Word => index..index.saturating_add(1),
        FlagKind::Gap => index..index,
    });
    Ok(marked(tokens.into_iter().map(|token| token.text), spans)?)
}

/// A token with its combining and invisible characters escaped, since two may look alike.
fn spelled_out(token: Option<&String>) -> String {
    let quote = |token: &String| format!("{:?}", token.chars().take(40).collect::<String>());
    token.map_or_else(|| "the end".to_owned(), quote)
}

/// A sentence around one of its tokens, short enough for a message.
fn excerpt(tokens: &[String], focus: usize) -> String {
    let start = focus.saturating_sub(8);
    let text = tokens[start..].join(" ");
    let shown: String = text.chars().take(160).collect();
    let dots = |cut| if cut { "…" } else { "" };
    format!("{}{shown}{}", dots(start > 0), dots(shown.len() < text.len()))
}

/// Each sentence's group: one name a line, with blank lines passed over.
pub fn read_groups(path: &Path) -> anyhow::Result<Vec<String>> {
    let mut lines = io::open(path)?;
    let mut groups = Vec::new();
    while let Some(line) = lines.next_line()? {
        groups.extend(Some(line.text().trim()).filter(|name| !name.is_empty()).map(str::to_owned));
    }
    Ok(groups)
}
