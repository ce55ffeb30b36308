//! Gold trees with their encoder states, and the loss on them.

use bart_features::{Encoder, StateWriter, WordStates, chunks};
use model_runtime::{Progress, Runtime};
use tch::{Reduction, Tensor};
use ud_syntax::{Accuracy, Tree};

use crate::batch::{Batch, Segment, segments};
use crate::labels::{IGNORED, Labels};
use crate::layers::Dropout;
use crate::network::Network;
use crate::spelling::{CLUES, clues};
use crate::text_parser::pieces;
use crate::{Error, StateParser};

const LABEL_SMOOTHING: f64 = 0.03;

/// The weight of the draft arcs and of each kind of tag, beside the arcs and the relations.
const SIDE_WEIGHT: f64 = 0.5;

/// Sentences that are encoded once, into temporary files.
pub struct Treebank<'a> {
    trees: &'a [Tree],
    forms: Vec<Vec<&'a str>>,
    states: Vec<WordStates>,
}

/// A treebank with what each word should be given.
pub struct Examples<'a> {
    states: Vec<&'a WordStates>,
    clues: Vec<[i64; CLUES]>,
    targets: Vec<Targets>,
    tag_counts: [i64; 4],
    pub segments: Vec<Segment>,
}

struct Targets {
    /// Numbered through all the sentences. The root is its own head.
    head: usize,
    relation: i64,
    tags: [i64; 4],
}

impl<'a> Treebank<'a> {
    pub fn encode(
        trees: &'a [Tree],
        encoder: &Encoder,
        layers: &[usize],
        progress: &Progress,
    ) -> Result<Self, Error> {
        let forms: Vec<_> = trees.iter().map(|tree| tree.sentence().forms()).collect();
        let writers =
            layers.iter().map(|_| StateWriter::temporary(encoder.width(), encoder.runtime()));
        let (mut writers, mut done) = (writers.collect::<Result<Vec<_>, _>>()?, 0);
        for chunk in chunks(&pieces(encoder, &forms)?) {
            for (writer, states) in writers.iter_mut().zip(encoder.encode_layers(chunk, layers)?) {
                writer.append(&states)?;
            }
            done += chunk.len();
            progress.report("encoding", done, trees.len());
        }
        let states = writers.into_iter().map(StateWriter::finish).collect::<Result<_, _>>()?;
        Ok(Self { trees, forms, states })
    }

    pub fn accuracy(&self, parser: &StateParser) -> Result<Accuracy, Error> {
        let mut accuracy = Accuracy::default();
        for (parse, gold) in parser.parse(&self.forms, &self.states)?.iter().zip(self.trees) {
            accuracy.add(parse.as_ref().map_or(&[], Tree::words), gold.words())?;
        }
        Ok(accuracy)
    }

    pub fn examples(&self, labels: &Labels) -> Examples<'_> {
        let mut targets = Vec::new();
        for tree in self.trees {
            let start = targets.len();
            targets.extend(tree.words().iter().enumerate().map(|(index, word)| Targets {
                head: start + tree.head(index).unwrap_or(index),
                relation: labels.relation_target(word),
                tags: labels.tag_targets(word),
            }));
        }
        Examples {
            states: self.states.iter().collect(),
            clues: self.forms.iter().flatten().map(|form| clues(form)).collect(),
            targets,
            tag_counts: labels.tag_counts(),
            segments: segments(&self.forms.iter().map(Vec::len).collect::<Vec<_>>()),
        }
    }
}

impl Examples<'_> {
    pub fn word_count(&self) -> usize {
        self.targets.len()
    }

    /// The loss, summed over the batch's words.
    pub fn loss(
        &self,
        network: &Network,
        batch: &Batch,
        dropout: &mut Dropout,
        runtime: Runtime,
    ) -> Tensor {
        let grid = |target: &dyn Fn(&Targets, &Segment) -> Option<i64>| {
            let cells = batch
                .cells()
                .map(|cell| cell.and_then(|(word, segment)| target(&self.targets[word], segment)));
            batch.grid(cells.map(|target| target.unwrap_or(IGNORED)), runtime)
        };
        let heads = grid(&|word, segment| {
            segment.contains(&word.head).then(|| (word.head - segment.start) as i64)
        });
        let relations =
            grid(&|word, segment| segment.contains(&word.head).then_some(word.relation));

        let scores = network.forward(&batch.inputs(&self.states, &self.clues, runtime), dropout);
        let mut side_loss = cross_entropy(&scores.draft_arcs, &heads, 0.0);
        for (kind, tags) in scores.tags.split_with_sizes(self.tag_counts, 2).iter().enumerate() {
            side_loss +=
                cross_entropy(tags, &grid(&|word, _| Some(word.tags[kind])), LABEL_SMOOTHING);
        }
        cross_entropy(&scores.arcs, &heads, 0.0)
            + cross_entropy(
                &network.relations(&scores, &heads.clamp_min(0)),
                &relations,
                LABEL_SMOOTHING,
            )
            + side_loss * SIDE_WEIGHT
    }
}

fn cross_entropy(scores: &Tensor, targets: &Tensor, smoothing: f64) -> Tensor {
    scores.flatten(0, 1).cross_entropy_loss(
        &targets.view(-1),
        None::<Tensor>,
        Reduction::Sum,
        IGNORED,
        smoothing,
    )
}
