//! Results as CSV files.

use std::fs::File;
use std::path::Path;

use anyhow::Context;
use serde::Serialize;

/// Writes a row for each item under a heading of its fields' names. A crash leaves no half file.
pub fn write_csv(folder: &Path, name: &str, rows: &[impl Serialize]) -> anyhow::Result<()> {
    let path = folder.join(name);
    let write = || -> anyhow::Result<()> {
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let mut writer = csv::Writer::from_writer(file);
        rows.iter().try_for_each(|row| writer.serialize(row))?;
        writer.into_inner()?.persist(&path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
