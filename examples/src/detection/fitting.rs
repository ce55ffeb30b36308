//! The trained conditions: a word head and a gap head for each condition and seed.

use std::collections::{BTreeMap, HashSet};
use std::iter::repeat_n;
use std::path::Path;
use std::time::Instant;

use anyhow::ensure;
use ged_detector::{DetectorModel, ParseSource, ThresholdTable};
use ged_heads::{
    Design, Examples, Head, LexicalExamples, LexicalFeatures, LexicalHead, LexicalRecipe,
    LexicalShape, Recipe, Task, Trained,
};
use ged_metrics::{Beta, ThresholdSearch};
use ud_syntax::FeatureSet;

use super::audit::Part;
use super::extraction::Extracted;
use super::ledger::{Ledger, Run};
use super::record::Record;
use super::specification::{Condition, HeadKind, Specification};
use crate::progress::{bar, note, timed};

type Encoded<'a> = (Extracted, Part<'a>);

/// Finds, before any long work, what would spoil the fitting or the analyses.
pub fn check(parts: &[Part<'_>]) -> anyhow::Result<()> {
    for part in parts {
        let name = part.name;
        if part.is_scored() {
            let groups = (0..).zip(&part.entries).map(|(index, entry)| entry.group().ok_or(index));
            let groups = groups.collect::<HashSet<_>>().len();
            ensure!(groups > 1, "intervals need two or more groups, and {name} has {groups}");
            continue;
        }
        for task in Task::BOTH {
            ensure!(gold(part, task).contains(&true), "{name} has no {task} that is marked wrong");
        }
    }
    Ok(())
}

pub struct Fitting<'a> {
    specification: &'a Specification,
    record: &'a Record,
    syntax: FeatureSet,
    parses: &'a ParseSource,
    train: &'a Encoded<'a>,
    tuning: &'a Encoded<'a>,
    scored: &'a [Encoded<'a>],
}

/// A head with what was selected for it.
struct Fitted<H> {
    head: H,
    run: Run,
}

