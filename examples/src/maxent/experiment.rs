//! One corpus, or pair of corpora, under each set of features.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use corpus_audit::Fold;
use error_types::{Analysis, Evaluation, Features, TrainingOptions, TypeModel};
use learner_text::{Corpus, Entry};
use ud_syntax::{Parser, Word};

use crate::files;

/// What is compared, and its score.
pub type Scores = Vec<(Features, Evaluation)>;

pub struct Experiment {
    /// For its files.
    pub name: &'static str,
    pub title: &'static str,
    pub design: Design,
}

pub enum Design {
    Folds { corpus: Corpus, count: usize },
    Transfer { train: Corpus, test: Corpus },
}

impl Design {
    /// Training loses the writers and sentences of `test`.
    pub fn transfer(mut train: Corpus, test: Corpus) -> Self {
        corpus_audit::remove_overlap(&mut train, &test);
        Self::Transfer { train, test }
    }

    /// All sentences, and the rounds of training and scoring on them.
    fn rounds(&self, seed: u64) -> anyhow::Result<(Vec<&Entry>, Vec<Fold>)> {
        Ok(match self {
            Self::Folds { corpus, count } => {
                (corpus.entries().iter().collect(), corpus_audit::folds(corpus, *count, seed)?)
            }
            Self::Transfer { train, test } => {
                let entries = Vec::from_iter(train.entries().iter().chain(test.entries()));
                let (train, test) = (0..train.len(), train.len()..entries.len());
                (entries, vec![Fold { train: train.collect(), test: test.collect() }])
            }
        })
    }
}

impl Experiment {
    /// Each score is kept in `folder`, and read back if nothing that it depends on has changed.
    pub fn run(&self, parser: Option<&dyn Parser>, folder: &Path) -> anyhow::Result<Scores> {
        let mut options = TrainingOptions::default();
        let (entries, folds) = self.design.rounds(options.seed)?;
        let analysis = Analysis::new(entries.into_iter().filter_map(Entry::sentence), parser)?;
        let inputs = fingerprint(&analysis, &folds);
        let score = |features| {
            let path = folder.join(format!("{}-{features}-{inputs:016x}.json", self.name));
            if !path.exists() {
                options.features = features;
                let evaluation = TypeModel::cross_validate(analysis.edits(), &folds, &options)?;
                files::write(&path, serde_json::to_vec(&evaluation)?)?;
            }
            Ok((features, files::read_json(&path)?))
        };
        Features::ALL.into_iter().map(score).collect()
    }
}

/// A hash of the edits, their parses, the folds, and when this program was built.
fn fingerprint(analysis: &Analysis<'_>, folds: &[Fold]) -> u64 {
    let mut hasher = DefaultHasher::new();
    std::env::current_exe()
        .and_then(|program| program.metadata()?.modified())
        .ok()
        .hash(&mut hasher);
    folds.iter().for_each(|fold| (&fold.train, &fold.test).hash(&mut hasher));
    for edit in analysis.edits() {
        (edit.sentence, edit.edit.error_type()).hash(&mut hasher);
        for side in [edit.context.source, edit.context.corrected] {
            side.range().hash(&mut hasher);
            for Word { form, lemma, upos, xpos, features, head, relation, .. } in side.sentence() {
                (form, lemma, upos, xpos, features, head, relation).hash(&mut hasher);
            }
        }
    }
    hasher.finish()
}
