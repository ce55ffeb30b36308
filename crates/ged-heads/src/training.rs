//! The paper's recipe for heads on a frozen encoder.

use ged_metrics::{Beta, OperatingPoint, ThresholdSearch};
use model_runtime::{AdamW, AdamWSettings, Linear, Progress, Runtime, dropout_mask, seeded};
use rand::seq::SliceRandom;
use tch::Reduction::Mean;
use tch::{Kind, Tensor};

use crate::error::check_count;
use crate::{Error, Examples, Head, Shape, Task};

const HIDDEN_UNITS: u16 = 128;

/// How many tuning decisions are scored at once.
const TUNING_BLOCK: usize = 2048;

/// A seed's streams.
const INITIAL_WEIGHTS: u64 = 0;
const ORDER: u64 = 1;
const DROPOUT: u64 = 2;

/// A head to train.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Design {
    hidden: Option<u16>,
    syntax: Option<Vec<bool>>,
}

impl Design {
    /// One affine map.
    pub fn linear() -> Self {
        Self { hidden: None, syntax: None }
    }

    /// 128 ReLU units with dropout, then an affine map.
    pub fn mlp() -> Self {
        Self { hidden: Some(HIDDEN_UNITS), syntax: None }
    }

    /// Says of each syntax column whether the head sees it; otherwise it sees them all.
    /// Unseen columns count as zeros, so the number of parameters stays the same.
    pub fn seeing(self, syntax_columns: impl IntoIterator<Item = bool>) -> Self {
        Self { syntax: Some(syntax_columns.into_iter().collect()), ..self }
    }
}

/// How heads are trained. The default is the paper's recipe with its first seed.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// Decides the initial weights, the order of the decisions and the dropout.
    pub seed: u64,
    /// Passes over the examples. All of them run, and the best is kept.
    pub epochs: usize,
    /// Decisions in each step.
    pub batch: usize,
    /// AdamW's learning rate.
    pub learning_rate: f64,
    /// AdamW's other settings.
    pub optimiser: AdamWSettings,
    /// The share of hidden units that are dropped.
    pub dropout: f64,
    /// The F score that chooses the threshold and the epoch.
    pub beta: Beta,
    /// Hears about each step.
    pub progress: Progress,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            seed: 13,
            epochs: 10,
            batch: 8192,
            learning_rate: 1e-3,
            optimiser: AdamWSettings::default(),
            dropout: 0.2,
            beta: Beta::ONE,
            progress: Progress::default(),
        }
    }
}

/// A head as it was after its best epoch. Of equally good epochs, the first wins.
#[derive(Debug)]
pub struct Trained {
    /// The head.
    pub head: Head,
    /// The epoch, counted from 1.
    pub epoch: usize,
    /// Its threshold, and what that gives on the tuning examples.
    pub tuned: OperatingPoint,
    /// The same after each epoch.
    pub history: Vec<OperatingPoint>,
}

/// Trains a head of each design, and chooses its epoch and threshold on `tuning`.
///
/// The heads share their batches, so several cost less than one after another, and each comes
/// out as it would alone, up to rounding.
pub fn train(
    designs: &[Design],
    examples: &Examples<'_>,
    tuning: &Examples<'_>,
    recipe: &Recipe,
) -> Result<Vec<Trained>, Error> {
    check(examples, tuning, recipe)?;
    if designs.is_empty() {
        return Ok(Vec::new());
    }
    let Examples { features, task, ref labels } = *examples;
    let runtime = features.runtime();
    let learners = designs.iter().map(|design| Learner::new(design, examples, recipe));
    let mut learners = learners.collect::<Result<Vec<_>, _>>()?;

    let (rows, weights) = (features.rows(task), examples.weights());
    let (mut shuffler, mut dropper) = (seeded(recipe.seed, ORDER), seeded(recipe.seed, DROPOUT));
    let mut order: Vec<usize> = (0..labels.len()).collect();
    let (name, steps) = (format!("training on {task}s"), order.len().div_ceil(recipe.batch));
    for epoch in 0..recipe.epochs {
        order.shuffle(&mut shuffler);
        for (step, batch) in (1..).zip(order.chunks(recipe.batch)) {
            let sides = |&decision: &usize| &rows[decision * task.sides()..][..task.sides()];
            let inputs =
                features.inputs(task, &batch.iter().flat_map(sides).copied().collect::<Vec<_>>());
            let targets = column(batch.iter().map(|&decision| labels[decision].into()), runtime);
            let weights = column(batch.iter().map(|&decision| weights[decision]), runtime);
            let units = [HIDDEN_UNITS.into(), batch.len() as i64];
            let dropout = dropout_mask(&units, recipe.dropout, &mut dropper, runtime);
            let loss = |logits: Tensor| {
                logits.binary_cross_entropy_with_logits(&targets, Some(&weights), None, Mean)
            };
            // The heads share no weights, so the sum gives each the gradient of its own loss.
            stacked_logits(&learners, &inputs, &dropout).map(loss).sum::<Tensor>().backward();
            learners.iter_mut().for_each(|learner| learner.step(recipe.learning_rate));
            recipe.progress.report(
                &name,
                epoch * steps + step,
                recipe.epochs.saturating_mul(steps),
            );
        }
        tune(&mut learners, tuning, recipe.beta)?;
    }
    Ok(learners.into_iter().filter_map(Learner::finish).collect())
}

