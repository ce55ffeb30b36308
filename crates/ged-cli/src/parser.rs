//! Running, training and scoring parsers.

pub mod eval;
pub mod parse;
pub mod train;

use std::path::{Path, PathBuf};

use anyhow::Context;
use ud_parser::{EncoderOptions, EncoderSource, ParserModel, TextParser};
use ud_syntax::{Reader, Tree};

use crate::{io, runtime};

/// The name of the built-in model.
pub const ENGLISH: &str = "english";

/// Which parser to run, and where.
#[derive(clap::Args)]
pub struct ModelArgs {
    /// The built-in model's name, or a model folder
    #[arg(long, value_name = "NAME|DIR", default_value = ENGLISH)]
    model: PathBuf,
    /// A folder that holds the model's encoder, in place of the hub
    #[arg(long, value_name = "DIR")]
    encoder: Option<PathBuf>,
    #[command(flatten)]
    runtime: runtime::Args,
}

impl ModelArgs {
    pub fn load(&self) -> anyhow::Result<TextParser> {
        let folder = Some(&*self.model).filter(|model| model.as_os_str() != ENGLISH);
        load(folder, self.encoder.as_deref(), &self.runtime)
    }
}

/// The parser in `folder`, or else the built-in one.
pub fn load(
    folder: Option<&Path>,
    encoder: Option<&Path>,
    runtime: &runtime::Args,
) -> anyhow::Result<TextParser> {
    let model = folder.map_or_else(ParserModel::english, ParserModel::open)?;
    let (runtime, progress) = (runtime.start()?, runtime::progress());
    let options = EncoderOptions { runtime, progress, ..Default::default() };
    let source = encoder.map(|folder| EncoderSource::Folder(folder.into()));
    Ok(TextParser::load(&model, source.as_ref(), &options)?)
}

/// The gold trees of CoNLL-U files. A sentence that is no tree is an error that says where.
fn read_trees(paths: &[PathBuf]) -> anyhow::Result<Vec<Tree>> {
    let mut trees = Vec::new();
    for path in paths {
        let mut reader = Reader::from_lines(io::open(path)?);
        while let Some(sentence) = reader.next() {
            let tree = Tree::try_from(sentence?).with_context(|| {
                let start = reader.location().map(ToString::to_string).unwrap_or_default();
                format!("{start}: expected a sentence that is a tree")
            });
            trees.push(tree?);
        }
    }
    Ok(trees)
}
