//! The dialogues, and their 80/10/10 splits.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use corpus_audit::{Split, hold_out_groups};
use ged_annotator::{Provenance, TagSet, TaggedDocument, TrainingData, Turn};

use crate::progress::note;

pub struct Dialogues {
    turns: Vec<Turn>,
    /// Every tag found, as in the paper. A model still learns only those of its training part.
    tag_set: TagSet,
    pub provenance: Provenance,
}

/// What a split keeps whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A learner's other turns may be in any part.
    Turns,
    /// No learner is in two parts.
    Dialogues,
}

impl Dialogues {
    pub fn read(data: &Path) -> anyhow::Result<Self> {
        let inner = data.join("unite-dialogues");
        let folder = if inner.is_dir() { &inner } else { data };
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
        let mut paths: Vec<_> = entries.iter().map(fs::DirEntry::path).collect();
        paths
            .retain(|path| path.extension().is_some_and(|found| found.eq_ignore_ascii_case("era")));
        paths.sort();
        ensure!(!paths.is_empty(), "{} has no .era file", folder.display());

        let (mut turns, mut bad) = (Vec::new(), 0);
        for path in &paths {
            match TaggedDocument::from_path(path) {
                Ok(document) => turns.extend(Turn::all(&document)),
                Err(error) => {
                    note(format_args!("error: {:#}", anyhow::Error::from(error)));
                    bad += 1;
                }
            }
        }
        ensure!(bad == 0, "{bad} of the files could not be read");
        let tags = || turns.iter().flat_map(|turn| turn.tagged().tags());
        note(format_args!("{} files, {} turns, {} tags", paths.len(), turns.len(), tags().count()));
        let tag_set = TagSet::found(tags().map(|tag| &*tag.name));
        Ok(Self { turns, tag_set, provenance: Provenance::from_paths(paths, "")? })
    }

    /// The training and development parts, and the test part. Each of the last two aims at a tenth.
    pub fn split(&self, unit: Unit, seed: u64) -> anyhow::Result<(TrainingData, Vec<Turn>)> {
        let group = |turn: &Turn| match unit {
            Unit::Turns => turn.name(),
            Unit::Dialogues => turn.writer().to_owned(),
        };
        let split = Split { share: 0.5, at_most: Some(self.turns.len().div_ceil(10)), seed };
        let (rest, test) = hold_out_groups(self.turns.clone(), group, &split)?;
        let (train, dev) = hold_out_groups(rest, group, &split)?;
        Ok((TrainingData::new(train, dev, Some(self.tag_set.clone()))?, test))
    }
}