fn check(examples: &Examples<'_>, tuning: &Examples<'_>, recipe: &Recipe) -> Result<(), Error> {
    let (expected, found) = (examples.features.layout(), tuning.features.layout());
    if expected != found {
        return Err(Error::Layout { expected, found });
    }
    Err(Error::Untrainable(if examples.task != tuning.task {
        "the training and tuning examples are for different tasks"
    } else if examples.features.runtime() != tuning.features.runtime() {
        "the training and tuning examples differ in device or precision"
    } else if examples.labels.is_empty() || tuning.labels.is_empty() {
        "there are no examples"
    } else if recipe.epochs == 0 || recipe.batch == 0 {
        "epochs and batches must be at least 1"
    } else {
        return Ok(());
    }))
}

/// Each head's logits in training. One product serves all their first layers, so the inputs are
/// read once on the way forward and once on the way back. It has a column for each decision.
fn stacked_logits(
    learners: &[Learner],
    inputs: &Tensor,
    dropout: &Tensor,
) -> impl Iterator<Item = Tensor> {
    let heads = learners.iter().map(|learner| &learner.head);
    let layers: Vec<_> =
        heads.clone().map(|head| head.hidden.as_ref().unwrap_or(&head.output)).collect();
    let stack = |part: fn(&Linear) -> &Tensor| {
        Tensor::cat(&Vec::from_iter(layers.iter().copied().map(part)), 0).to_kind(inputs.kind())
    };
    let (weight, bias) = (stack(|layer| &layer.weight), stack(|layer| &layer.bias));
    let sizes: Vec<_> = layers.iter().map(|layer| layer.bias.numel() as i64).collect();
    let sums = weight.mm(&inputs.tr()).g_add_(&bias.unsqueeze(1)).split_with_sizes(sizes, 0);
    heads.zip(sums).map(|(head, sums)| match head.hidden {
        Some(_) => {
            let units = (sums.relu() * &*dropout).to_kind(Kind::Float);
            (head.output.weight.mm(&units) + &head.output.bias).squeeze_dim(0)
        }
        None => sums.squeeze_dim(0).to_kind(Kind::Float),
    })
}

/// Chooses each head's threshold after an epoch. They share the inputs here too.
fn tune(learners: &mut [Learner], tuning: &Examples<'_>, beta: Beta) -> Result<(), Error> {
    let (_no_grad, Examples { features, task, labels }) = (tch::no_grad_guard(), tuning);
    let mut searches = vec![ThresholdSearch::new(); learners.len()];
    let rows = features.rows(*task);
    for (rows, labels) in rows.chunks(TUNING_BLOCK * task.sides()).zip(labels.chunks(TUNING_BLOCK))
    {
        let (inputs, mut scores) = (features.inputs(*task, rows), vec![0.0; labels.len()]);
        for (learner, search) in learners.iter().zip(&mut searches) {
            learner.head.logits(&inputs, None).sigmoid().copy_data(&mut scores, labels.len());
            search.add(labels, &scores)?;
        }
    }
    for (learner, search) in learners.iter_mut().zip(searches) {
        learner.end_epoch(search.best(beta)?, beta);
    }
    Ok(())
}

