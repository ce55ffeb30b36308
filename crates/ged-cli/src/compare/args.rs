//! The command's options, in its own spelling and in `errant_compare`'s.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::ValueEnum;
use ged_metrics::{Beta, Bootstrap, Corrections, EditMode, EditOptions, EditSize, Tier, View};
use serde::Serialize;

use super::input::{Kind, Sentences};

const EDITS: &str = "Edit modes (cs, cse, ds, dt)";
const RESAMPLING: &str = "Intervals";

/// Score systems against a reference, and against each other
///
/// Each file is M2, token TSV or the JSON lines of `ged check`; `-` is standard input.
/// The flags of errant_compare work as they are, and print the same table:
/// ged compare -hyp system.m2 -ref gold.m2 -ds -cat 2
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").args(["mode", "cs", "cse", "ds", "dt"]))]
// As in errant_compare, the last of a repeated flag wins.
#[command(args_override_self = true)]
pub struct Args {
    /// A system's output. Several are also compared with each other
    #[arg(long, required = true, num_args = 1.., value_name = "FILE")]
    pub(super) hyp: Vec<PathBuf>,
    /// The gold annotation of the same sentences
    #[arg(long = "ref", value_name = "FILE")]
    pub(super) reference: PathBuf,
    /// What is scored [default: cs if all files are M2, dt if all are TSV, otherwise folded]
    #[arg(long)]
    mode: Option<Mode>,
    #[arg(long, hide = true)]
    cs: bool,
    #[arg(long, hide = true)]
    cse: bool,
    #[arg(long, hide = true)]
    ds: bool,
    #[arg(long, hide = true)]
    dt: bool,
    /// The F score's weight on recall
    #[arg(short, long, default_value = "0.5", value_parser = parse_beta)]
    pub(super) beta: Beta,
    /// Also give a row for each of these
    #[arg(long, value_delimiter = ',')]
    per: Vec<Per>,
    /// Give rows for error types cut to a level: 1 (R), 2 (VERB:SVA) or 3 (R:VERB:SVA)
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(1..=3))]
    cat: Option<u8>,
    /// How the results are printed
    #[arg(long, default_value = "table")]
    pub(super) format: Format,
    /// The reference's annotator, in the modes word, gap and folded [default: 0]
    #[arg(long, value_name = "N")]
    pub(super) annotator: Option<u32>,

    /// Score only edits of at most one token on each side
    #[arg(long, conflicts_with = "multi", help_heading = EDITS)]
    single: bool,
    /// Score only edits of two or more tokens on either side
    #[arg(long, help_heading = EDITS)]
    multi: bool,
    /// Leave out these error types
    #[arg(long, num_args = 1.., value_name = "TYPE", help_heading = EDITS)]
    #[arg(action = clap::ArgAction::Set)]
    pub(super) filt: Vec<String>,
    /// Read `-NONE-` as a deletion and `a||b` as either correction, which ERRANT does not
    #[arg(long, help_heading = EDITS)]
    pub(super) equivalent_corrections: bool,
    /// Score sentences even where their tokens differ from the reference's, as ERRANT does
    #[arg(long, help_heading = EDITS)]
    pub(super) ignore_sources: bool,
    /// Show each sentence's edits and the annotators that were chosen
    #[arg(short, long, help_heading = EDITS)]
    pub(super) verbose: bool,

    /// Give each system's F score an interval
    #[arg(long, help_heading = RESAMPLING)]
    interval: bool,
    /// Resample groups, not sentences. The file names each sentence's writer or text, one a line
    #[arg(long, value_name = "FILE", help_heading = RESAMPLING)]
    pub(super) groups: Option<PathBuf>,
    /// How many resamples to draw
    #[arg(long, value_name = "N", help_heading = RESAMPLING)]
    #[arg(default_value_t = Bootstrap::default().replicates)]
    replicates: usize,
    /// The share of resamples that an interval holds
    #[arg(long, value_name = "SHARE", help_heading = RESAMPLING)]
    #[arg(default_value_t = Bootstrap::default().confidence)]
    confidence: f64,
    /// The seed of the resamples
    #[arg(long, default_value_t = Bootstrap::default().seed, help_heading = RESAMPLING)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Edits with the same span and correction
    Cs,
    /// Edits with the same span, correction and error type
    Cse,
    /// Edits with the same span
    Ds,
    /// The tokens of edits, as ERRANT and MultiGED count them
    Dt,
    /// Wrong words
    Word,
    /// Gaps where a word is missing
    Gap,
    /// Words that are wrong or follow a missing one, as in published detection scores
    Folded,
}

