//! The text files that MeCab's dictionaries are published as.

use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use vibrato::{Dictionary, SystemDictionaryBuilder};
use xxhash_rust::xxh3::Xxh3;

use crate::Error;

const DEFINITIONS: [&str; 3] = ["matrix.def", "char.def", "unk.def"];

pub struct Sources {
    folder: PathBuf,
    lexicons: Vec<PathBuf>,
}

impl Sources {
    pub fn find(folder: &Path) -> Result<Self, Error> {
        let paths =
            fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
        let mut lexicons: Vec<PathBuf> = paths.map_err(unreadable(folder))?;
        lexicons.retain(|path| path.extension().is_some_and(|extension| extension == "csv"));
        lexicons.sort();
        let lacked = DEFINITIONS.into_iter().find(|name| !folder.join(name).exists());
        match lacked.or(lexicons.is_empty().then_some("*.csv")) {
            Some(missing) => Err(Error::NotSources { folder: folder.into(), missing }),
            None => Ok(Self { folder: folder.into(), lexicons }),
        }
    }

    /// A number that changes when any of the files does.
    pub fn stamp(&self) -> Result<u64, Error> {
        let mut hasher = Xxh3::new();
        for path in self.lexicons.iter().chain(&self.definitions()) {
            let file = fs::metadata(path).map_err(unreadable(path))?;
            (fs::canonicalize(path).ok(), file.len(), file.modified().ok()).hash(&mut hasher);
        }
        Ok(hasher.finish())
    }

    pub fn compile(&self) -> Result<Dictionary, Error> {
        let lexicon =
            self.lexicons.iter().map(|path| decoded(path)).collect::<Result<String, _>>()?;
        let [matrix, characters, unknown] = self.definitions();
        // The matrix is only digits, and can take gigabytes.
        let matrix = File::open(&matrix).map_err(unreadable(&matrix))?;
        let (characters, unknown) = (decoded(&characters)?, decoded(&unknown)?);
        let [lexicon, characters, unknown] =
            [&lexicon, &characters, &unknown].map(String::as_bytes);
        SystemDictionaryBuilder::from_readers(lexicon, matrix, characters, unknown)
            .map_err(|reason| self.malformed(reason))
    }

    pub fn malformed(&self, reason: impl ToString) -> Error {
        Error::Malformed { folder: self.folder.clone(), reason: reason.to_string() }
    }

    fn definitions(&self) -> [PathBuf; 3] {
        DEFINITIONS.map(|name| self.folder.join(name))
    }
}

/// A file's lines, each ended by LF.
fn decoded(path: &Path) -> Result<String, Error> {
    let bytes = fs::read(path).map_err(unreadable(path))?;
    let text = [encoding_rs::UTF_8, encoding_rs::EUC_JP]
        .into_iter()
        .find_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(&bytes))
        .ok_or_else(|| Error::Encoding(path.into()))?;
    let lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.is_empty());
    Ok(lines.flat_map(|line| [line, "\n"]).collect())
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    |source| Error::Io { path: path.into(), source }
}
