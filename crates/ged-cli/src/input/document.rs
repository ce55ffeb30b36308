//! One file, or one record of a collection, and its sentences.

use std::iter;
use std::path::Path;
use std::sync::Arc;

use learner_text::{
    Essay, EssayFields, EssayId, EssayReader, MAX_ESSAY_BYTES, SentenceReader, TokenizedSentence,
    split, split_markdown,
};
use m2_labels::{M2Reader, Sentence, TsvReader};

use super::Format;
use crate::io;

pub struct Document {
    pub origin: Origin,
    /// All of it as typed, if that is [kept](Text::Kept) and it is prose.
    pub text: Option<String>,
    pub sentences: Items,
}

/// What becomes of a document's text once it is cut into sentences.
#[derive(Clone, Copy, PartialEq)]
pub enum Text {
    Kept,
    Dropped,
}

/// Where a document or a sentence starts.
#[derive(Clone)]
pub struct Origin {
    pub file: Arc<str>,
    /// In a collection, the record within whose text `line` and `column` count.
    pub record: Option<Arc<Record>>,
    /// Absent for a whole document, and for an error that is not one sentence's.
    pub line: Option<usize>,
    /// Absent where the file does not hold the sentence as one stretch of text.
    pub column: Option<usize>,
    /// The whole block, where the file is CoNLL-U.
    pub block: Option<ud_syntax::Sentence>,
}

pub struct Record {
    pub line: usize,
    pub id: Option<EssayId>,
}

/// A sentence with its origin, or why a document could not be read further.
pub type Item = (Origin, anyhow::Result<TokenizedSentence>);

type Items = Box<dyn Iterator<Item = Item> + Send>;
type Documents = Box<dyn Iterator<Item = Document> + Send>;

impl Origin {
    fn new(file: &Arc<str>) -> Self {
        Self { file: Arc::clone(file), record: None, line: None, column: None, block: None }
    }

    fn at(&self, line: Option<usize>, column: Option<usize>) -> Self {
        Self { line, column, ..self.clone() }
    }

    fn item(&self, text: TokenizedSentence) -> Item {
        (self.at(Some(text.line()), Some(text.column())), Ok(text))
    }

    pub fn id(&self) -> Option<&EssayId> {
        self.record.as_ref()?.id.as_ref()
    }

    /// The document, as in `essay.txt` or `class.csv:7 [anna]`.
    pub fn name(&self) -> String {
        let line = self.record.as_ref().map(|record| format!(":{}", record.line));
        let id = self.id().map(|id| format!(" [{}]", io::printable(&id.to_string())));
        format!("{}{}{}", self.file, line.unwrap_or_default(), id.unwrap_or_default())
    }

    /// A place in the document, as in `essay.txt:2:5` or `class.csv:7 [anna] 2:5`.
    pub fn place(&self, line: usize, column: Option<usize>) -> String {
        let separator = if self.record.is_some() { ' ' } else { ':' };
        let column = column.map(|column| format!(":{column}")).unwrap_or_default();
        format!("{}{separator}{line}{column}", self.name())
    }

    /// Names the sentence or the record in an error about it.
    pub fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        match (self.line, self.id()) {
            // It says where already.
            (Some(_), _) if error.is::<text_input::Error>() => error,
            (Some(line), _) => error.context(self.place(line, None)),
            (None, Some(id)) => error.context(format!("record {}", io::printable(&id.to_string()))),
            (None, None) => error,
        }
    }
}

impl Document {
    fn failed(origin: Origin, error: anyhow::Error) -> Self {
        Self {
            origin: origin.clone(),
            text: None,
            sentences: Box::new(iter::once((origin, Err(error)))),
        }
    }

    fn cut(
        origin: Origin,
        typed: String,
        cut: fn(&str) -> Vec<TokenizedSentence>,
        text: Text,
    ) -> Self {
        let start = origin.clone();
        let sentences = Box::new(cut(&typed).into_iter().map(move |sentence| start.item(sentence)));
        Self { origin, text: (text == Text::Kept).then_some(typed), sentences }
    }
}

