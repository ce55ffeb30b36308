use std::io;
use std::path::PathBuf;

/// Why a dictionary could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or the folder could not be read.
    #[error("cannot read {}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The operating system's reason.
        source: io::Error,
    },
    /// The folder lacks a part of a dictionary's sources, as one that MeCab has compiled does.
    #[error(
        "{}: expected the sources of a MeCab dictionary, such as /usr/share/mecab/dic/ipadic, \
         found no {missing}", folder.display()
    )]
    NotSources {
        /// The folder.
        folder: PathBuf,
        /// The file that it lacks.
        missing: &'static str,
    },
    /// A file is in neither of the encodings that dictionaries come in.
    #[error("{}: expected UTF-8 or EUC-JP, found other bytes", .0.display())]
    Encoding(PathBuf),
    /// The files break the rules of their format.
    #[error("{}: not a valid MeCab dictionary: {reason}", folder.display())]
    Malformed {
        /// The folder.
        folder: PathBuf,
        /// What is wrong.
        reason: String,
    },
}
