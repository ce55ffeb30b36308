//! Results as CSV files.

use std::path::Path;

use anyhow::Context;
use atomic_file::AtomicFile;
use serde::Serialize;

/// Writes a row for each item under a heading of its fields' names. A crash leaves no half file.
pub fn write_csv(folder: &Path, name: &str, rows: &[impl Serialize]) -> anyhow::Result<()> {
    let path = folder.join(name);
    let write = || -> anyhow::Result<()> {
        let mut writer = csv::Writer::from_writer(AtomicFile::create(&path)?);
        rows.iter().try_for_each(|row| writer.serialize(row))?;
        writer.into_inner()?.commit()?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
