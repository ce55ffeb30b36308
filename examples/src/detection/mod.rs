//! Word and insertion-gap detection on audited partitions of W&I+LOCNESS and FCE.

mod audit;
mod releases;
mod rules;

use std::path::PathBuf;

use m2_labels::Annotator;

use crate::tables::write_csv;

/// Supervision comes from one annotator; references are not pooled.
const ANNOTATOR: Annotator = Annotator(0);

/// Word and gap detection on audited partitions of W&I+LOCNESS and FCE
#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds the unpacked releases, `wi+locness` and `fce`
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Where the results go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The last stage to run
    #[arg(long, value_enum, default_value_t = Stage::Audit)]
    until: Stage,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stage {
    /// Make the partitions, and score the rules that need no training
    Audit,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let audit = audit::run(&args.data)?;
    audit.write_record(&args.out)?;
    let rules = rules::score(&audit)?;
    write_csv(&args.out, "rules.csv", &rules)?;
    audit::print(&audit)?;
    rules::print(&rules)?;
    match args.until {
        Stage::Audit => Ok(()),
    }
}
