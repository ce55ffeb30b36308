//! `ged compare`: scores systems against a reference, and against each other.

mod args;
mod input;
mod report;
mod spreadsheet;
mod table;
mod tally;
mod trace;

use std::io::Write;

use self::args::Format;
pub use self::args::{Args, ERRANT_FLAGS};
use self::input::Sentences;
use self::report::Report;
use self::tally::Tally;
use crate::io;

pub fn run(args: Args) -> anyhow::Result<()> {
    let paths = args.hyp.iter().chain([&args.reference]).chain(&args.groups);
    io::is_one_stdin(paths)?;

    let mut reference = Sentences::open(&args.reference)?;
    let mut systems: Vec<_> =
        args.hyp.iter().map(|path| Sentences::open(path)).collect::<Result<_, _>>()?;
    let mode = args.mode(&reference, &systems)?;
    let groups = match &args.groups {
        Some(path) => Some(corpus_audit::read_groups(io::open(path)?)?),
        None => None,
    };

    let mut out = io::stdout();
    let mut tallies: Vec<_> =
        systems.iter().map(|system| Tally::new(&args, mode, system, &reference)).collect();
    while reference.advance()? {
        for (system, tally) in systems.iter_mut().zip(&mut tallies) {
            let hypothesis = system.next_beside(&reference, &args)?;
            tally.add(hypothesis, &reference.sentence, &mut out)?;
        }
    }
    for system in &mut systems {
        system.end_beside(&reference)?;
    }
    for tally in &tallies {
        tally.finish()?;
    }

    let report = Report::new(&args, mode, &tallies, groups.as_deref())?;
    match args.format {
        Format::Table => table::write(&mut out, &report)?,
        Format::Csv => out.write_all(&spreadsheet::render(&report)?)?,
        Format::Json => writeln!(out, "{}", report.to_json()?)?,
    }
    Ok(out.flush()?)
}
