//! Files of sentences and of their corrections, read side by side.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;
use std::iter;

use m2_labels::Location;
use text_input::Lines;

use super::PairError;
use crate::{normalize, split};

/// A sentence with its corrections, as words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pair {
    /// What the learner wrote.
    pub source: Vec<String>,
    /// One correction for each annotator.
    pub targets: Vec<Vec<String>>,
    /// The source's line, if it was read from a file.
    pub location: Option<Location>,
}

/// How a line becomes words.
#[derive(Clone, Copy)]
pub enum Cut<'a> {
    /// At spaces and tabs: the text is already tokenised.
    AtSpaces,
    /// As [`split`] does, keeping each word as typed. Where a correction only types a word's quotes
    /// or accents another way, as `n’t` for `n't`, it gets the source's spelling.
    Raw,
    /// By a tokeniser of your own. Its words must not be empty.
    With(&'a dyn Fn(&str) -> Vec<String>),
}

impl Pair {
    /// Cuts a line and its corrections into words.
    pub fn new(
        source: &str,
        targets: impl IntoIterator<Item = impl AsRef<str>>,
        cut: Cut<'_>,
    ) -> Self {
        let words = |line: &str| match cut {
            Cut::AtSpaces => line.split_ascii_whitespace().map(String::from).collect(),
            Cut::Raw => typed_words(line),
            Cut::With(tokenize) => tokenize(line),
        };
        let source_words: Vec<String> = words(source);
        let target_words = |target: &str| match cut {
            _ if target == source => source_words.clone(),
            Cut::Raw => respelled(words(target), &source_words),
            _ => words(target),
        };
        let targets = targets.into_iter().map(|target| target_words(target.as_ref())).collect();
        Self { source: source_words, targets, location: None }
    }

    fn is_blank(&self) -> bool {
        self.source.is_empty() && self.targets.iter().all(Vec::is_empty)
    }
}

fn typed_words(line: &str) -> Vec<String> {
    let sentences = split(line);
    let words = sentences.iter().flat_map(|sentence| {
        sentence.tokens().iter().map(|token| sentence.typed_token(token).to_owned())
    });
    words.collect()
}

fn respelled(mut target: Vec<String>, source: &[String]) -> Vec<String> {
    // A dash or a comma of another kind can be a real correction.
    fn plain(word: &str) -> Cow<'_, str> {
        let plain = normalize(word);
        let is_variant = plain.contains(|c: char| c.is_alphabetic() || matches!(c, '\'' | '"'));
        if is_variant { plain } else { word.into() }
    }
    if source.iter().chain(&target).all(|word| word.is_ascii()) {
        return target;
    }
    // A source may mix spellings, so the nth use of a word gets the spelling of its nth use there.
    let mut spellings = HashMap::<_, Vec<_>>::new();
    source.iter().rev().for_each(|word| spellings.entry(plain(word)).or_default().push(word));
    for word in &mut target {
        if let Some(typed) = spellings.get_mut(&*plain(word)).and_then(Vec::pop) {
            word.clone_from(typed);
        }
    }
    target
}

/// Streams a [`Pair`] for each line of a source file. After an error there are no more.
///
/// Blank lines at the end of a file do not count.
///
/// ```
/// use learner_text::{Cut, PairReader};
/// use text_input::Lines;
///
/// let lines = |text: &'static str| Lines::from_reader(text.as_bytes(), "example");
/// let mut pairs = PairReader::new(lines("He go.\nShe too.\n"), [lines("He goes.\n")], Cut::Raw);
/// assert_eq!(pairs.next().unwrap()?.targets, [["He", "goes", "."]]);
/// assert!(pairs.next().unwrap().is_err());
/// # Ok::<(), learner_text::PairError>(())
/// ```
pub struct PairReader<'a, R> {
    /// The source, then the targets. It is empty once reading has ended.
    files: Vec<Lines<R>>,
    cut: Cut<'a>,
    rows: usize,
    /// How many blank pairs come before `held`.
    blanks: usize,
    held: Option<Pair>,
}

impl<'a, R: Read> PairReader<'a, R> {
    /// Reads the remaining lines of each.
    pub fn new(
        source: Lines<R>,
        targets: impl IntoIterator<Item = Lines<R>>,
        cut: Cut<'a>,
    ) -> Self {
        let files = iter::once(source).chain(targets).collect();
        Self { files, cut, rows: 0, blanks: 0, held: None }
    }

    /// Reads to the end without cutting any line, to find unequal or unreadable files early.
    /// It gives the number of lines.
    pub fn check(mut self) -> Result<usize, PairError> {
        while self.next_row()?.is_some() {}
        Ok(self.rows)
    }

    /// The next line of each file.
    fn next_row(&mut self) -> Result<Option<(Location, Vec<String>)>, PairError> {
        let mut row = Vec::with_capacity(self.files.len());
        for file in &mut self.files {
            row.push(file.next_line()?.map(|line| (line.location(), line.text().to_owned())));
        }
        let Some(Some((location, _))) = row.first().filter(|_| row.iter().all(Option::is_some))
        else {
            return self.finish(row).map(|()| None);
        };
        self.rows += 1;
        Ok(Some((location.clone(), row.into_iter().flatten().map(|(_, text)| text).collect())))
    }

    /// Checks that no file has text in or after `row`, which some file lacks.
    fn finish(&mut self, row: Vec<Option<(Location, String)>>) -> Result<(), PairError> {
        let mut lengths = Vec::new();
        for (mut file, line) in self.files.drain(..).zip(row) {
            let has_text = line.is_some_and(|(_, text)| !text.trim().is_empty());
            let (mut read, mut length) = (self.rows + 1, self.rows + usize::from(has_text));
            while let Some(line) = file.next_line()? {
                read += 1;
                length = if line.text().trim().is_empty() { length } else { read };
            }
            lengths.push((file.name().to_string(), length));
        }
        let mut lengths = lengths.into_iter();
        let Some((source_name, source_lines)) = lengths.next() else { return Ok(()) };
        match lengths.find(|(_, lines)| *lines != source_lines) {
            Some((target_name, target_lines)) => Err(PairError::UnequalLength {
                source_name,
                source_lines,
                target_name,
                target_lines,
            }),
            None => Ok(()),
        }
    }

    fn next_pair(&mut self) -> Result<Option<Pair>, PairError> {
        while self.held.is_none() {
            let Some((location, lines)) = self.next_row()? else { return Ok(None) };
            match Pair::new(&lines[0], &lines[1..], self.cut) {
                pair if pair.is_blank() => self.blanks += 1,
                pair => self.held = Some(Pair { location: Some(location), ..pair }),
            }
        }
        let Some(blanks) = self.blanks.checked_sub(1) else { return Ok(self.held.take()) };
        self.blanks = blanks;
        Ok(Some(Pair { targets: vec![Vec::new(); self.files.len() - 1], ..Pair::default() }))
    }
}

impl<R: Read> Iterator for PairReader<'_, R> {
    type Item = Result<Pair, PairError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_pair().inspect_err(|_| self.files.clear()).transpose()
    }
}