impl<'a> Fitting<'a> {
    pub fn new(
        specification: &'a Specification,
        record: &'a Record,
        parses: &'a ParseSource,
        parts: &'a [Encoded<'a>],
    ) -> anyhow::Result<Self> {
        let [train, tuning, scored @ ..] = parts else { anyhow::bail!("a partition is missing") };
        Ok(Self {
            specification,
            record,
            syntax: specification.syntax()?,
            parses,
            train,
            tuning,
            scored,
        })
    }

    /// Fits whatever the ledger lacks. A seed alone decides its heads, so it matters not when.
    pub fn run(&self, out: &Path) -> anyhow::Result<()> {
        let mut ledger = Ledger::open(out)?;
        if !ledger.runs.is_empty() {
            note(format_args!("resuming: the ledger has {} runs", ledger.runs.len()));
        }
        let Specification { conditions, seeds, .. } = self.specification;
        for condition in conditions {
            let Some(features) = condition.head.lexical() else { continue };
            for &seed in seeds {
                if ledger.check(&condition.name, seed).is_err() {
                    let fit = || self.lexical(condition, features, seed, &mut ledger);
                    timed(format_args!("{}, seed {seed}", condition.name), fit)?;
                }
            }
        }
        let probes: Vec<_> = conditions.iter().filter(|one| one.head.lexical().is_none()).collect();
        for &seed in seeds {
            if probes.iter().any(|condition| ledger.check(&condition.name, seed).is_err()) {
                let fit = || self.probes(&probes, seed, &mut ledger);
                timed(format_args!("{} heads on the encoder, seed {seed}", 2 * probes.len()), fit)?;
            }
        }
        Ok(())
    }

    /// A lexical control: its threshold is selected after a fixed number of epochs.
    fn lexical(
        &self,
        condition: &Condition,
        features: LexicalFeatures,
        seed: u64,
        ledger: &mut Ledger,
    ) -> anyhow::Result<()> {
        let recipe =
            LexicalRecipe { seed, epochs: self.specification.epochs, ..Default::default() };
        let (train, tuning) = (&self.train.1, &self.tuning.1);
        let scores = |head: &LexicalHead, part: &Part<'_>| -> Vec<f32> {
            part.words.iter().flat_map(|words| head.scores(words)).collect()
        };
        let fit = |task: Task| {
            let (start, words) = (Instant::now(), train.words.iter().map(Vec::as_slice));
            let sentences = words.zip(train.labels.iter().map(|labels| task.of(labels)));
            let examples = LexicalExamples::new(LexicalShape { task, features }, sentences)?;
            let head = LexicalHead::train(&examples, &recipe)?;
            let tuned = search(tuning, task, &scores(&head, tuning))?.best(Beta::ONE)?;
            let run = Run {
                condition: condition.name.clone(),
                task,
                seed,
                parameters: head.parameter_count(),
                epoch: None,
                threshold: tuned.threshold,
                tuning: vec![tuned],
                seconds: start.elapsed().as_secs_f64(),
                predictions: BTreeMap::new(),
            };
            anyhow::Ok(Fitted { head, run })
        };
        let (word, gap) = rayon::join(|| fit(Task::Word), || fit(Task::Gap));
        self.keep(
            [word?, gap?],
            |head, (_, part)| Ok(scores(head, part)),
            |heads, thresholds| {
                DetectorModel::from_lexical(heads, thresholds, self.record.provenance())
            },
            ledger,
        )
    }

    /// The heads on the encoder. Within a seed they have the same initial weights and batches.
    fn probes(
        &self,
        conditions: &[&Condition],
        seed: u64,
        ledger: &mut Ledger,
    ) -> anyhow::Result<()> {
        let &Specification { epochs, batch, learning_rate, .. } = self.specification;
        let recipe =
            Recipe { seed, epochs, batch, learning_rate, progress: bar(), ..Recipe::default() };
        let designs: Vec<_> = conditions.iter().map(|condition| self.design(condition)).collect();
        let fit = |task: Task| {
            let [examples, tuning] = [self.train, self.tuning].map(|(extracted, part)| {
                Examples::new(&extracted.features, task, part.labels.iter().map(|one| task.of(one)))
            });
            let start = Instant::now();
            let trained = ged_heads::train(&designs, &examples?, &tuning?, &recipe)?;
            let seconds = start.elapsed().as_secs_f64();
            let fitted = trained.into_iter().zip(conditions).map(move |(trained, condition)| {
                let Trained { head, epoch, tuned, history } = trained;
                let run = Run {
                    condition: condition.name.clone(),
                    task,
                    seed,
                    parameters: head.parameter_count(),
                    epoch: Some(epoch),
                    threshold: tuned.threshold,
                    tuning: history,
                    seconds,
                    predictions: BTreeMap::new(),
                };
                Fitted { head, run }
            });
            anyhow::Ok(fitted)
        };

        let none = FeatureSet::default();
        for ((word, gap), condition) in fit(Task::Word)?.zip(fit(Task::Gap)?).zip(conditions) {
            let syntax =
                (if condition.syntax.is_empty() { &none } else { &self.syntax }, self.parses);
            let (encoder, provenance) = (&self.record.extraction.encoder, self.record.provenance());
            self.keep(
                [word, gap],
                |head: &Head, (extracted, _)| Ok(head.scores(&extracted.features)?),
                |heads, thresholds| {
                    DetectorModel::from_heads(encoder, syntax, heads, thresholds, provenance)
                },
                ledger,
            )?;
        }
        Ok(())
    }

    /// Disabled columns are zeroed, not removed, so that the parameter counts match.
    fn design(&self, condition: &Condition) -> Design {
        let design =
            if condition.head == HeadKind::Linear { Design::linear() } else { Design::mlp() };
        let features = self.syntax.layout().into_iter();
        design.seeing(
            features.flat_map(|one| repeat_n(condition.syntax.contains(&one.name), one.width)),
        )
    }

    /// Stores a word head and a gap head as a model, with their predictions, and only then enters them.
    fn keep<H>(
        &self,
        mut pair: [Fitted<H>; 2],
        scores: impl Fn(&H, &Encoded<'_>) -> anyhow::Result<Vec<f32>>,
        model: impl FnOnce([&H; 2], ThresholdTable) -> Result<DetectorModel, ged_detector::Error>,
        ledger: &mut Ledger,
    ) -> anyhow::Result<()> {
        let [words, gaps] = pair.each_mut().map(|Fitted { head, run }| {
            for scored @ (_, part) in self.scored {
                ledger.store(run, part.name, &gold(part, run.task), &scores(head, scored)?)?;
            }
            search(&self.tuning.1, run.task, &scores(head, self.tuning)?)
        });
        let [word, gap] = pair;
        let model = model([&word.head, &gap.head], ThresholdTable::choose(&words?, Some(&gaps?))?)?;
        model.save(ledger.model_folder(&word.run.condition, word.run.seed))?;
        ledger.enter(vec![word.run, gap.run])
    }
}

fn gold(part: &Part<'_>, task: Task) -> Vec<bool> {
    part.labels.iter().flat_map(|labels| task.of(labels)).copied().collect()
}

fn search(tuning: &Part<'_>, task: Task, scores: &[f32]) -> anyhow::Result<ThresholdSearch> {
    let mut search = ThresholdSearch::new();
    search.add(&gold(tuning, task), scores)?;
    Ok(search)
}
