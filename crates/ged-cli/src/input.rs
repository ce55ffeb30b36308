//! The sentences of the files that a command is given, whatever their format.

use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use learner_text::{CorpusFormat, SentenceReader, TokenizedSentence};
use m2_labels::{M2Reader, Sentence, TsvReader};

use crate::io;

#[derive(clap::Args)]
#[group(id = "sentences")]
pub struct Args {
    /// The files to read; `-` or none reads standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    /// What the files hold [default: m2, tsv or conllu by their extension, else raw]
    #[arg(long, value_name = "FORMAT")]
    input: Option<Format>,
    /// Short for `--input tokenized`
    #[arg(long, conflicts_with = "input")]
    tokenized: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Text as people type it
    Raw,
    /// One sentence a line, with spaces between its tokens
    Tokenized,
    /// The tokens of an M2 file
    M2,
    /// The tokens of a file with one on each line, and a blank line after each sentence
    Tsv,
    /// The words of a CoNLL-U file
    Conllu,
}

/// Where a sentence starts.
pub struct Origin {
    pub file: Arc<str>,
    /// Absent where the file itself failed, in which case the error says where.
    pub line: Option<usize>,
    /// Absent where the file does not hold the sentence as one stretch of text.
    pub column: Option<usize>,
    /// The whole block, where the file is CoNLL-U.
    pub block: Option<ud_syntax::Sentence>,
}

/// A sentence with its origin, or why a file could not be read further.
pub type Item = (Origin, anyhow::Result<TokenizedSentence>);

type Items = Box<dyn Iterator<Item = Item> + Send>;

impl Args {
    /// Streams every file's sentences in order. A missing file is an error now, before any model
    /// is loaded; each file is opened only when its turn comes.
    pub fn sentences(&self) -> anyhow::Result<impl Iterator<Item = Item> + Send + use<>> {
        let chosen = self.input.or(self.tokenized.then_some(Format::Tokenized));
        for path in self.files.iter().filter(|path| *path != Path::new("-")) {
            let found =
                path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
            anyhow::ensure!(
                !found.is_dir(),
                "{} is a folder; name the files in it",
                path.display()
            );
            anyhow::ensure!(
                chosen.is_some() || CorpusFormat::of(path) != CorpusFormat::BeaJson,
                "{} is JSON, not text; give the essays as text, or pass `--input raw`",
                path.display()
            );
        }
        Ok(self.files.clone().into_iter().flat_map(move |path| match io::open(&path) {
            Ok(lines) => read(lines, chosen.unwrap_or_else(|| Format::of(&path))),
            Err(error) => Box::new(iter::once((
                Origin::new(&path.to_string_lossy().into(), None, None),
                Err(error),
            ))),
        }))
    }
}

impl Format {
    fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("m2") => Self::M2,
            Some("tsv") => Self::Tsv,
            Some("conllu") => Self::Conllu,
            _ => Self::Raw,
        }
    }
}

impl Origin {
    fn new(file: &Arc<str>, line: Option<usize>, column: Option<usize>) -> Self {
        Self { file: Arc::clone(file), line, column, block: None }
    }

    /// Names the sentence in an error about it.
    pub fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        match self.line {
            Some(line) => error.context(format!("{}:{line}", self.file)),
            None => error,
        }
    }
}

fn read(lines: io::Input, format: Format) -> Items {
    let (text_name, corpus_name) = (Arc::clone(lines.name()), Arc::clone(lines.name()));
    let from_text = move |sentence: Result<TokenizedSentence, text_input::Error>| {
        let (line, column) =
            sentence.as_ref().ok().map(|text| (text.line(), text.column())).unzip();
        (Origin::new(&text_name, line, column), sentence.map_err(Into::into))
    };
    let from_corpus = move |sentence: Result<Sentence, m2_labels::Error>| {
        let line = sentence.as_ref().ok().and_then(|sentence| Some(sentence.location()?.line));
        let text = sentence.map(|sentence| TokenizedSentence::from_tokens(sentence.tokens()));
        (Origin::new(&corpus_name, line, None), text.map_err(Into::into))
    };
    match format {
        Format::Raw => Box::new(SentenceReader::raw(lines).map(from_text)),
        Format::Tokenized => Box::new(SentenceReader::tokenized(lines).map(from_text)),
        Format::M2 => Box::new(M2Reader::from_lines(lines).map(from_corpus)),
        Format::Tsv => Box::new(TsvReader::from_lines(lines).unlabelled().map(from_corpus)),
        Format::Conllu => read_conllu(lines),
    }
}

fn read_conllu(lines: io::Input) -> Items {
    let name = Arc::clone(lines.name());
    let mut reader = ud_syntax::Reader::from_lines(lines);
    Box::new(iter::from_fn(move || {
        Some(match reader.next()? {
            Ok(block) => {
                let text = TokenizedSentence::from_tokens(block.forms());
                let line = reader.location().map(|start| start.line);
                (Origin { block: Some(block), ..Origin::new(&name, line, None) }, Ok(text))
            }
            Err(error) => (Origin::new(&name, None, None), Err(error.into())),
        })
    }))
}
