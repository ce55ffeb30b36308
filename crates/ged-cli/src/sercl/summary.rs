//! The figures that `ged sercl` prints.

use std::io::{Result, Write};

use error_types::Operation::{Deletion, Insertion, Replacement};
use serde::Serialize;

use super::Results;
use crate::io::printable;

/// A type counts toward the overlap if it has this many edits, as in the paper.
const COMMON: u64 = 30;
const TYPES_SHOWN: usize = 10;

#[derive(Serialize)]
pub struct Summary<'a> {
    edits: usize,
    unparsed: usize,
    additions: usize,
    deletions: usize,
    /// Only those that change the scheme's label.
    replacements: usize,
    cramers_v_additions_and_deletions: Option<f64>,
    cramers_v_replacements: Option<f64>,
    overlap_top_1: Option<f64>,
    overlap_top_3: Option<f64>,
    commonest_types: Vec<(String, u64)>,
    files: Vec<File<'a>>,
    systems: Vec<System<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    name: &'a str,
    words: u64,
    syntactic_errors: usize,
    /// Pearson's r between its rates of errors and the first file's.
    correlation: Option<f64>,
}

#[derive(Serialize)]
struct System<'a> {
    name: &'a str,
    syntactic_changes: u64,
    upper_bound: Option<f64>,
}

impl<'a> Summary<'a> {
    pub(super) fn new(Results { scheme, survey, profiles, systems }: &'a Results) -> Self {
        let syntactic = survey.syntactic(*scheme);
        let count = |operation| syntactic.doing(&[operation]).edits().len();
        let association = |operations| syntactic.doing(operations).association();
        let given = syntactic.against_given(*scheme);

        let files = profiles.iter().map(|(name, profile)| File {
            name,
            words: profile.tags().map(|(_, words)| words).sum(),
            syntactic_errors: profile.survey().syntactic(*scheme).edits().len(),
            correlation: profile.similarity(&profiles[0].1).error_correlation,
        });
        let systems = systems.iter().map(|(name, bounds)| System {
            name,
            syntactic_changes: bounds.total().system,
            upper_bound: bounds.total().ratio(),
        });
        Self {
            edits: survey.edits().len(),
            unparsed: survey.unparsed(),
            additions: count(Insertion),
            deletions: count(Deletion),
            replacements: count(Replacement),
            cramers_v_additions_and_deletions: association(&[Insertion, Deletion]),
            cramers_v_replacements: association(&[Replacement]),
            overlap_top_1: given.overlap(1, COMMON),
            overlap_top_3: given.overlap(3, COMMON),
            commonest_types: syntactic.types(*scheme).into_iter().take(TYPES_SHOWN).collect(),
            files: files.collect(),
            systems: systems.collect(),
        }
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        let Self { edits, additions, deletions, replacements, .. } = self;
        writeln!(
            out,
            "Edits: {edits}. Syntactic: {} (additions {additions}, deletions {deletions}, \
             replacements {replacements})",
            additions + deletions + replacements
        )?;
        writeln!(
            out,
            "Cramér's V, tag against relation: {} for additions and deletions, {} for replacements",
            fraction(self.cramers_v_additions_and_deletions),
            fraction(self.cramers_v_replacements)
        )?;
        writeln!(
            out,
            "Overlap with the files' own types: {} in the commonest, {} in the commonest three",
            fraction(self.overlap_top_1),
            fraction(self.overlap_top_3)
        )?;
        writeln!(out, "\n   Edits  Type")?;
        for (name, count) in &self.commonest_types {
            writeln!(out, "{count:8}  {}", printable(name))?;
        }
        writeln!(out, "\n   Words  Syntactic  r with first  File")?;
        for File { name, words, syntactic_errors: errors, correlation } in &self.files {
            let (r, name) = (fraction(*correlation), printable(name));
            writeln!(out, "{words:8}  {errors:9}  {r:>12}  {name}")?;
        }
        if !self.systems.is_empty() {
            writeln!(out, "\n Changes  Recall bound  System")?;
        }
        for System { name, syntactic_changes: changes, upper_bound } in &self.systems {
            writeln!(out, "{changes:8}  {:>12}  {}", fraction(*upper_bound), printable(name))?;
        }
        Ok(())
    }
}

fn fraction(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.3}"))
}
