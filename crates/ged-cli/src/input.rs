//! The essays and sentences of the files that a command is given, whatever their format.

mod document;
pub mod folder;

use std::path::{Path, PathBuf};

use anyhow::Context;
use learner_text::EssayFields;

pub use self::document::{Document, Item, Origin, Text};

#[derive(clap::Args)]
#[group(id = "sentences")]
pub struct Args {
    /// The files or folders to read; `-` or none reads standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    /// What the files hold [default: by their extension, else raw]
    #[arg(long, value_name = "FORMAT")]
    input: Option<Format>,
    /// Short for `--input tokenized`
    #[arg(long, conflicts_with_all = ["input", "text_field", "id_field"])]
    tokenized: bool,
    /// The field or column that holds each record's essay [default: text]
    #[arg(long, value_name = "NAME")]
    text_field: Option<String>,
    /// The field or column that names each record in the output [default: id, if there is one]
    #[arg(long, value_name = "NAME")]
    id_field: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Text as people type it
    Raw,
    /// The prose of a Markdown document
    Markdown,
    /// JSON Lines: an object with an essay on each line
    Jsonl,
    /// A table with a header, and an essay in each row
    Csv,
    /// One sentence a line, with spaces between its tokens
    Tokenized,
    /// The tokens of an M2 file
    M2,
    /// The tokens of a file with one on each line, and a blank line after each sentence
    Tsv,
    /// The words of a CoNLL-U file
    Conllu,
}

impl Args {
    /// Streams every file's sentences in order.
    pub fn sentences(&self) -> anyhow::Result<impl Iterator<Item = Item> + Send + use<>> {
        Ok(self.documents(Text::Dropped)?.flat_map(|document| document.sentences))
    }

    /// Streams every file, or every record of one, in order. A missing file is an error now, before
    /// any model is loaded; each file is opened only when its turn comes.
    pub fn documents(
        &self,
        text: Text,
    ) -> anyhow::Result<impl Iterator<Item = Document> + Send + use<>> {
        let mut files = Vec::new();
        for path in &self.files {
            let found = (path != Path::new("-")).then(|| path.metadata()).transpose();
            let found = found.with_context(|| format!("cannot read {}", path.display()))?;
            if found.is_some_and(|found| found.is_dir()) {
                let inside = folder::files(path, |path| self.admission(path))?;
                files.extend(inside.into_iter().map(|path| (self.format_of(&path), path)));
            } else {
                anyhow::ensure!(
                    extension(path) != "json"
                        || self.format_of(path) != Format::Raw
                        || self.input.is_some(),
                    "{} is JSON, not text; pass `--input jsonl` if it has an essay on each line",
                    path.display()
                );
                files.push((self.format_of(path), path.clone()));
            }
        }
        let mut fields = EssayFields { id: self.id_field.clone(), ..Default::default() };
        fields.text = self.text_field.clone().unwrap_or(fields.text);
        Ok(files
            .into_iter()
            .flat_map(move |(format, path)| document::read(&path, format, &fields, text)))
    }

    fn chosen(&self) -> Option<Format> {
        self.input.or(self.tokenized.then_some(Format::Tokenized))
    }

    fn format_of(&self, path: &Path) -> Format {
        self.chosen().or_else(|| self.format_by_name(path)).unwrap_or(Format::Raw)
    }

    fn format_by_name(&self, path: &Path) -> Option<Format> {
        let has_records = self.text_field.is_some() || self.id_field.is_some();
        Some(match &*extension(path) {
            "txt" | "text" => Format::Raw,
            "md" | "markdown" => Format::Markdown,
            "jsonl" | "ndjson" => Format::Jsonl,
            "json" if has_records => Format::Jsonl,
            _ if has_records && path == Path::new("-") => Format::Jsonl,
            "csv" => Format::Csv,
            "tsv" if has_records => Format::Csv,
            "tsv" => Format::Tsv,
            "m2" => Format::M2,
            "conllu" => Format::Conllu,
            _ => return None,
        })
    }

    fn admission(&self, path: &Path) -> folder::Admission {
        match self.format_by_name(path) {
            Some(_) => folder::Admission::Always,
            None if self.chosen().is_some() || extension(path).is_empty() => {
                folder::Admission::UnlessBinary
            }
            None => folder::Admission::Never,
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
