//! Word and insertion-gap detection: lexical controls, probes of a frozen encoder, and whether
//! syntax adds to them.

mod ablation;
mod analysis;
mod audit;
mod cache;
mod corpora;
mod extraction;
mod fitting;
mod gold;
mod ledger;
mod record;
mod report;
mod results;
mod rules;
mod specification;

use std::path::PathBuf;

use anyhow::ensure;
use corpus_audit::Audit;

use self::audit::Part;
use self::corpora::Source;
use self::extraction::Extractor;
use self::fitting::Fitting;
use self::record::{Draft, Record};
use self::results::Results;
use self::specification::Specification;
use crate::files;
use crate::hardware::Hardware;
use crate::progress::{note, timed};

/// Word and gap detection on audited partitions of W&I+LOCNESS and FCE
///
/// Without --data, or corpora in a specification, it runs on a tiny built-in corpus. A study that
/// was stopped resumes when it is given the same command again.
#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds the unpacked releases, `wi+locness` and `fce`
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Where the results go
    #[arg(long, value_name = "DIR", default_value = "target/study/detection")]
    out: PathBuf,
    /// A TOML file of what differs from the paper: corpora, seeds, encoder, parses, conditions
    #[arg(long, visible_alias = "spec", value_name = "FILE")]
    specification: Option<PathBuf>,
    /// Where word vectors and parses are kept [default: ged/features in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Stop after this stage
    #[arg(long, value_enum, value_name = "STAGE", conflicts_with_all = ["ablate", "verify"])]
    until: Option<Stage>,
    /// Train with and without one syntax feature, and compare them on development data only
    #[arg(long, value_name = "FEATURE", conflicts_with = "verify")]
    ablate: Option<String>,
    /// Train nothing: recompute every result in --out from its prediction vectors, and compare
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    hardware: Hardware,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stage {
    /// Make the partitions, and score the rules that need no training
    Audit,
    /// Also encode and parse them, into the cache
    Features,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    if args.verify {
        return report::verify(&Results::read(&args.out)?);
    }
    let specification = match &args.specification {
        Some(path) => Specification::read(path)?,
        None => Specification::default(),
    };
    let source = Source::choose(args.data.as_deref(), &specification)?;
    if let Some(feature) = &args.ablate {
        let specification = ablation::specification(&specification, feature)?;
        let audit = audit::run(source.development()?, &specification)?;
        let _lock = files::lock(&args.out)?;
        // Each version of a feature gets a folder of its own.
        let folder = |id: &str| args.out.join(format!("ablate-{feature}-{id}"));
        let results = experiment(args, &specification, &source, &audit, folder)?;
        return ablation::report(feature, &results, &audit);
    }

    let audit = audit::run(source.all()?, &specification)?;
    let _lock = files::lock(&args.out)?;
    match args.until {
        Some(Stage::Audit) => {
            let out = args.out.display();
            ensure!(!Record::is_in(&args.out), "{out} holds a whole study; choose another --out");
            audit::report(&audit, &source, &args.out)
        }
        Some(Stage::Features) => {
            let extractor = Extractor::new(&specification, args)?;
            Part::all(&audit)?.iter().try_for_each(|part| extractor.extract(part).map(drop))
        }
        None => {
            report::write(&experiment(args, &specification, &source, &audit, |_| args.out.clone())?)
        }
    }
}

/// The paper's method, from audited partitions to prediction vectors.
fn experiment(
    args: &Args,
    specification: &Specification,
    source: &Source<'_>,
    audit: &Audit,
    folder: impl FnOnce(&str) -> PathBuf,
) -> anyhow::Result<Results> {
    // Words and gaps take their labels from one annotator's edit spans.
    let parts = Part::all(audit)?;
    fitting::check(&parts)?;

    // Each source is encoded and parsed once, for all conditions and seeds. Labels play no part.
    let ((extraction, parses), extracted) = timed("extraction", || {
        let extractor = Extractor::new(specification, args)?;
        let extracted = parts.into_iter().map(|part| Ok((extractor.extract(&part)?, part)));
        let extracted = extracted.collect::<anyhow::Result<Vec<_>>>()?;
        Ok((extractor.finish(), extracted))
    })?;
    model_runtime::release_freed_memory();

    // The specification is recorded, with its hash, before anything is fitted.
    let draft = Draft::new(specification, source, audit, extraction, &extracted)?;
    let out = &folder(&draft.id()?);
    let record = draft.write(out)?;
    audit.write_record(out)?;
    note(format_args!("specification: SHA-256 {}", record.specification_sha256));

    // Heads learn from `train`. Only `tuning` selects their epochs and thresholds.
    Fitting::new(specification, &record, &parses, &extracted)?.run(out)?;

    // Every analysis starts from what is on disk, as a later verification does.
    Results::read(out)
}
