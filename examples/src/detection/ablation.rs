//! Does one syntax feature help? A study of two matched conditions, on development data only.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::ensure;
use corpus_audit::Audit;
use ged_heads::Task;
use ged_metrics::{Breakdown, Counts, Summary};
use m2_labels::Annotator;
use serde::Serialize;

use super::analysis::{self, Contrast};
use super::audit::{INTERNAL, Part};
use super::report::interval;
use super::results::{Results, decisions, view};
use super::specification::{Condition, Specification};
use crate::files;

const WITHOUT: &str = "without";
const WITH: &str = "with";

/// The study's baseline, without the feature and with it.
pub fn specification(study: &Specification, feature: &str) -> anyhow::Result<Specification> {
    let Condition { name, head, mut syntax } = study.condition(&study.baseline)?.clone();
    ensure!(head.lexical().is_none(), "the baseline, {name}, is lexical and cannot see syntax");
    syntax.retain(|other| other != feature);
    let with =
        Condition { name: WITH.into(), head, syntax: [&syntax[..], &[feature.into()]].concat() };

    let mut ablation = study.clone();
    ablation.conditions = vec![Condition { name: WITHOUT.into(), head, syntax }, with];
    (ablation.baseline, ablation.system) = (WITHOUT.into(), WITH.into());
    ablation.syntax()?;
    Ok(ablation)
}

/// A false alarm has no error type, so a type has a recall and no F1. It is the mean over seeds.
#[derive(Serialize)]
struct TypeRecall {
    task: Task,
    error_type: String,
    positives: u64,
    without: f64,
    with: f64,
    difference: f64,
    low: f64,
    high: f64,
}

pub fn report(feature: &str, results: &Results, audit: &Audit) -> anyhow::Result<()> {
    let (overall, mut types) = (analysis::contrasts(results)?, Vec::new());
    for part in Part::all(audit)?.iter().filter(|part| part.name == INTERNAL) {
        for task in Task::BOTH {
            types.extend(by_type(results, part, task)?);
        }
    }
    files::write(&results.folder.join("intervals.csv"), files::csv(&overall)?)?;
    files::write(&results.folder.join("types.csv"), files::csv(&types)?)?;

    let mut stdout = io::stdout();
    writeln!(stdout, "With {feature} minus without it, on internal development, in points.")?;
    writeln!(
        stdout,
        "The paired 95% intervals resample groups, and are not adjusted for their number."
    )?;
    for task in Task::BOTH {
        writeln!(
            stdout,
            "\n{:<24}{:>9}{:>9}{:>12}  interval",
            format!("{task} F1"),
            WITHOUT,
            WITH,
            "difference"
        )?;
        let seeds: Vec<_> = overall.iter().filter(|row| row.task == task).collect();
        for row in &seeds {
            let scores = line(&format!("seed {}", row.seed), row.baseline_f1, row.system_f1);
            writeln!(stdout, "{scores}  {}", interval(row.low, row.high))?;
        }
        let mean =
            |score: fn(&Contrast<'_>) -> f64| Summary::of(seeds.iter().map(|row| score(row)));
        let (without, with) = (mean(|row| row.baseline_f1)?, mean(|row| row.system_f1)?);
        writeln!(stdout, "{}", line("mean", without.mean, with.mean))?;

        writeln!(stdout, "\n{task} recall by error type (positives), mean of the seeds")?;
        for row in types.iter().filter(|row| row.task == task) {
            let scores =
                line(&format!("{} ({})", row.error_type, row.positives), row.without, row.with);
            writeln!(stdout, "{scores}  {}", interval(row.low, row.high))?;
        }
    }
    writeln!(stdout, "\nThe tables are in {}", results.folder.display())?;
    Ok(results.record.source.warning().iter().try_for_each(|text| writeln!(stdout, "{text}"))?)
}

/// The commonest type first.
fn by_type(results: &Results, part: &Part<'_>, task: Task) -> anyhow::Result<Vec<TypeRecall>> {
    let Specification { seeds, annotator, .. } = &results.specification;
    let gold = results.partition(part.name)?;
    // Every group is resampled, also those without an error of the type.
    let groups: Breakdown<_> =
        gold.sentences.iter().map(|one| (one.group, Counts::default())).collect();

    let mut types = BTreeMap::new();
    for (index, (entry, sentence)) in part.entries.iter().zip(&gold.sentences).enumerate() {
        for edit in entry.sentence().into_iter().flat_map(|one| one.edits_by(Annotator(*annotator)))
        {
            let Some(span) = edit.span().filter(|span| span.is_empty() == (task == Task::Gap))
            else {
                continue;
            };
            let sums =
                types.entry(edit.error_type()).or_insert_with(|| [groups.clone(), groups.clone()]);
            for (sum, condition) in sums.iter_mut().zip([WITHOUT, WITH]) {
                for &seed in seeds {
                    let flags = decisions(&results.outcome(condition, seed, gold).flags[index])?;
                    sum.add(sentence.group, flags.found(span.clone(), view(task))?);
                }
            }
        }
    }

    let mut rows = Vec::new();
    for (name, [without, with]) in types {
        let bootstrap = results.specification.bootstrap();
        let paired = bootstrap.difference(&without.values(), &with.values(), Counts::recall)?;
        rows.push(TypeRecall {
            task,
            error_type: safe_text::spreadsheet_cell(name),
            positives: (with.total().tp + with.total().fn_) / seeds.len() as u64,
            without: without.total().recall(),
            with: with.total().recall(),
            difference: paired.estimate,
            low: paired.low,
            high: paired.high,
        });
    }
    rows.sort_by_key(|row| std::cmp::Reverse(row.positives));
    Ok(rows)
}

fn line(name: &str, without: f64, with: f64) -> String {
    let (without, with) = (100.0 * without, 100.0 * with);
    format!("{name:<24}{without:>9.2}{with:>9.2}{:>+12.2}", with - without)
}
