//! The folder that an audit leaves.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_file::AtomicFile;
use learner_text::Entry;
use m2_labels::Location;
use serde_json::{Value, json};

use crate::{Audit, Error, Partition, Sizes};

impl Audit {
    /// Writes the [record](Self::write_record), and each partition as `NAME.m2` or `NAME.tsv`, with
    /// `NAME.groups` (a line a sentence) where its groups are known.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let mut output = Output::new(folder.as_ref(), self.partitions())?;
        for (partition, summary) in self.partitions().iter().zip(&self.manifest().partitions) {
            output.stage(&summary.file.name, |out| partition.corpus.write(out))?;
            let groups: Option<Vec<_>> =
                partition.corpus.entries().iter().map(Entry::group).collect();
            let list = format!("{}.groups", partition.name);
            if let Some(groups) = groups {
                output.stage(&list, |out| {
                    let mut names =
                        groups.iter().map(|name| name.replace(char::is_control, "\u{fffd}"));
                    names.try_for_each(|name| writeln!(out, "{name}"))
                })?;
            } else if output.folder.join(&list).exists() {
                return Err(Error::StaleGroups(output.folder.join(list)));
            }
        }
        self.finish(output)
    }

    /// Writes the files that hold no learner text: `partitions.csv`, `removed.jsonl`,
    /// `near-duplicates.jsonl` and `manifest.json`.
    ///
    /// The folder is made if need be. No file in it is replaced until all have been written, and
    /// never one that the audit read.
    pub fn write_record(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        self.finish(Output::new(folder.as_ref(), self.partitions())?)
    }

    fn finish(&self, mut output: Output<'_>) -> Result<(), Error> {
        output.stage("partitions.csv", |out| self.write_sizes(out))?;
        output.stage("removed.jsonl", |out| self.write_removals(out))?;
        output.stage("near-duplicates.jsonl", |out| self.write_near_duplicates(out))?;
        output.stage("manifest.json", |out| {
            serde_json::to_writer_pretty(&mut *out, self.manifest())?;
            writeln!(out)
        })?;
        output.commit()
    }

    fn write_sizes(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "partition,{}", Sizes::COLUMNS.join(","))?;
        for summary in &self.manifest().partitions {
            let cell = |count: Option<usize>| count.map(|n| n.to_string()).unwrap_or_default();
            writeln!(out, "{},{}", summary.name, summary.sizes.columns().map(cell).join(","))?;
        }
        Ok(())
    }

    fn write_removals(&self, out: &mut impl Write) -> io::Result<()> {
        for partition in self.partitions() {
            for removal in &partition.removed {
                let record = json!({
                    "partition": partition.name,
                    "sentence": place(removal.entry.location()),
                    "reason": removal.reason,
                    "other": place(removal.other.as_ref()),
                });
                writeln!(out, "{record}")?;
            }
        }
        Ok(())
    }

    fn write_near_duplicates(&self, out: &mut impl Write) -> io::Result<()> {
        for (partition, other, pairs) in self.near_duplicates() {
            for pair in pairs {
                let record = json!({
                    "partition": partition.name,
                    "sentence": place(partition.corpus.entries()[pair.sentence].location()),
                    "other_partition": other.name,
                    "other": place(other.corpus.entries()[pair.other].location()),
                    "similarity": pair.similarity,
                });
                writeln!(out, "{record}")?;
            }
        }
        Ok(())
    }
}

fn place(location: Option<&Location>) -> Value {
    location.map_or(Value::Null, |at| json!({ "file": &*at.name, "line": at.line }))
}

/// Files that wait under temporary names. Dropping it deletes them.
struct Output<'a> {
    folder: &'a Path,
    partitions: &'a [Partition],
    staged: Vec<(AtomicFile, PathBuf)>,
}

impl<'a> Output<'a> {
    fn new(folder: &'a Path, partitions: &'a [Partition]) -> Result<Self, Error> {
        fs::create_dir_all(folder)
            .map_err(|source| Error::Write { path: folder.into(), source })?;
        Ok(Self { folder, partitions, staged: Vec::new() })
    }

    fn stage(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut AtomicFile) -> io::Result<()>,
    ) -> Result<(), Error> {
        let path = self.folder.join(name);
        let is_input = |real| self.partitions.iter().any(|one| one.paths.contains(&real));
        if path.canonicalize().is_ok_and(is_input) {
            return Err(Error::ReplacesInput(path));
        }
        let written = AtomicFile::create(&path).and_then(|mut file| {
            write(&mut file)?;
            file.sync().map(|()| file)
        });
        let file = written.map_err(|source| Error::Write { path: path.clone(), source })?;
        self.staged.push((file, path));
        Ok(())
    }

    fn commit(self) -> Result<(), Error> {
        // Without the lock, two audits could leave some files of each.
        let _lock = atomic_file::lock_folder(self.folder)
            .map_err(|source| Error::Write { path: self.folder.into(), source })?;
        self.staged.into_iter().try_for_each(|(file, path)| {
            file.commit().map_err(|source| Error::Write { path, source })
        })
    }
}
