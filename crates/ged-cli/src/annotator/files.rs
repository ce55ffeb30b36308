//! Files with inline tags, named one by one or by their folder.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use ged_annotator::{TagSet, TaggedDocument};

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
        let (mut inputs, except) = (Vec::new(), except.and_then(|path| path.canonicalize().ok()));
        for path in paths {
            let before = inputs.len();
            if path.is_dir() {
                search(path, Path::new(""), except.as_deref(), &mut inputs)?;
            } else {
                let relative = path.file_name().unwrap_or_default().into();
                inputs.push(Self { path: path.clone(), relative });
            }
            ensure!(inputs.len() > before, "{} has no .era, .xml or .txt file", path.display());
        }
        let mut seen = HashSet::new();
        inputs.retain(|input| seen.insert(input.path.canonicalize().unwrap_or(input.path.clone())));
        Ok(inputs)
    }

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn read(&self, tags: Option<&TagSet>) -> anyhow::Result<TaggedDocument> {
        let document = if self.is_stdin() {
            TaggedDocument::from_reader(std::io::stdin(), "<stdin>")?
        } else {
            TaggedDocument::from_path(&self.path)?
        };
        tags.map_or(Ok(()), |tags| document.check_tags(tags))?;
        if document.learner_passages().next().is_none() && !document.passages().is_empty() {
            io::note(format_args!("note: {} has no turn of type=\"student\"", document.name()));
        }
        Ok(document)
    }
}

fn search(
    folder: &Path,
    relative: &Path,
    except: Option<&Path>,
    inputs: &mut Vec<Input>,
) -> anyhow::Result<()> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (path, relative) = (entry.path(), relative.join(entry.file_name()));
        let extension = path.extension().unwrap_or_default();
        // Links to folders are not followed, since they may go round in a circle.
        if entry.file_type()?.is_dir() {
            if Some(&*path.canonicalize()?) != except {
                search(&path, &relative, except, inputs)?;
            }
        } else if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            inputs.push(Input { path, relative });
        }
    }
    Ok(())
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
