use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use learner_text::{BeaDocument, Corpus, CorpusFormat};
use text_input::Lines;

use crate::digest::Hashing;
use crate::{Error, FileHash, Partition, assign_documents, assign_groups, read_groups};

/// The files of one released partition, gathered in any order. A file's name says what it holds.
///
/// | Name | Content |
/// |---|---|
/// | `*.json`, `*.jsonl` | [`BeaDocument`]s, which give the sentences their writers; alone, they are the corpus |
/// | `*.groups` | in their place, a group's name on a line for each sentence |
/// | `*.tsv` | sentences in token TSV |
/// | any other | sentences in M2 |
#[derive(Debug, Default)]
pub struct Release {
    corpus: Option<Corpus>,
    documents: Option<Vec<BeaDocument>>,
    groups: Option<Vec<String>>,
    hashes: Vec<FileHash>,
    paths: Vec<PathBuf>,
    encoding: text_input::Encoding,
}

impl Release {
    /// An empty release, whose files are in a legacy encoding.
    pub fn with_encoding(encoding: text_input::Encoding) -> Self {
        Self { encoding, ..Self::default() }
    }

    /// Reads each file.
    pub fn from_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut release = Self::default();
        paths.into_iter().try_for_each(|path| release.add_path(path))?;
        Ok(release)
    }

    /// Reads one more file.
    pub fn add_path(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let name = path.as_ref().display().to_string();
        let unreadable = |source| text_input::Error::Io { name: name.clone(), source };
        self.add_reader(File::open(&path).map_err(unreadable)?, &name)?;
        self.paths.extend(path.as_ref().canonicalize());
        Ok(())
    }

    /// Reads from anything, as if it were a file called `name`.
    pub fn add_reader(&mut self, reader: impl Read, name: &str) -> Result<(), Error> {
        let mut reader = Hashing::new(reader);
        let lines = Lines::with_encoding(&mut reader, name, self.encoding);
        let extension = Path::new(name).extension().unwrap_or_default();
        match CorpusFormat::of(name) {
            CorpusFormat::BeaJson => {
                self.documents.get_or_insert_default().extend(BeaDocument::read_lines(lines)?);
            }
            _ if extension.eq_ignore_ascii_case("groups") => {
                self.groups.get_or_insert_default().extend(read_groups(lines)?);
            }
            format => {
                self.corpus.get_or_insert_default().append(Corpus::from_lines(lines, format)?)?
            }
        }
        self.hashes.push(reader.finish(name));
        Ok(())
    }

    /// Gives the sentences their groups, if any were read, and the partition its name.
    pub fn into_partition(self, name: &str) -> Result<Partition, Error> {
        let (mut corpus, documents) = match (self.corpus, self.documents) {
            (None, Some(documents)) if self.groups.is_none() => {
                (Corpus::from_documents(&documents), None)
            }
            (corpus, documents) => (corpus.unwrap_or_default(), documents),
        };
        match (documents, self.groups) {
            (Some(_), Some(_)) => return Err(Error::DocumentsAndGroups),
            _ if corpus.is_empty() => return Err(Error::NoSentences),
            (Some(documents), None) => assign_documents(&mut corpus, &documents)?,
            (None, Some(groups)) => assign_groups(&mut corpus, &groups)?,
            (None, None) => {}
        }
        Ok(Partition { inputs: self.hashes, paths: self.paths, ..Partition::new(name, corpus) })
    }
}
