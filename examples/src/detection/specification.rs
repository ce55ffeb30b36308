//! What a study does, fixed before anything is fitted.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use bart_features::EncoderSource;
use ged_heads::{LexicalFeatures, Recipe};
use ged_metrics::Bootstrap;
use serde::{Deserialize, Serialize};
use text_input::Lines;
use ud_syntax::FeatureSet;

/// Paths are relative to the specification's own folder.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Specification {
    pub seeds: Vec<u64>,
    pub encoder: String,
    /// A parser's folder, in place of the built-in one.
    pub parser: Option<PathBuf>,
    /// CoNLL-U files, in place of any parser.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parses: Vec<PathBuf>,
    pub annotator: u32,
    pub epochs: usize,
    pub batch: usize,
    pub learning_rate: f64,
    pub replicates: usize,
    pub bootstrap_seed: u64,
    /// The principal comparison is `system` minus `baseline`.
    pub baseline: String,
    pub system: String,
    pub corpora: Option<OwnCorpora>,
    pub conditions: Vec<Condition>,
    #[serde(skip)]
    folder: PathBuf,
}

/// Each list is the files of one [`Release`](corpus_audit::Release).
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OwnCorpora {
    pub train: Vec<PathBuf>,
    pub dev: Option<Vec<PathBuf>>,
    pub test: Vec<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub name: String,
    pub head: HeadKind,
    /// The features that it sees. The columns of the study's others are zeros.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub syntax: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HeadKind {
    LexicalLocal,
    LexicalContext,
    Linear,
    Mlp,
}

impl HeadKind {
    pub fn lexical(self) -> Option<LexicalFeatures> {
        match self {
            Self::LexicalLocal => Some(LexicalFeatures::Local),
            Self::LexicalContext => Some(LexicalFeatures::Context),
            Self::Linear | Self::Mlp => None,
        }
    }
}

/// The paper's experiment.
impl Default for Specification {
    fn default() -> Self {
        let condition = |name: &str, head, syntax: &[&str]| Condition {
            name: name.into(),
            head,
            syntax: syntax.iter().map(|&feature| feature.into()).collect(),
        };
        let Recipe { epochs, batch, learning_rate, .. } = Recipe::default();
        let Bootstrap { replicates, seed: bootstrap_seed, .. } = Bootstrap::default();
        Self {
            seeds: vec![13, 37, 71],
            encoder: "facebook/bart-base".into(),
            parser: None,
            parses: Vec::new(),
            annotator: 0,
            epochs,
            batch,
            learning_rate,
            replicates,
            bootstrap_seed,
            baseline: "mlp".into(),
            system: "mlp-both".into(),
            corpora: None,
            conditions: vec![
                condition("lexical-local", HeadKind::LexicalLocal, &[]),
                condition("lexical-context", HeadKind::LexicalContext, &[]),
                condition("linear", HeadKind::Linear, &[]),
                condition("mlp", HeadKind::Mlp, &[]),
                condition("mlp-relation", HeadKind::Mlp, &["relation"]),
                condition("mlp-depth", HeadKind::Mlp, &["clause-depth"]),
                condition("mlp-both", HeadKind::Mlp, &["relation", "clause-depth"]),
            ],
            folder: PathBuf::new(),
        }
    }
}

impl Specification {
    /// Takes from the paper's specification whatever the file leaves out.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let (mut lines, mut text) = (Lines::from_path(path)?, String::new());
        while let Some(line) = lines.next_line()? {
            text.extend([line.text(), "\n"]);
        }
        let parse = || {
            let specification: Self = toml::from_str(&text)?;
            specification.check().map(|()| specification)
        };
        let specification = parse().with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self { folder: path.parent().map(Into::into).unwrap_or_default(), ..specification })
    }

    fn check(&self) -> anyhow::Result<()> {
        let seeds: HashSet<_> = self.seeds.iter().collect();
        ensure!(
            !seeds.is_empty() && seeds.len() == self.seeds.len(),
            "expected one or more different seeds, found {:?}",
            self.seeds
        );
        ensure!(self.epochs > 0 && self.batch > 0, "epochs and batch must be at least 1");
        let (rate, most) = (self.learning_rate, Bootstrap::MAX_REPLICATES);
        ensure!(rate > 0.0 && rate <= 1.0, "learning-rate must be above 0 and at most 1: {rate}");
        ensure!((1..=most).contains(&self.replicates), "replicates must be from 1 to {most}");
        ensure!(self.parser.is_none() || self.parses.is_empty(), "give parser or parses, not both");

        let mut names = HashSet::new();
        for Condition { name, head, syntax } in &self.conditions {
            // Names become file names, also where case does not count, and cells of CSV files.
            let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
            ensure!(
                name.starts_with(char::is_alphanumeric) && name.chars().all(plain),
                "expected a condition's name of small letters, digits, - and _, found {name:?}"
            );
            ensure!(names.insert(name), "two conditions are called {name}");
            ensure!(head.lexical().is_none() || syntax.is_empty(), "{name} cannot see syntax");
        }
        self.condition(&self.baseline).context("set `baseline` to one of the conditions")?;
        self.condition(&self.system).context("set `system` to one of the conditions")?;
        ensure!(self.baseline != self.system, "`baseline` and `system` must differ");
        self.syntax().map(drop)
    }

    pub fn condition(&self, name: &str) -> anyhow::Result<&Condition> {
        match self.conditions.iter().find(|condition| condition.name == name) {
            Some(condition) => Ok(condition),
            None => bail!("no condition is called {name:?}"),
        }
    }

    /// Every feature that any condition sees, so that all have the same number of parameters.
    pub fn syntax(&self) -> anyhow::Result<FeatureSet> {
        let mut seen = HashSet::new();
        let names = self.conditions.iter().flat_map(|condition| &condition.syntax);
        let names: Vec<_> = names.filter(|name| seen.insert(*name)).collect();
        Ok(FeatureSet::builtin().select(&names)?)
    }

    pub fn encoder(&self) -> EncoderSource {
        match EncoderSource::named(&self.encoder) {
            EncoderSource::Folder(folder) => EncoderSource::Folder(self.resolve(&folder)),
            pinned => pinned,
        }
    }

    pub fn resolve(&self, path: &Path) -> PathBuf {
        self.folder.join(path)
    }

    pub fn bootstrap(&self) -> Bootstrap {
        Bootstrap { replicates: self.replicates, seed: self.bootstrap_seed, ..Bootstrap::default() }
    }
}
