//! The report for people. With `errant_compare`'s options it is that program's, byte for byte.

use std::io::{Result, Write};

use ged_metrics::{FalseAlarms, Scores};

use super::args::Mode;
use super::report::{Contrast, Figures, Report, Resampling, Scope, System};
use crate::io::printable;

pub fn write(out: &mut impl Write, report: &Report) -> Result<()> {
    for system in &report.systems {
        if report.systems.len() > 1 {
            writeln!(out, "{}", printable(&system.name))?;
        }
        write_system(out, report, system)?;
    }
    if !report.differences.is_empty() {
        write_differences(out, report)?;
    }
    if let Some(Resampling { bootstrap, unit, units }) = &report.resampling {
        let percent = (bootstrap.confidence * 1e8).round() / 1e6;
        let (replicates, seed) = (bootstrap.replicates, bootstrap.seed);
        writeln!(
            out,
            "{percent}% intervals: {replicates} resamples of {units} {unit}, seed {seed}"
        )?;
    }
    Ok(())
}

fn write_system(out: &mut impl Write, report: &Report, system: &System) -> Result<()> {
    let (title, f) = (title(report.mode), f_name(report));
    for (scope, rows) in system.breakdowns() {
        let heading = match scope {
            Scope::Sentence => "Sentence",
            Scope::Group => "Group",
            Scope::View => "View",
            _ => "Category",
        };
        writeln!(out, "\n{title:=^66}")?;
        write_row(out, heading, ["TP", "FP", "FN", "P", "R", &f].map(str::to_owned))?;
        for row in rows {
            write_row(out, &printable(&row.name), cells(row.figures))?;
        }
    }
    writeln!(out, "\n{title:=^46}\nTP\tFP\tFN\tPrec\tRec\t{f}")?;
    writeln!(out, "{}\n{:=^46}", cells(system.total).join("\t"), "")?;
    if let Some(interval) = system.interval {
        writeln!(out, "{f} interval: {:.4} to {:.4}", interval.low, interval.high)?;
    }
    if let Some(alarms @ FalseAlarms { clean_sentences: clean @ 1.., .. }) = system.false_alarms {
        let (word, gap, either) = (alarms.word_rate(), alarms.gap_rate(), alarms.either_rate());
        writeln!(
            out,
            "False alarms on {clean} clean sentences: word {word:.4}, gap {gap:.4}, either {either:.4}"
        )?;
    }
    writeln!(out)
}

fn write_row(out: &mut impl Write, name: &str, [tp, fp, fn_, p, r, f]: [String; 6]) -> Result<()> {
    writeln!(out, "{name:14} {tp:8} {fp:8} {fn_:8} {p:8} {r:8} {f}")
}

fn write_differences(out: &mut impl Write, report: &Report) -> Result<()> {
    writeln!(out, "{:=^66}", format!(" Differences in {} ", f_name(report)))?;
    writeln!(out, "Diff     Low      High     p        Holm p   System - baseline")?;
    for Contrast { system, baseline, difference, holm_p_value } in &report.differences {
        for value in [difference.estimate, difference.low, difference.high] {
            write!(out, "{value:<+8.4} ")?;
        }
        for p in [difference.p_value, *holm_p_value] {
            if p < 1e-4 { write!(out, "<0.0001  ") } else { write!(out, "{p:<8.4} ") }?;
        }
        writeln!(out, "{} - {}", printable(system), printable(baseline))?;
    }
    writeln!(out)
}

fn cells(figures: Figures) -> [String; 6] {
    let Figures { tp, fp, fn_, precision, recall, f } = figures;
    let exact = Scores { precision: precision.unwrap_or(0.0), recall, f: f.unwrap_or(0.0) };
    let rounded = exact.rounded();
    // Like Python, `{:?}` keeps the `.0` of a whole number.
    [
        Some(tp.to_string()),
        fp.map(|fp| fp.to_string()),
        Some(fn_.to_string()),
        precision.map(|_| format!("{:?}", rounded.precision)),
        Some(format!("{:?}", rounded.recall)),
        f.map(|_| format!("{:?}", rounded.f)),
    ]
    .map(|cell| cell.unwrap_or_else(|| "-".to_owned()))
}

fn f_name(report: &Report) -> String {
    format!("F{:?}", report.beta.get())
}

fn title(mode: Mode) -> &'static str {
    match mode {
        Mode::Cs => " Span-Based Correction ",
        Mode::Cse => " Span-Based Correction + Classification ",
        Mode::Ds => " Span-Based Detection ",
        Mode::Dt => " Token-Based Detection ",
        Mode::Word => " Word Detection ",
        Mode::Gap => " Gap Detection ",
        Mode::Folded => " Folded Detection ",
    }
}
