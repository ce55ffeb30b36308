//! Everything that was asked for, as the table, the CSV and the JSON all show it.

use anyhow::{Context, ensure};
use ged_metrics::{
    Beta, Bootstrap, Breakdown, Counts, DetectionCounts, FalseAlarms, Interval, Scores,
};
use serde::Serialize;

use super::args::{Args, Mode, Per, Scoring};
use super::tally::Tally;

#[derive(Serialize)]
pub struct Report {
    pub mode: Mode,
    pub beta: Beta,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resampling: Option<Resampling>,
    #[serde(skip)]
    pub systems: Vec<System>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Contrast>,
}

#[derive(Serialize)]
pub struct Resampling {
    #[serde(flatten)]
    pub bootstrap: Bootstrap,
    /// "sentences" or "groups".
    pub unit: &'static str,
    pub units: usize,
}

#[derive(Serialize)]
pub struct System {
    #[serde(rename = "system")]
    pub name: String,
    pub sentences: usize,
    #[serde(flatten)]
    pub total: Figures,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Interval>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub false_alarms: Option<FalseAlarms>,
    #[serde(skip_serializing_if = "Option::is_none")]
    per_view: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    per_type: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    per_group: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    per_sentence: Option<Vec<Row>>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    #[serde(flatten)]
    pub figures: Figures,
}

/// A false flag has no error type, so a type's row of label scores has nothing that needs FP.
#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    pub tp: u64,
    pub fp: Option<u64>,
    #[serde(rename = "fn")]
    pub fn_: u64,
    pub precision: Option<f64>,
    pub recall: f64,
    pub f: Option<f64>,
}

/// One system's F score minus another's.
#[derive(Serialize)]
pub struct Contrast {
    pub system: String,
    pub baseline: String,
    #[serde(flatten)]
    pub difference: ged_metrics::Difference,
    pub holm_p_value: f64,
}

/// Turns counts into scores by the mode's convention for a zero denominator.
#[derive(Clone, Copy)]
struct Measure(Mode, Beta);

impl Measure {
    fn scores(self, counts: Counts) -> Scores {
        match self.0.scoring() {
            Scoring::Edits(_) => counts.errant_scores(self.1),
            Scoring::Labels(_) => counts.scores(self.1),
        }
    }

    fn figures(self, counts: Counts) -> Figures {
        let (Counts { tp, fp, fn_ }, Scores { precision, recall, f }) =
            (counts, self.scores(counts));
        Figures { tp, fp: Some(fp), fn_, precision: Some(precision), recall, f: Some(f) }
    }

    fn rows(self, rows: impl IntoIterator<Item = (impl ToString, Counts)>) -> Vec<Row> {
        let rows = rows.into_iter();
        rows.map(|(name, sum)| Row { name: name.to_string(), figures: self.figures(sum) }).collect()
    }
}

impl Report {
    pub fn new(
        args: &Args,
        mode: Mode,
        tallies: &[Tally<'_>],
        groups: Option<&[String]>,
    ) -> anyhow::Result<Self> {
        let measure = Measure(mode, args.beta);
        let (mut systems, mut units) = (Vec::new(), Vec::new());
        for tally in tallies {
            let by_group = groups.map(|groups| by_group(groups, &tally.sentences)).transpose()?;
            systems.push(System::new(args, measure, tally, by_group.as_ref()));
            units.push(by_group.map_or_else(|| tally.sentences.clone(), |sums| sums.values()));
        }
        let mut report =
            Self { mode, beta: args.beta, resampling: None, systems, differences: Vec::new() };
        if args.wants_intervals() || tallies.len() > 1 {
            let unit = if groups.is_some() { "groups" } else { "sentences" };
            report.resample(args, &units).with_context(|| format!("cannot resample the {unit}"))?;
            let (bootstrap, units) = (args.bootstrap(), units[0].len());
            report.resampling = Some(Resampling { bootstrap, unit, units });
        }
        Ok(report)
    }

    fn resample(&mut self, args: &Args, units: &[Vec<Counts>]) -> Result<(), ged_metrics::Error> {
        let (bootstrap, measure) = (args.bootstrap(), Measure(self.mode, self.beta));
        let f = |sum| measure.scores(sum).f;
        if args.wants_intervals() {
            for (system, units) in self.systems.iter_mut().zip(units) {
                system.interval = Some(bootstrap.interval(units, f)?);
            }
        }
        if units.len() > 1 {
            let contrasts = bootstrap.compare(units, f)?.into_iter().map(|pair| Contrast {
                system: self.systems[pair.system].name.clone(),
                baseline: self.systems[pair.baseline].name.clone(),
                difference: pair.difference,
                holm_p_value: pair.holm_p_value,
            });
            self.differences = contrasts.collect();
        }
        Ok(())
    }

    /// A single system's fields stand at the top; several stand in `systems`.
    pub fn to_json(&self) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct Document<'a> {
            #[serde(flatten)]
            only: Option<&'a System>,
            #[serde(skip_serializing_if = "Option::is_none")]
            systems: Option<&'a [System]>,
            #[serde(flatten)]
            report: &'a Report,
        }
        let (only, systems) = match &self.systems[..] {
            [only] => (Some(only), None),
            several => (None, Some(several)),
        };
        serde_json::to_string(&Document { only, systems, report: self })
    }
}

impl System {
    fn new(
        args: &Args,
        measure: Measure,
        tally: &Tally<'_>,
        by_group: Option<&Breakdown<&str>>,
    ) -> Self {
        let views = |all: DetectionCounts| {
            measure.rows([("word", all.words), ("gap", all.gaps), ("folded", all.folded)])
        };
        let mut per_type = (args.tier())
            .map(|tier| measure.rows(tally.by_type().regroup(|name| tier.of(name)).iter()));
        if matches!(measure.0.scoring(), Scoring::Labels(_)) {
            for Row { figures, .. } in per_type.iter_mut().flatten() {
                *figures = Figures { fp: None, precision: None, f: None, ..*figures };
            }
        }
        let sentences = (1_usize..).zip(tally.sentences.iter().copied());
        Self {
            name: tally.name.clone(),
            sentences: tally.sentences.len(),
            total: measure.figures(tally.sentences.iter().sum()),
            interval: None,
            false_alarms: tally.detection().map(|all| all.false_alarms),
            per_view: tally.detection().map(views),
            per_type,
            per_group: by_group.filter(|_| args.wants(Per::Group)).map(|g| measure.rows(g.iter())),
            per_sentence: args.wants(Per::Sentence).then(|| measure.rows(sentences)),
        }
    }

    /// Each list of rows that there is, after the name of what they are for.
    pub fn breakdowns(&self) -> impl Iterator<Item = (Scope, &[Row])> {
        let lists = [
            (Scope::Sentence, &self.per_sentence),
            (Scope::Group, &self.per_group),
            (Scope::Type, &self.per_type),
            (Scope::View, &self.per_view),
        ];
        lists.into_iter().filter_map(|(scope, rows)| Some((scope, rows.as_deref()?)))
    }
}

/// What a row is about.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Total,
    Sentence,
    Group,
    Type,
    View,
    Difference,
}

fn by_group<'a>(groups: &'a [String], sentences: &[Counts]) -> anyhow::Result<Breakdown<&'a str>> {
    let (found, expected) = (groups.len(), sentences.len());
    ensure!(
        found == expected,
        "--groups: expected a name for each of {expected} sentences, found {found}"
    );
    Ok(groups.iter().map(String::as_str).zip(sentences.iter().copied()).collect())
}