fn column(values: impl Iterator<Item = f32>, runtime: Runtime) -> Tensor {
    Tensor::from_slice(&values.collect::<Vec<_>>()).to_device(runtime.tch_device())
}

struct Learner {
    head: Head,
    optimiser: AdamW,
    /// 1 for each input that the head sees. The other weights start at 0 and stay there, which
    /// trains as zeroed inputs would, and lets every head share one batch.
    seen: Tensor,
    history: Vec<OperatingPoint>,
    best: Option<(usize, Head)>,
}

impl Learner {
    fn new(design: &Design, examples: &Examples<'_>, recipe: &Recipe) -> Result<Self, Error> {
        let (layout, runtime) = (examples.features.layout(), examples.features.runtime());
        let shape = Shape { task: examples.task, layout, hidden: design.hidden, types: 0 };
        let head = Head::random(shape, &mut seeded(recipe.seed, INITIAL_WEIGHTS), runtime);

        let mut seen = vec![true; layout.width(Task::Word)];
        if let Some(syntax) = &design.syntax {
            check_count("syntax columns", layout.syntax, syntax.len())?;
            seen[layout.states..][..layout.syntax].copy_from_slice(syntax);
        }
        let seen = column(seen.repeat(shape.task.sides()).into_iter().map(f32::from), runtime);
        let _ = head.input_weights().detach().g_mul_(&seen);

        let parameters = head.parameters().into_iter().map(|(_, tensor)| tensor);
        let optimiser = AdamW::new(parameters, recipe.optimiser);
        Ok(Self { head, optimiser, seen, history: Vec::new(), best: None })
    }

    fn step(&mut self, learning_rate: f64) {
        let _ = self.head.input_weights().grad().g_mul_(&self.seen);
        self.optimiser.step(learning_rate);
    }

    fn end_epoch(&mut self, point: OperatingPoint, beta: Beta) {
        if self.history.iter().all(|earlier| point.counts.f(beta) > earlier.counts.f(beta)) {
            self.best = Some((self.history.len(), self.head.snapshot()));
        }
        self.history.push(point);
    }

    fn finish(self) -> Option<Trained> {
        let (index, head) = self.best?;
        Some(Trained { head, epoch: index + 1, tuned: self.history[index], history: self.history })
    }
}

#[cfg(test)]
mod tests {
    use bart_features::WordStates;
    use model_runtime::{Precision, uniform};

    use super::*;
    use crate::Features;

    #[test]
    fn matched_heads_start_alike_and_stacking_keeps_each_heads_logits() {
        let runtime = Runtime::new(None, Some(Precision::F32)).unwrap();
        let vectors = uniform(&[3, 4], 1.0, &mut seeded(1, 0), runtime).detach();
        let states = WordStates::from_tensor(&vectors, vec![3], runtime).unwrap();
        let features = Features::new(states, &[1.0, 0.0, 1.0], 1).unwrap();
        let examples = Examples::new(&features, Task::Word, [[true, false, false]]).unwrap();
        let learners = [Design::mlp(), Design::linear(), Design::mlp().seeing([false])]
            .map(|design| Learner::new(&design, &examples, &Recipe::default()).unwrap());

        let [seeing, _, blind] = &learners;
        assert!((seeing.head.input_weights() * &blind.seen).equal(blind.head.input_weights()));
        assert!(seeing.head.output.weight.equal(&blind.head.output.weight));

        let inputs = features.inputs(Task::Word, &features.rows(Task::Word));
        let dropout = dropout_mask(&[HIDDEN_UNITS.into(), 3], 0.2, &mut seeded(1, 1), runtime);
        for (learner, stacked) in learners.iter().zip(stacked_logits(&learners, &inputs, &dropout))
        {
            let alone = learner.head.logits(&inputs, Some(&dropout.tr()));
            assert!(stacked.allclose(&alone, 0.0, 1e-6, false));
        }
    }
}
