//! An audit's manifest as tables.

use std::collections::BTreeSet;
use std::io::{self, Write};

use corpus_audit::{Manifest, PartitionSummary, Sizes};

pub fn write(out: &mut impl Write, manifest: &Manifest) -> io::Result<()> {
    let all = &manifest.partitions[..];
    writeln!(out, "Kept")?;
    let headings = Sizes::COLUMNS.map(|name| name.replace('_', " "));
    let headings = headings.into_iter().chain(["clean sentences".to_owned()]);
    table(out, all, headings, |one| {
        one.sizes.columns().into_iter().chain([one.sizes.clean_sentences]).collect()
    })?;

    let reasons: BTreeSet<_> = all.iter().flat_map(|one| one.removed.keys()).collect();
    if reasons.is_empty() {
        writeln!(out, "\nNo sentence was removed.")?;
    } else {
        writeln!(out, "\nSentences removed")?;
        table(out, all, reasons.iter().map(ToString::to_string), |one| {
            reasons.iter().map(|reason| Some(one.removed.get(reason).map_or(0, |&n| n))).collect()
        })?;
    }

    if let ([_, later @ ..], [earlier @ .., _]) = (all, all)
        && !later.is_empty()
    {
        let similarity = manifest.protocol.similarity;
        writeln!(out, "\nKept sentences with a near duplicate (similarity {similarity} or more)")?;
        table(out, later, earlier.iter().map(|other| format!("in {}", other.name)), |one| {
            earlier.iter().map(|other| one.near_duplicates.get(&other.name).copied()).collect()
        })?;
        let grouped = all.iter().all(|one| one.sizes.groups.is_some());
        writeln!(
            out,
            "\nNo two partitions share a source{}.",
            if grouped { " or a group" } else { "" }
        )?;
    }
    Ok(())
}

/// What the tables could let a reader overlook.
pub fn warnings(manifest: &Manifest) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut ungrouped = Vec::new();
    for PartitionSummary { name, sizes, .. } in &manifest.partitions {
        if sizes.sentences == 0 {
            warnings.push(format!("nothing is left of {name}"));
        }
        if sizes.unlabelled_sentences > 0 {
            let (count, annotator) = (sizes.unlabelled_sentences, manifest.protocol.annotator);
            warnings.push(format!(
                "annotator {annotator} did not mark {count} of the sentences of {name} that \
                 others did; they count as neither positive nor clean"
            ));
        }
        if sizes.groups.is_none() {
            ungrouped.push(name.as_str());
        }
    }
    if !ungrouped.is_empty() && manifest.partitions.len() > 1 {
        warnings.push(format!(
            "the writers of {} are unknown, so they may be shared; add *.json or *.groups files",
            ungrouped.join(", ")
        ));
    }
    warnings
}

/// A row for each partition. A count that is unknown or does not apply is a dash.
fn table(
    out: &mut impl Write,
    partitions: &[PartitionSummary],
    headings: impl Iterator<Item = String>,
    counts: impl Fn(&PartitionSummary) -> Vec<Option<usize>>,
) -> io::Result<()> {
    let cell = |count: Option<usize>| count.map_or_else(|| "-".to_owned(), |n| n.to_string());
    let mut rows = vec![("", headings.collect::<Vec<_>>())];
    for one in partitions {
        rows.push((&one.name, counts(one).into_iter().map(cell).collect()));
    }
    let names = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, cells) in &rows {
        write!(out, "  {name:names$}")?;
        for (column, cell) in cells.iter().enumerate() {
            let width = rows.iter().map(|(_, cells)| cells[column].len()).max().unwrap_or(0);
            write!(out, "  {cell:>width$}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
