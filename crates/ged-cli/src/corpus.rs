//! The arguments of every command that reads annotated files.

use std::path::PathBuf;

use learner_text::{Corpus, CorpusFormat};
use m2_labels::Annotator;

use crate::io;

#[derive(clap::Args)]
#[group(id = "corpus")]
pub struct Args {
    /// What the files hold [default: tsv or json by their extension, else m2]
    #[arg(long, value_name = "FORMAT")]
    input: Option<Format>,
    /// Whose edits give the labels
    #[arg(long, value_name = "N", default_value_t = 0)]
    annotator: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Sentences with edits
    M2,
    /// A token and `c` or `i` on each line
    Tsv,
    /// BEA JSON: an essay with its edits on each line
    Json,
}

impl Args {
    pub fn annotator(&self) -> Annotator {
        Annotator(self.annotator)
    }

    /// Reads files, or standard input for `-`, and joins them.
    pub fn read<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<Corpus> {
        let mut corpus = Corpus::default();
        for path in paths {
            let format = match self.input {
                Some(Format::M2) => CorpusFormat::M2,
                Some(Format::Tsv) => CorpusFormat::Tsv,
                Some(Format::Json) => CorpusFormat::BeaJson,
                None => CorpusFormat::of(path),
            };
            corpus.append(Corpus::from_lines(io::open(path)?, format)?)?;
        }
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