pub fn read(path: &Path, format: Format, fields: &EssayFields, text: Text) -> Documents {
    let lines = match io::open(path) {
        Ok(lines) => lines,
        Err(error) => {
            let origin = Origin::new(&path.to_string_lossy().into());
            return Box::new(iter::once(Document::failed(origin, error)));
        }
    };
    let (origin, start) = (Origin::new(lines.name()), Origin::new(lines.name()));
    let whole = |mut lines: io::Input, cut| match lines.read_to_string(MAX_ESSAY_BYTES) {
        Ok(typed) => Document::cut(origin.clone(), typed, cut, text),
        Err(error) => Document::failed(origin.clone(), error.into()),
    };
    let streamed = |sentences: Items| Document { origin: origin.clone(), text: None, sentences };
    Box::new(iter::once(match format {
        Format::Jsonl => return records(EssayReader::json_lines, lines, fields, text),
        Format::Csv => return records(EssayReader::csv, lines, fields, text),
        Format::Markdown => whole(lines, split_markdown),
        Format::Raw if text == Text::Kept => whole(lines, split),
        Format::Raw => streamed(from_raw(lines, start)),
        Format::Tokenized => streamed(from_tokenized(lines, start)),
        Format::M2 => streamed(from_corpus(M2Reader::from_lines(lines), start)),
        Format::Tsv => streamed(from_corpus(TsvReader::from_lines(lines).unlabelled(), start)),
        Format::Conllu => streamed(from_conllu(lines, start)),
    }))
}

fn records(
    reader: fn(io::Input, EssayFields) -> EssayReader<io::Reader>,
    lines: io::Input,
    fields: &EssayFields,
    text: Text,
) -> Documents {
    let (file, wanted) = (Origin::new(lines.name()), format!("named `{}`", fields.text));
    let advise = move |error: text_input::Error| match &error {
        text_input::Error::Malformed { expected, .. } if expected.ends_with(&wanted) => {
            anyhow::anyhow!("{error}; name the one with the essays in --text-field")
        }
        _ => error.into(),
    };
    Box::new(reader(lines, fields.clone()).map(move |essay| match essay {
        Ok(Essay { location, id, text: typed }) => {
            let record = Some(Arc::new(Record { line: location.line, id }));
            let origin = Origin { record, ..file.clone() };
            match typed {
                Ok(typed) => Document::cut(origin, typed, split, text),
                Err(error) => Document::failed(origin, advise(error)),
            }
        }
        Err(error) => Document::failed(file.clone(), advise(error)),
    }))
}

fn from_raw(lines: io::Input, start: Origin) -> Items {
    Box::new(SentenceReader::raw(lines).map(move |sentence| match sentence {
        Ok(text) => start.item(text),
        Err(error) => (start.clone(), Err(error.into())),
    }))
}

/// Each item stands for one line, even if it is an error.
fn from_tokenized(lines: io::Input, start: Origin) -> Items {
    Box::new((1..).zip(SentenceReader::tokenized(lines)).map(
        move |(line, sentence)| match sentence {
            Ok(text) => start.item(text),
            Err(error @ text_input::Error::Io { .. }) => (start.clone(), Err(error.into())),
            Err(error) => (start.at(Some(line), None), Err(error.into())),
        },
    ))
}

fn from_corpus(
    sentences: impl Iterator<Item = Result<Sentence, m2_labels::Error>> + Send + 'static,
    start: Origin,
) -> Items {
    Box::new(sentences.map(move |sentence| {
        let line = sentence.as_ref().ok().and_then(|sentence| Some(sentence.location()?.line));
        let text = sentence.map(|sentence| TokenizedSentence::from_tokens(sentence.tokens()));
        (start.at(line, None), text.map_err(Into::into))
    }))
}

fn from_conllu(lines: io::Input, start: Origin) -> Items {
    let mut reader = ud_syntax::Reader::from_lines(lines);
    Box::new(iter::from_fn(move || {
        Some(match reader.next()? {
            Ok(block) => {
                let text = TokenizedSentence::from_tokens(block.forms());
                let line = reader.location().map(|first| first.line);
                (Origin { block: Some(block), ..start.at(line, None) }, Ok(text))
            }
            Err(error) => (start.clone(), Err(error.into())),
        })
    }))
}
