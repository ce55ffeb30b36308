//! Running, training and scoring parsers.

pub mod train;

use std::path::PathBuf;

use anyhow::Context;
use ud_syntax::{Reader, Tree};

use crate::io;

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
