//! What identifies a study: its specification, and the hashes of all that went in.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{bail, ensure};
use corpus_audit::Audit;
use model_store::{Provenance, TrainingFile};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::audit::Part;
use super::corpora::{Source, SourceKind};
use super::extraction::{Description, Extracted};
use super::gold::GoldPartition;
use super::specification::Specification;
use crate::files;

const RECORD: &str = "record.json";
const SPECIFICATION: &str = "specification.toml";
const GOLD: &str = "gold.json";

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub specification_sha256: String,
    pub source: SourceKind,
    pub inputs: Vec<TrainingFile>,
    #[serde(flatten)]
    pub extraction: Description,
    gold_sha256: String,
    /// By partition.
    syntax_sha256: BTreeMap<String, String>,
}

/// A record that is not written yet, with the two files whose hashes it holds.
pub struct Draft {
    record: Record,
    specification: String,
    gold: Vec<u8>,
}

impl Draft {
    pub fn new(
        specification: &Specification,
        source: &Source<'_>,
        audit: &Audit,
        extraction: Description,
        parts: &[(Extracted, Part<'_>)],
    ) -> anyhow::Result<Self> {
        let gold: Vec<_> =
            parts.iter().map(|(extracted, part)| GoldPartition::new(part, extracted)).collect();
        let (specification, gold) = (toml::to_string(specification)?, serde_json::to_vec(&gold)?);
        let inputs = audit.manifest().inputs.iter().cloned();
        let record = Record {
            specification_sha256: files::sha256(&specification),
            source: source.kind(),
            inputs: inputs
                .map(|file| TrainingFile { name: file.name, sha256: file.sha256 })
                .collect(),
            extraction,
            gold_sha256: files::sha256(&gold),
            syntax_sha256: (parts.iter())
                .map(|(extracted, part)| (part.name.into(), extracted.syntax_sha256.clone()))
                .collect(),
        };
        Ok(Self { record, specification, gold })
    }

    /// A few characters that differ between studies.
    pub fn id(&self) -> anyhow::Result<String> {
        Ok(files::sha256(files::json(&self.record)?)[..8].into())
    }

    /// Starts a study in `out`, or makes sure that the one there is the same.
    pub fn write(self, out: &Path) -> anyhow::Result<Record> {
        let Self { record, specification, gold } = self;
        let path = out.join(SPECIFICATION);
        if Record::is_in(out) {
            record.check_same_as_in(out)?;
        } else if path.exists() && files::read(&path)? != specification.as_bytes() {
            bail!("the study would replace {}; move it, or choose another --out", path.display());
        }
        files::write(&path, specification)?;
        files::write(&out.join(GOLD), gold)?;
        files::write(&out.join(RECORD), files::json(&record)?)?;
        Ok(record)
    }
}

impl Record {
    pub fn is_in(out: &Path) -> bool {
        out.join(RECORD).exists()
    }

    fn check_same_as_in(&self, out: &Path) -> anyhow::Result<()> {
        let (old, new): (Map<_, _>, Value) =
            (files::read_json(&out.join(RECORD))?, serde_json::to_value(self)?);
        let changed: Vec<_> = old.keys().filter(|&key| old[key] != new[key]).cloned().collect();
        ensure!(
            changed.is_empty(),
            "{} holds another study, which differs in {}; choose another --out, or delete it",
            out.display(),
            changed.join(", ")
        );
        Ok(())
    }

    /// Reads a record, and the two files whose hashes it holds.
    pub fn read(out: &Path) -> anyhow::Result<(Self, Specification, Vec<GoldPartition>)> {
        ensure!(Self::is_in(out), "{} holds no study: it has no {RECORD}", out.display());
        let record: Self = files::read_json(&out.join(RECORD))?;
        read_unchanged(&out.join(SPECIFICATION), &record.specification_sha256)?;
        let gold = serde_json::from_slice(&read_unchanged(&out.join(GOLD), &record.gold_sha256)?)?;
        Ok((record, Specification::read(&out.join(SPECIFICATION))?, gold))
    }

    /// What stored heads say of their data.
    pub fn provenance(&self) -> Provenance {
        Provenance { training_files: self.inputs.clone(), terms: self.source.terms().into() }
    }
}

pub fn read_unchanged(path: &Path, sha256: &str) -> anyhow::Result<Vec<u8>> {
    let bytes = files::read(path)?;
    let found = files::sha256(&bytes);
    ensure!(
        found == sha256,
        "{} has changed: its SHA-256 is {found}, not {sha256}",
        path.display()
    );
    Ok(bytes)
}
