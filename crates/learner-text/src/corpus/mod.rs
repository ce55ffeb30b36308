//! Every annotated format, read into one shape.

mod entry;
mod error;
mod format;
mod labelled;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Write};
use std::path::Path;

use m2_labels::{Annotator, FoldedSentence, M2Reader, M2Writer, Sentence, TsvReader, TsvWriter};
use text_input::Lines;

use crate::{BeaDocument, TaggedDocument};

pub use entry::{Annotation, Entry, Origin};
pub use error::CorpusError;
pub use format::CorpusFormat;
pub use labelled::{Gold, Labelled};

/// Annotated sentences, in the order read, from one file or several.
///
/// Two corpora are equal when their sentences are, wherever they were read.
///
/// ```
/// use learner_text::{Corpus, CorpusFormat, Gold};
/// use m2_labels::Annotator;
/// use text_input::Lines;
///
/// let m2 = "S She is teacher\nA 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0\n";
/// let corpus = Corpus::from_lines(Lines::from_reader(m2.as_bytes(), "a.m2"), CorpusFormat::M2)?;
/// let Gold::WordsAndGaps(labels) = corpus.labelled(Annotator(0))?.gold else { panic!() };
/// assert_eq!(labels[0].gaps(), [false, false, true, false]);
/// assert!(corpus.labelled(Annotator(1)).is_err());
/// # Ok::<(), learner_text::CorpusError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    format: CorpusFormat,
    entries: Vec<Entry>,
    /// Each file's annotators as it was read, since a small part of it may happen to lack one.
    files: BTreeMap<String, BTreeSet<Annotator>>,
}

impl Corpus {
    /// Reads one file in the format that [its extension names](CorpusFormat::of).
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, CorpusError> {
        Self::from_lines(Lines::from_path(&path)?, CorpusFormat::of(&path))
    }

    /// Reads several files and [joins](Self::append) them in the order given.
    pub fn from_paths(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, CorpusError> {
        let mut corpus = Self::default();
        for path in paths {
            corpus.append(Self::from_path(path)?)?;
        }
        Ok(corpus)
    }

    /// Reads the remaining lines in the given format.
    pub fn from_lines(lines: Lines<impl Read>, format: CorpusFormat) -> Result<Self, CorpusError> {
        Ok(match format {
            CorpusFormat::M2 => M2Reader::from_lines(lines).collect::<Result<_, _>>()?,
            CorpusFormat::Tsv => TsvReader::from_lines(lines).collect::<Result<_, _>>()?,
            CorpusFormat::BeaJson => Self::from_documents(&BeaDocument::read_lines(lines)?),
            CorpusFormat::Uclee => Self::from_tagged(&TaggedDocument::from_lines(lines)?)?,
        })
    }

    /// The sentences of the learner's passages, cut as [BEA JSON's](BeaDocument::sentences) are.
    /// Each tag is an edit by annotator 0. A model's [draft](CorpusError::Draft) is refused.
    pub fn from_tagged(document: &TaggedDocument) -> Result<Self, CorpusError> {
        if let Some(location) = document.first_draft() {
            return Err(CorpusError::Draft(location));
        }
        let entries = document.learner_passages().flat_map(|passage| {
            let origin = passage.origin();
            passage.edited().sentences().into_iter().map(move |sentence| Entry {
                annotation: Annotation::Edits(sentence),
                origin: origin.clone(),
                location: Some(passage.location().clone()),
            })
        });
        Ok(Self::new(CorpusFormat::Uclee, entries))
    }

    /// The [sentences](BeaDocument::sentences) of each document, with their origin.
    pub fn from_documents(documents: &[BeaDocument]) -> Self {
        let entries = documents.iter().flat_map(|document| {
            let origin = document.origin();
            document.sentences().into_iter().map(move |sentence| Entry {
                annotation: Annotation::Edits(sentence),
                origin: Some(origin.clone()),
                location: Some(document.location.clone()),
            })
        });
        Self::new(CorpusFormat::BeaJson, entries)
    }

    /// Adds another corpus's sentences at the end. Token TSV joins only with token TSV.
    pub fn append(&mut self, other: Self) -> Result<(), CorpusError> {
        match other.entries.first() {
            _ if self.is_empty() => *self = other,
            Some(first) if other.format() != self.format() => {
                let name = first.file().unwrap_or(UNNAMED).to_owned();
                let (found, expected) = (other.format, self.format);
                return Err(CorpusError::MixedFormats { name, found, expected });
            }
            _ => {
                self.entries.extend(other.entries);
                for (name, annotators) in other.files {
                    self.files.entry(name).or_default().extend(annotators);
                }
            }
        }
        Ok(())
    }

    /// The format that the corpus is written in: M2 for edits, whatever they were read from.
    pub fn format(&self) -> CorpusFormat {
        self.format.tokenized()
    }

    /// The sentences.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// How many sentences there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no sentences.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Each sentence's document and group, to be filled in.
    pub fn origins_mut(&mut self) -> impl ExactSizeIterator<Item = &mut Option<Origin>> {
        self.entries.iter_mut().map(|entry| &mut entry.origin)
    }

    /// Moves the sentences that `take` picks into a corpus of their own.
    /// It is asked once about each, in order, and both corpora keep that order.
    pub fn extract(&mut self, mut take: impl FnMut(&Entry) -> bool) -> Self {
        let entries = self.entries.extract_if(.., |entry| take(entry)).collect();
        Self { format: self.format, entries, files: self.files.clone() }
    }

    /// Writes the corpus in [its format](Self::format). It makes many small writes, so buffer the writer.
    pub fn write(&self, mut writer: impl Write) -> io::Result<()> {
        self.entries.iter().try_for_each(|entry| match &entry.annotation {
            Annotation::Edits(sentence) => M2Writer::new(&mut writer).write(sentence),
            Annotation::Folded(sentence) => TsvWriter::new(&mut writer).write(sentence),
        })
    }

    fn new(format: CorpusFormat, entries: impl Iterator<Item = Entry>) -> Self {
        let entries: Vec<_> = entries.collect();
        let mut files = BTreeMap::<_, BTreeSet<_>>::new();
        for run in entries.chunk_by(|one, next| one.file() == next.file()) {
            let name = run[0].file().unwrap_or(UNNAMED).to_owned();
            files.entry(name).or_default().extend(run.iter().flat_map(Entry::annotators));
        }
        Self { format, entries, files }
    }
}

impl PartialEq for Corpus {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl Eq for Corpus {}

/// What errors call sentences that were built in memory.
const UNNAMED: &str = "the corpus";

impl FromIterator<Sentence> for Corpus {
    fn from_iter<I: IntoIterator<Item = Sentence>>(sentences: I) -> Self {
        Self::new(CorpusFormat::M2, sentences.into_iter().map(Annotation::Edits).map(Entry::new))
    }
}

impl FromIterator<FoldedSentence> for Corpus {
    fn from_iter<I: IntoIterator<Item = FoldedSentence>>(sentences: I) -> Self {
        Self::new(CorpusFormat::Tsv, sentences.into_iter().map(Annotation::Folded).map(Entry::new))
    }
}

impl IntoIterator for Corpus {
    type Item = Entry;
    type IntoIter = std::vec::IntoIter<Entry>;

    fn into_iter(self) -> Self::IntoIter {
        self.entries.into_iter()
    }
}
