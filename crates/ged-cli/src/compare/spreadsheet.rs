//! The report as one CSV table, whose `scope` column says what each row is about.

use safe_text::spreadsheet_cell as cell;
use serde::Serialize;

use super::report::{Figures, Report, Scope};

#[derive(Default, Serialize)]
struct Record {
    system: String,
    scope: Scope,
    name: String,
    tp: Option<u64>,
    fp: Option<u64>,
    #[serde(rename = "fn")]
    fn_: Option<u64>,
    precision: Option<f64>,
    recall: Option<f64>,
    f: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    p_value: Option<f64>,
    holm_p_value: Option<f64>,
}

impl Record {
    fn new(system: &str, scope: Scope, name: &str) -> Self {
        Self { system: cell(system), scope, name: cell(name), ..Self::default() }
    }

    fn with(self, Figures { tp, fp, fn_, precision, recall, f }: Figures) -> Self {
        Self { tp: Some(tp), fp, fn_: Some(fn_), precision, recall: Some(recall), f, ..self }
    }
}

pub fn render(report: &Report) -> anyhow::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for system in &report.systems {
        csv.serialize(Record {
            low: system.interval.map(|interval| interval.low),
            high: system.interval.map(|interval| interval.high),
            ..Record::new(&system.name, Scope::Total, "").with(system.total)
        })?;
        for (scope, rows) in system.breakdowns() {
            for row in rows {
                csv.serialize(Record::new(&system.name, scope, &row.name).with(row.figures))?;
            }
        }
    }
    for contrast in &report.differences {
        csv.serialize(Record {
            f: Some(contrast.difference.estimate),
            low: Some(contrast.difference.low),
            high: Some(contrast.difference.high),
            p_value: Some(contrast.difference.p_value),
            holm_p_value: Some(contrast.holm_p_value),
            ..Record::new(&contrast.system, Scope::Difference, &contrast.baseline)
        })?;
    }
    Ok(csv.into_inner()?)
}
