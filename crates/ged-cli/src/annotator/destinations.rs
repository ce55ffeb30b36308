//! Where each draft goes, checked before any is written.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use learner_text::CorpusFormat;

use super::files::Input;

/// A path for each input, or none for standard output. `out` is a folder, unless a single file is
/// to go to a path with an extension.
pub fn plan(
    inputs: &[Input],
    from_folder: bool,
    out: Option<&Path>,
) -> anyhow::Result<Vec<Option<PathBuf>>> {
    let single = inputs.len() == 1 && !from_folder;
    let Some(out) = out.filter(|&out| out != Path::new("-")) else {
        let is_xml = |input: &Input| CorpusFormat::of(&input.path) == CorpusFormat::Uclee;
        ensure!(
            single || !from_folder && !inputs.iter().any(is_xml),
            "a folder or several XML files cannot share standard output; give --out DIR"
        );
        return Ok(vec![None; inputs.len()]);
    };
    let ends_as_folder = out.to_string_lossy().ends_with(std::path::is_separator);
    let names_file = out.extension().is_some() || out.exists() || inputs[0].is_stdin();
    if single && names_file && !out.is_dir() && !ends_as_folder {
        return Ok(vec![Some(out.into())]);
    }
    ensure!(out.is_dir() || !out.exists(), "expected a folder at {}, found a file", out.display());
    ensure!(!inputs.iter().any(Input::is_stdin), "standard input has no name; give --out FILE");
    Ok(inputs.iter().map(|input| Some(out.join(&input.relative))).collect())
}

/// Fails if a file to be written is one that is read, or is to be written twice.
pub fn check_apart<'a>(
    read: impl Iterator<Item = &'a PathBuf>,
    written: impl Iterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    let mut taken: HashMap<_, _> = read.map(|path| (resolved(path), "it is an input")).collect();
    for path in written {
        if let Some(reason) = taken.insert(resolved(path), "two results would have that name") {
            bail!("will not write {}: {reason}", path.display());
        }
    }
    Ok(())
}

/// The path without links or `..`, as it will be once its folders are made.
fn resolved(path: &Path) -> PathBuf {
    let mut real = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

/// Fails if `path` holds something else, which may be a draft that someone has been correcting.
pub fn check_replaceable(path: &Path, draft: &[u8]) -> anyhow::Result<()> {
    if path.is_file() {
        let old = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            old.is_empty() || old == draft,
            "{} exists and differs from the new draft; pass --overwrite to replace it",
            path.display()
        );
    }
    Ok(())
}
