//! Files with inline tags, named one by one or by their folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use ged_annotator::{TagSet, TaggedDocument};

use crate::input::folder::{self, Admission};
use crate::io;

const EXTENSIONS: [&str; 3] = ["era", "xml", "txt"];

#[derive(clap::Args)]
#[group(id = "tag_set")]
pub struct TagArgs {
    /// A tag set, outside which a tag is an error [default: any tag found]
    #[arg(long, value_name = "FILE")]
    pub tags: Option<PathBuf>,
}

impl TagArgs {
    pub fn read(&self) -> anyhow::Result<Option<TagSet>> {
        Ok(self.tags.as_ref().map(TagSet::from_path).transpose()?)
    }
}

/// A file to read.
pub struct Input {
    pub path: PathBuf,
    /// Its place under the folder that was named, or else its name.
    pub relative: PathBuf,
}

impl Input {
    /// Each file once. A folder gives its `.era`, `.xml` and `.txt` files at any depth, but for
    /// hidden ones and those in the subfolder `except`.
    pub fn all(paths: &[PathBuf], except: Option<&Path>) -> anyhow::Result<Vec<Self>> {
        let mut inputs = Vec::new();
        for path in paths {
            if path.is_dir() {
                inputs.extend(search(path, except)?);
            } else {
                let relative = path.file_name().unwrap_or_default().into();
                inputs.push(Self { path: path.clone(), relative });
            }
        }
        let mut seen = HashSet::new();
        inputs.retain(|input| seen.insert(input.path.canonicalize().unwrap_or(input.path.clone())));
        Ok(inputs)
    }

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn read(&self, tags: Option<&TagSet>) -> anyhow::Result<TaggedDocument> {
        let (reader, name) = io::open_bytes(&self.path)?;
        let document = TaggedDocument::with_encoding(reader, &name, io::encoding())?;
        tags.map_or(Ok(()), |tags| document.check_tags(tags))?;
        if document.learner_passages().next().is_none() && !document.passages().is_empty() {
            io::note(format_args!("note: {} has no turn of type=\"student\"", document.name()));
        }
        Ok(document)
    }
}

/// The files under a folder that may have tags.
fn search(path: &Path, except: Option<&Path>) -> anyhow::Result<Vec<Input>> {
    let mut files = folder::files(path, |file| {
        let extension = file.extension().unwrap_or_default();
        let is_known = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        if is_known { Admission::Always } else { Admission::Never }
    })?;
    let except = except.and_then(|except| except.canonicalize().ok());
    let inner =
        except.as_ref().and_then(|except| except.strip_prefix(path.canonicalize().ok()?).ok());
    if let Some(inner) =
        inner.filter(|inner| !inner.as_os_str().is_empty()).map(|inner| path.join(inner))
    {
        files.retain(|file| !(inner.is_dir() && file.starts_with(&inner)));
    }
    ensure!(!files.is_empty(), "{} has no .era, .xml or .txt file", path.display());
    let relative = |file: &Path| file.strip_prefix(path).unwrap_or(file).to_owned();
    Ok(files.into_iter().map(|file| Input { relative: relative(&file), path: file }).collect())
}

/// The files that only people have tagged. It reports every bad file before it fails.
pub fn read_gold(
    inputs: Vec<Input>,
    tags: Option<&TagSet>,
) -> anyhow::Result<Vec<(Input, TaggedDocument)>> {
    let (mut gold, mut failed) = (Vec::new(), false);
    for input in inputs {
        match input.read(tags) {
            Ok(document) => match document.first_draft() {
                Some(at) => io::note(format_args!(
                    "note: {at}: skipped this file, which still has tags marked by=\"model\""
                )),
                None => gold.push((input, document)),
            },
            Err(error) => {
                io::note_error(&error);
                failed = true;
            }
        }
    }
    if failed { Err(io::Reported.into()) } else { Ok(gold) }
}
