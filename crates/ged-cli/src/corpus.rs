//! The arguments of every command that reads annotated files.

use std::path::{Path, PathBuf};

use anyhow::Context;
use learner_text::{Corpus, CorpusError, CorpusFormat};
use m2_labels::{Annotator, Sentence};

use crate::io;

#[derive(clap::Args)]
#[group(id = "corpus")]
pub struct Args {
    #[command(flatten)]
    format: FormatArgs,
    /// Whose edits give the labels
    #[arg(long, value_name = "N", default_value_t = 0)]
    annotator: u32,
}

/// For a command that takes every annotator's edits.
#[derive(clap::Args)]
pub struct FormatArgs {
    /// What the files hold [default: tsv, json or uclee by their extension, else m2]
    #[arg(long, value_name = "FORMAT")]
    input: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Sentences with edits
    M2,
    /// A token and `c` or `i` on each line
    Tsv,
    /// BEA JSON: an essay with its edits on each line
    Json,
    /// Inline tags: UCLEE XML, or plain text
    Uclee,
}

/// The corpus's sentences with their edits, each at its own place.
pub fn sentences(corpus: &Corpus) -> anyhow::Result<Vec<&Sentence>> {
    let sentences = corpus.entries().iter().map(|entry| {
        let file = entry.file().unwrap_or("the input");
        let lack = || format!("{file}: expected edits, found token TSV, which has none");
        entry.sentence().with_context(lack)
    });
    sentences.collect()
}

impl FormatArgs {
    /// Reads files, or standard input for `-`, and joins them. It reports every bad file, and skips
    /// a model's drafts unless there is nothing else.
    pub fn read<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<Corpus> {
        let (mut corpus, mut drafts, mut errors) = (Corpus::default(), Vec::new(), Vec::new());
        for path in paths {
            let read = io::open(path).map(|lines| Corpus::from_lines(lines, self.format_of(path)));
            match read {
                Ok(Ok(more)) => corpus.append(more)?,
                Ok(Err(draft @ CorpusError::Draft(_))) => drafts.push(draft.into()),
                Ok(Err(error)) => errors.push(error.into()),
                Err(error) => errors.push(error),
            }
        }
        if corpus.is_empty() {
            errors.append(&mut drafts);
        }
        drafts.iter().for_each(|draft| io::note(format_args!("note: skipped a file: {draft}")));
        let Some(last) = errors.pop() else { return Ok(corpus) };
        errors.iter().for_each(io::note_error);
        Err(last)
    }

    fn format_of(&self, path: &Path) -> CorpusFormat {
        match self.input {
            Some(Format::M2) => CorpusFormat::M2,
            Some(Format::Tsv) => CorpusFormat::Tsv,
            Some(Format::Json) => CorpusFormat::BeaJson,
            Some(Format::Uclee) => CorpusFormat::Uclee,
            None => CorpusFormat::of(path),
        }
    }
}

impl Args {
    pub fn annotator(&self) -> Annotator {
        Annotator(self.annotator)
    }

    pub fn read<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<Corpus> {
        self.format.read(paths)
    }

    /// Reads files, and joins them with any sentence pairs.
    #[cfg(feature = "models")]
    pub fn read_with_pairs(
        &self,
        paths: &[PathBuf],
        pairs: &crate::pairs::Args,
    ) -> anyhow::Result<Corpus> {
        let mut corpus = pairs.corpus()?;
        corpus.append(self.read(paths)?)?;
        Ok(corpus)
    }

    /// Says how many sentences have no labels because only other annotators marked them.
    pub fn note_unannotated(&self, corpus: &Corpus) -> anyhow::Result<()> {
        let skipped = corpus.labelled(self.annotator())?.skipped;
        if let Some(first) = skipped.first().and_then(|entry| entry.location()) {
            let (annotator, count) = (self.annotator, skipped.len());
            io::note(format_args!(
                "note: annotator {annotator} left {count} of the sentences unlabelled, the first at {first}"
            ));
        }
        Ok(())
    }
}
