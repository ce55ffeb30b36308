use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use ged_annotator::TaggedDocument;

use super::files::{Input, TagArgs};
use super::{ModelArgs, destinations, review};
use crate::output::Output;
use crate::{io, runtime};

/// Draft inline error tags in UCLEE XML or plain text
///
/// A person's tags are kept. The model's own are marked by="model" and have a confidence.
#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders of .era, .xml and .txt files; `-` or none reads standard input
    #[arg(value_name = "FILE|DIR", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    /// The folder to write to, or for one input a file [default: standard output]
    #[arg(long, short, value_name = "DIR|FILE")]
    out: Option<PathBuf>,
    /// Replace files under --out that differ from the new drafts. Inputs are never replaced.
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Also write a CSV of the model's tags, with their context and confidence
    #[arg(long, value_name = "FILE")]
    review: Option<PathBuf>,
    #[command(flatten)]
    tags: TagArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let inputs = Input::all(&args.files, args.out.as_deref())?;
    let from_folder = args.files.iter().any(|path| path.is_dir());
    let paths = destinations::plan(&inputs, from_folder, args.out.as_deref())?;
    destinations::check_apart(
        inputs
            .iter()
            .filter(|input| !input.is_stdin())
            .map(|input| &input.path)
            .chain(&args.tags.tags),
        paths.iter().flatten().chain(&args.review),
    )?;
    if let Some(path) = &args.review {
        let shares_stdout = path == Path::new("-") && paths.contains(&None);
        ensure!(!shares_stdout, "drafts and --review cannot share standard output; give --out");
        review::check_replaceable(path)?;
    }
    let tags = args.tags.read()?;
    let (annotator, progress) = (args.model.load()?, runtime::progress());
    let mut review = args.review.as_deref().map(create).transpose()?;
    let mut add_to_review = |rows: &[u8]| review.as_mut().map_or(Ok(()), |file| file.write(rows));
    add_to_review(review::HEADING.as_bytes())?;

    let (mut written, mut failed) = (0, false);
    for (done, (input, path)) in (1..).zip(inputs.iter().zip(&paths)) {
        let annotate = || {
            let draft = annotator.annotate_document(&input.read(tags.as_ref())?)?;
            match path {
                Some(path) => args.save(&draft, path)?,
                None => print(&draft, done < inputs.len())?,
            }
            review::rows(&draft)
        };
        match annotate() {
            Ok(rows) => {
                add_to_review(&rows)?;
                written += 1;
            }
            Err(error) if io::is_closed_pipe(&error) => return Err(error),
            Err(error) => {
                io::note_error(&error);
                failed = true;
            }
        }
        if path.is_some() {
            progress.report("annotating files", done, inputs.len());
        }
    }
    // A run that made no draft leaves an earlier review as it was.
    review.filter(|_| written > 0).map_or(Ok(()), Output::finish)?;
    if let (Some(out), [Some(_), ..]) = (&args.out, &paths[..]) {
        io::note(format_args!("wrote {written} of {} files to {}", inputs.len(), out.display()));
    }
    if failed { Err(io::Reported.into()) } else { Ok(()) }
}

impl Args {
    fn save(&self, draft: &TaggedDocument, path: &Path) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        draft.write(&mut bytes)?;
        if !self.overwrite {
            destinations::check_replaceable(path, &bytes)?;
        }
        let mut file = create(path)?;
        file.write(&bytes)?;
        file.finish()
    }
}

/// Starts a file, and makes its folder if need be.
fn create(path: &Path) -> anyhow::Result<Output> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Output::create(Some(path), [])
}

/// XML keeps its encoding, which it may declare. Plain text comes out as UTF-8, like any result.
fn print(draft: &TaggedDocument, more_follows: bool) -> anyhow::Result<()> {
    let (mut out, mut bytes) = (Output::create(None, [])?, Vec::new());
    if draft.is_xml() && !matches!(out, Output::Terminal) {
        draft.write(&mut bytes)?;
    } else {
        bytes.extend(draft.source().as_bytes());
        if more_follows && bytes.last().is_some_and(|last| !b"\r\n".contains(last)) {
            bytes.push(b'\n');
        }
    }
    out.write(&bytes)?;
    out.finish()
}
