//! The data and its partitions: the paper's Table 1.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, bail};
use corpus_audit::{Audit, Corpora, NearDuplicates, Partition, Protocol, Similarity, TestOverlap};
use learner_text::{Entry, Gold, Labelled, normalize};
use m2_labels::{Annotator, Labels};

use super::corpora::{Source, SourceKind};
use super::rules;
use super::specification::Specification;
use crate::files;
use crate::progress::note;

/// What heads learn from.
pub const TRAIN: &str = "train";
/// The part of development that is scored. The other, `tuning`, does all the selecting.
pub const INTERNAL: &str = "internal";
/// Another corpus, which is scored.
pub const EXTERNAL: &str = "external";

/// The paper's `internal` has 2,286 of the 4,384 development sentences.
const INTERNAL_SHARE: f64 = 2286.0 / 4384.0;

/// Makes the partitions `train`, `tuning`, `internal` and any `external`, in that order.
pub fn run(corpora: Corpora, specification: &Specification) -> anyhow::Result<Audit> {
    // Training loses development's learners, then development's sources, then its own repeats.
    let protocol = Protocol {
        // Development is divided by group, and tuning loses the sources that internal has.
        internal_share: Some(INTERNAL_SHARE),
        seed: 0,
        // The test set loses every source that remains in another partition.
        test_overlap: TestOverlap::TrimTest,
        // The paper removes exact overlap only. What else is shared, we count.
        near_duplicates: NearDuplicates::Report,
        similarity: Similarity::default(),
        // Supervision comes from one annotator; references are not pooled.
        annotator: Annotator(specification.annotator),
    };
    protocol.apply(corpora).context("cannot make the train, tuning and internal partitions")
}

/// The sentences of a partition that the annotator judged.
pub struct Part<'a> {
    pub name: &'a str,
    pub entries: Vec<&'a Entry>,
    /// The tokens as every detector sees them, so that stored heads score as they do here.
    pub words: Vec<Vec<Cow<'a, str>>>,
    pub labels: Vec<Labels>,
}

impl<'a> Part<'a> {
    pub fn all(audit: &'a Audit) -> anyhow::Result<Vec<Self>> {
        let annotator = audit.manifest().protocol.annotator;
        audit.partitions().iter().map(|partition| Self::new(partition, annotator)).collect()
    }

    fn new(partition: &'a Partition, annotator: Annotator) -> anyhow::Result<Self> {
        let name = partition.name();
        let Labelled { entries, gold, skipped } = partition.corpus().labelled(annotator)?;
        let Gold::WordsAndGaps(labels) = gold else {
            bail!("{name} is token TSV, which has no gap labels; give M2 or BEA JSON");
        };
        if !skipped.is_empty() {
            note(format_args!("{name}: only other annotators marked {} sentences", skipped.len()));
        }
        let words = |entry: &&'a Entry| entry.tokens().iter().map(|word| normalize(word)).collect();
        Ok(Self { name, words: entries.iter().map(words).collect(), entries, labels })
    }

    pub fn is_scored(&self) -> bool {
        [INTERNAL, EXTERNAL].contains(&self.name)
    }
}

/// Writes and prints what is known without training.
pub fn report(audit: &Audit, source: &Source<'_>, out: &Path) -> anyhow::Result<()> {
    let parts = Part::all(audit)?;
    let rules: Vec<_> =
        parts.iter().flat_map(|part| rules::score(part.name, &part.labels)).collect();
    audit.write_record(out)?;
    files::write(&out.join("rules.csv"), files::csv(&rules)?)?;

    let mut stdout = io::stdout();
    for partition in &audit.manifest().partitions {
        write!(stdout, "{}: {} sentences", partition.name, partition.sizes.sentences)?;
        if let Some(clean) = partition.sizes.clean_sentences {
            write!(stdout, ", {clean} of them clean")?;
        }
        for (reason, count) in &partition.removed {
            write!(stdout, "; lost {count} ({reason})")?;
        }
        writeln!(stdout)?;
    }
    for rules::Row { rule, task, f1, .. } in rules.iter().filter(|row| row.partition == EXTERNAL) {
        writeln!(stdout, "{rule} rule, {EXTERNAL} {task} F1: {:.2}", 100.0 * f1)?;
    }
    let own_split = (source.kind() == SourceKind::Releases).then_some(
        "The paper does not give its split of development: tuning and internal are our own.",
    );
    Ok(own_split
        .or(source.kind().warning())
        .iter()
        .try_for_each(|line| writeln!(stdout, "{line}"))?)
}