/// The scorer behind a [`Mode`].
pub enum Scoring {
    Edits(EditMode),
    Labels(View),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Per {
    Type,
    Sentence,
    Group,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

impl Mode {
    pub fn scoring(self) -> Scoring {
        match self {
            Self::Cs => Scoring::Edits(EditMode::SpanCorrection),
            Self::Cse => Scoring::Edits(EditMode::TypedCorrection),
            Self::Ds => Scoring::Edits(EditMode::SpanDetection),
            Self::Dt => Scoring::Edits(EditMode::TokenDetection),
            Self::Word => Scoring::Labels(View::Word),
            Self::Gap => Scoring::Labels(View::Gap),
            Self::Folded => Scoring::Labels(View::Folded),
        }
    }
}

impl Args {
    /// The mode asked for, or the usual one for these files, if the files and options allow it.
    pub(super) fn mode(
        &self,
        reference: &Sentences,
        systems: &[Sentences],
    ) -> anyhow::Result<Mode> {
        let files = || systems.iter().chain([reference]);
        let all = |kind| files().all(|file| file.kind == kind);
        let choices = [
            (self.cse, Mode::Cse),
            (self.ds, Mode::Ds),
            (self.dt || !self.cs && all(Kind::Tsv), Mode::Dt),
            (self.cs || all(Kind::M2), Mode::Cs),
        ];
        let implied = choices.into_iter().find_map(|(chosen, mode)| chosen.then_some(mode));
        let mode = self.mode.or(implied).unwrap_or(Mode::Folded);

        for file in files() {
            let (lack, remedy) = match (file.kind, mode) {
                (Kind::M2, _) | (_, Mode::Dt | Mode::Folded) => continue,
                (Kind::Tsv, _) => ("token TSV has only a label for each token", "dt or folded"),
                (Kind::Flags, Mode::Cs | Mode::Cse) => {
                    ("flags have no corrections", "ds, dt, word, gap or folded")
                }
                (Kind::Flags, _) => continue,
            };
            bail!("{}: {lack}; use --mode {remedy}", file.name);
        }
        self.check_options(mode)?;
        Ok(mode)
    }

    /// Refuses an option that would otherwise do nothing.
    fn check_options(&self, mode: Mode) -> anyhow::Result<()> {
        if matches!(mode.scoring(), Scoring::Edits(_)) {
            ensure!(
                self.annotator.is_none(),
                "--annotator needs --mode word, gap or folded: edit scores choose their own"
            );
        } else {
            let for_edits = [
                (self.single, "single"),
                (self.multi, "multi"),
                (!self.filt.is_empty(), "filt"),
                (self.equivalent_corrections, "equivalent-corrections"),
                (self.ignore_sources, "ignore-sources"),
                (self.verbose, "verbose"),
            ];
            if let Some((_, name)) = for_edits.into_iter().find(|&(given, _)| given) {
                bail!("--{name} needs --mode cs, cse, ds or dt");
            }
        }
        ensure!(
            !self.verbose || self.format == Format::Table && self.hyp.len() == 1,
            "--verbose needs one system and --format table; try --per sentence"
        );
        ensure!(!self.wants(Per::Group) || self.groups.is_some(), "--per group needs --groups");
        Ok(())
    }

    pub(super) fn edit_options(&self, mode: EditMode) -> EditOptions {
        let size = match (self.single, self.multi) {
            (true, _) => EditSize::Single,
            (_, true) => EditSize::Multi,
            _ => EditSize::Any,
        };
        let corrections = if self.equivalent_corrections {
            Corrections::Equivalent
        } else {
            Corrections::Literal
        };
        EditOptions { mode, beta: self.beta, size, ignored_types: self.filt.clone(), corrections }
    }

    pub(super) fn bootstrap(&self) -> Bootstrap {
        let Self { replicates, seed, confidence, .. } = *self;
        Bootstrap { replicates, seed, confidence, threads: None }
    }

    pub(super) fn wants(&self, rows: Per) -> bool {
        self.per.contains(&rows)
    }

    /// With one system and no rows for them, groups can only be meant for an interval.
    pub(super) fn wants_intervals(&self) -> bool {
        self.interval || self.groups.is_some() && self.hyp.len() == 1 && !self.wants(Per::Group)
    }

    pub(super) fn tier(&self) -> Option<Tier> {
        match self.cat {
            Some(1) => Some(Tier::Operation),
            Some(2) => Some(Tier::Main),
            level => (level.is_some() || self.wants(Per::Type)).then_some(Tier::Full),
        }
    }
}

fn parse_beta(text: &str) -> anyhow::Result<Beta> {
    Ok(Beta::new(text.parse()?)?)
}

/// The long flags of `errant_compare`, which have one dash.
pub const ERRANT_FLAGS: &[&str] =
    &["-hyp", "-ref", "-cs", "-cse", "-ds", "-dt", "-single", "-multi", "-filt", "-cat"];
