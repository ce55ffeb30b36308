//! Louvain-style error tags in learners' chats: each system on several seeded splits.

mod grid;
mod llm;
mod report;
mod run;
mod splits;

use std::io::Write;
use std::path::PathBuf;

use self::grid::Cell;
use self::run::Runner;
use self::splits::Dialogues;
use crate::files;
use crate::hardware::Hardware;

/// Inline error tags in the UNITE dialogues, after Gajo et al. (2025)
///
/// A study that was stopped resumes when it is given the same command again. Its report covers
/// every run in --out, so cells can be run a few at a time.
#[derive(clap::Args)]
pub struct Args {
    /// The folder of .era files, or the one that holds it as `unite-dialogues`
    #[arg(long, value_name = "DIR", required_unless_present = "list")]
    data: Option<PathBuf>,
    /// Where the results go. They include models, which have learned the dialogues.
    #[arg(long, value_name = "DIR", default_value = "target/study/louvain")]
    out: PathBuf,
    /// The cells to run, separated by commas: `all`, a cell's name, or some words of names
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "tagger-fine")]
    cells: Vec<String>,
    /// Each decides a split, and all else that is random
    #[arg(long, value_name = "N,N", value_delimiter = ',', default_value = "1,2,3,4,5")]
    seeds: Vec<u64>,
    /// Leave the test parts unscored, as when trying out a change. A later run scores them.
    #[arg(long)]
    dev_only: bool,
    /// Print the name of every cell, and run none
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    hardware: Hardware,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (grid, mut stdout) = (Cell::grid(), std::io::stdout());
    let Some(data) = args.data.as_ref().filter(|_| !args.list) else {
        return Ok(grid.iter().try_for_each(|cell| writeln!(stdout, "{}", cell.name()))?);
    };
    let (chosen, dialogues) = (grid::choose(&grid, &args.cells)?, Dialogues::read(data)?);
    let _lock = files::lock(&args.out)?;
    let runner = Runner::new(args, &dialogues)?;
    for cell in chosen {
        args.seeds.iter().try_for_each(|&seed| runner.run(cell, seed))?;
    }
    Ok(write!(stdout, "{}", report::write(&grid, &runner.finished()?, &args.out)?)?)
}
