//! The paper's MLP heads on a frozen encoder.

use bart_features::{Encoder, EncoderOptions};
use ged_heads::{Design, Head, PAPER_SYNTAX_COLUMNS, Recipe};
use model_runtime::serialize_weights;
use ud_syntax::Coverage;

use super::{Fitted, Job, check_coverage};
use crate::Error;
use crate::manifest::Types;
use crate::syntax::Syntax;

/// A small corpus gets smaller batches than the paper's, so that an epoch has this many steps.
const MIN_STEPS_PER_EPOCH: usize = 64;

pub fn fit(Job { train, dev, tasks, options }: &Job<'_>) -> Result<Fitted, Error> {
    let (source, progress) = (options.encoder.clone().unwrap_or_default(), &options.progress);
    let loading = EncoderOptions {
        runtime: options.runtime,
        depth: options.depth,
        adapters: None,
        progress: progress.clone(),
    };
    let encoder = Encoder::load(&source, &loading)?;
    let syntax =
        Syntax::load(&options.features, &options.parses, &encoder, Some(&source), &loading)?;
    let (width, mut coverage) =
        (syntax.as_ref().map_or(PAPER_SYNTAX_COLUMNS, Syntax::width), Coverage::default());
    let features = train.encode(&encoder, syntax.as_ref(), width, &mut coverage, progress)?;
    check_coverage(coverage)?;
    let dev_features = dev.encode(&encoder, syntax.as_ref(), width, &mut coverage, progress)?;

    let (paper, words) = (Recipe::default(), features.lengths().iter().sum::<usize>());
    let recipe = Recipe {
        seed: options.seed,
        epochs: options.epochs.unwrap_or(paper.epochs),
        batch: paper.batch.min(words.div_ceil(MIN_STEPS_PER_EPOCH)),
        progress: progress.clone(),
        ..paper
    };
    let fit = |&task| {
        let (examples, tuning) =
            (train.examples(&features, task)?, dev.examples(&dev_features, task)?);
        Ok(ged_heads::train(&[Design::mlp()], &examples, &tuning, &recipe)?.remove(0).head)
    };
    let heads: Vec<Head> = tasks.iter().map(fit).collect::<Result<_, Error>>()?;
    let weights = serialize_weights(heads.iter().flat_map(Head::parameters))?;
    Ok(Fitted {
        encoder: encoder.identity().clone(),
        heads,
        types: Types::default(),
        weights,
        dev_features,
        coverage,
    })
}
