//! The data and its partitions: the paper's Table 1.

use std::io::{self, Write};
use std::path::Path;

use corpus_audit::{Audit, Corpora, Dev, NearDuplicates, Protocol, Similarity, TestOverlap};

use super::{ANNOTATOR, releases};

/// The partition that is scored and that selects nothing.
pub const EXTERNAL: &str = "external";

/// The paper's `internal` has 2,286 of the 4,384 development sentences.
const INTERNAL_SHARE: f64 = 2286.0 / 4384.0;

/// Makes the partitions `train`, `tuning`, `internal` and `external`, in that order.
pub fn run(data: &Path) -> anyhow::Result<Audit> {
    // W&I+LOCNESS is the development environment, and FCE's test portion the external one.
    // Sentences are mapped back to their documents. A learner is a group, as is a native essay.
    let corpora = Corpora {
        train: releases::wi_train(data)?.into_partition("train")?,
        dev: Dev::Given(releases::wi_dev(data)?.into_partition("dev")?),
        test: Some(releases::fce_test(data)?.into_partition(EXTERNAL)?),
    };

    // Training loses development's learners, then development's sources, then its own repeats.
    let protocol = Protocol {
        // Development is divided by group, and tuning loses the sources that internal has.
        internal_share: Some(INTERNAL_SHARE),
        seed: 0,
        // FCE loses every source that remains in a W&I partition.
        test_overlap: TestOverlap::TrimTest,
        // The paper removes exact overlap only. What else is shared, we count.
        near_duplicates: NearDuplicates::Report,
        similarity: Similarity::default(),
        annotator: ANNOTATOR,
    };
    Ok(protocol.apply(corpora)?)
}

pub fn print(audit: &Audit) -> io::Result<()> {
    let mut out = io::stdout();
    for partition in &audit.manifest().partitions {
        write!(out, "{}: {} sentences", partition.name, partition.sizes.sentences)?;
        if let Some(clean) = partition.sizes.clean_sentences {
            write!(out, ", {clean} of them clean")?;
        }
        for (reason, count) in &partition.removed {
            write!(out, "; lost {count} ({reason})")?;
        }
        writeln!(out)?;
    }
    writeln!(
        out,
        "The paper does not give its split of development: tuning and internal are our own."
    )
}
