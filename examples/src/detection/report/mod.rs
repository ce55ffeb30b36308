//! The results as CSV tables, SVG figures and one page that holds them all.

mod figures;
mod paper;
mod tables;

use std::io::{self, Write};

use anyhow::ensure;
use ged_heads::Task;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::json;

use self::paper::Paper;
pub use self::tables::interval;
use super::analysis::{self, Alarms, Contrast, Coverage, Epoch, Scores, Subset};
use super::audit::EXTERNAL;
use super::results::Results;
use super::rules;
use crate::files;

/// Everything that is reported.
struct Report<'a> {
    results: &'a Results,
    paper: Paper,
    coverage: Vec<Coverage<'a>>,
    scores: Scores<'a>,
    rules: Vec<rules::Row<'a>>,
    contrasts: Vec<Contrast<'a>>,
    subsets: Vec<Subset>,
    alarms: Vec<Alarms<'a>>,
    epochs: Vec<Epoch<'a>>,
}

pub fn write(results: &Results) -> anyhow::Result<()> {
    let report = Report::new(results)?;
    for (name, text) in report.files()? {
        files::write(&results.folder.join(name), text)?;
    }
    let mut stdout = io::stdout();
    writeln!(stdout, "{}\n{}", report.scores_table(), report.contrast_table()?)?;
    writeln!(stdout, "The report is {}", results.folder.join("report.html").display())?;
    Ok(results.record.source.warning().iter().try_for_each(|text| writeln!(stdout, "{text}"))?)
}

/// Makes every file again, and fails unless the one in `out` is the same.
pub fn verify(results: &Results) -> anyhow::Result<()> {
    ensure!(
        results.partition(EXTERNAL).is_ok(),
        "an ablation has no report to verify; run it again"
    );
    let (runs, reported) = (&results.ledger.runs, Report::new(results)?.files()?);
    runs.iter().try_for_each(|run| results.ledger.check(&run.condition, run.seed))?;
    for (name, expected) in &reported {
        let path = results.folder.join(name);
        let found = String::from_utf8_lossy(&files::read(&path)?).into_owned();
        let same = found.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
        let [found, expected] = [&found, expected].map(|text| text.lines().nth(same));
        ensure!(
            found == expected,
            "{}:{}: found {:?}, and the prediction vectors give {:?}",
            path.display(),
            same + 1,
            found.unwrap_or_default(),
            expected.unwrap_or_default()
        );
    }
    let vectors: usize = runs.iter().map(|run| run.predictions.len()).sum();
    let (runs, files) = (runs.len(), reported.len());
    Ok(writeln!(
        io::stdout(),
        "verified: the {vectors} prediction vectors of {runs} runs give all {files} reported files"
    )?)
}

impl<'a> Report<'a> {
    fn new(results: &'a Results) -> anyhow::Result<Self> {
        let external = results.partition(EXTERNAL)?;
        Ok(Self {
            results,
            paper: Paper::beside(results.record.source)?,
            coverage: analysis::coverage(results),
            scores: analysis::scores(results)?,
            rules: results
                .gold
                .iter()
                .flat_map(|one| rules::score(&one.name, &one.labels()))
                .collect(),
            contrasts: analysis::contrasts(results)?,
            subsets: analysis::subsets(results, external)?,
            alarms: analysis::false_alarms(results, external)?,
            epochs: analysis::epochs(results)?,
        })
    }

    fn files(&self) -> anyhow::Result<Vec<(&'static str, String)>> {
        let (comparison, intervals, curves) =
            (self.comparison()?, self.intervals()?, self.curves()?);
        let (record, specification) = (&self.results.record, &self.results.specification);
        let content = json!({
            "warning": record.source.warning(),
            "beside_paper": !self.paper.is_empty(),
            "record": record,
            "specification": specification,
            "sections": [
                { "tables": [self.scores_table()], "figure": comparison },
                { "tables": [self.contrast_table()?], "figure": intervals },
                { "tables": [self.subset_table(), self.alarm_table(), self.rule_table()] },
                { "tables": [self.head_table()?, self.epoch_table()], "figure": curves },
                { "tables": [self.partition_table(), self.coverage_table()] },
            ],
        });
        let page = Environment::new().render_named_str(
            "page.html",
            include_str!("page.html"),
            Serde(content),
        )?;
        Ok(vec![
            ("runs.csv", files::csv(&self.scores.runs)?),
            ("counts.csv", files::csv(&self.scores.counts)?),
            ("scores.csv", files::csv(&self.scores.means)?),
            ("rules.csv", files::csv(&self.rules)?),
            ("intervals.csv", files::csv(&self.contrasts)?),
            ("subsets.csv", files::csv(&self.subsets)?),
            ("false-alarms.csv", files::csv(&self.alarms)?),
            ("coverage.csv", files::csv(&self.coverage)?),
            ("curves.csv", files::csv(&self.epochs)?),
            ("comparison.svg", comparison),
            ("intervals.svg", intervals),
            ("curves.svg", curves),
            ("report.html", page),
        ])
    }

    /// The name of the principal comparison.
    fn principal(&self) -> String {
        let specification = &self.results.specification;
        format!("{} minus {}", specification.system, specification.baseline)
    }

    /// Its result on the external partition, for each seed.
    fn principal_contrasts(&self, task: Task) -> impl Iterator<Item = &Contrast<'_>> {
        let wanted = (&*self.results.specification.system, task, EXTERNAL);
        self.contrasts.iter().filter(move |row| (row.system, row.task, row.partition) == wanted)
    }
}
