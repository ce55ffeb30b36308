//! Which files of a folder are read.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use same_file::Handle;
use walkdir::{DirEntry, WalkDir};

use crate::io;

/// Whether a file's name gets it read.
#[derive(PartialEq)]
pub enum Admission {
    Always,
    UnlessBinary,
    Never,
}

/// The files in and under `folder`, sorted by name. It says which it skips, unless they are hidden.
pub fn files(
    folder: &Path,
    admission: impl Fn(&Path) -> Admission,
) -> anyhow::Result<Vec<PathBuf>> {
    let (mut files, output) = (Vec::new(), Handle::stdout().ok());
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            // Reading it fails again in its turn, and is reported like any bad file.
            Err(error) => {
                files.push(error.path().unwrap_or(folder).to_owned());
                continue;
            }
        };
        let reason = match (path.metadata(), admission(&path)) {
            (Ok(found), _) if found.is_dir() => "links to folders are not followed",
            (Ok(found), _) if !found.is_file() => "it is not a regular file",
            _ if output.is_some() && Handle::from_path(&path).ok() == output => continue,
            (_, Admission::Never) => "its extension is not a text format's",
            (_, Admission::UnlessBinary) if is_binary(&path) => "it is not text",
            _ => {
                files.push(path);
                continue;
            }
        };
        io::note(format_args!("note: skipped {}: {reason}", path.display()));
    }
    anyhow::ensure!(!files.is_empty(), "{} holds no text files", folder.display());
    Ok(files)
}

/// With Word's lock files, and the folder that a Mac adds to an archive.
fn is_hidden(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.is_hidden() || name.starts_with("~$") || name == "__MACOSX"
}

/// Git's test, a NUL near the start, which UTF-16 alone would fail wrongly.
fn is_binary(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(8000).read_to_end(&mut start));
    start.contains(&0) && !matches!(start[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}
