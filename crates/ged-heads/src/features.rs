use bart_features::WordStates;
use model_runtime::Runtime;
use serde::{Deserialize, Serialize};
use tch::Tensor;

use crate::error::check_count;
use crate::{Error, Task};

/// The paper's 46 relations and 6 clause depths. They are zeros when no syntax is given.
pub const PAPER_SYNTAX_COLUMNS: usize = 52;

/// The columns of one word's input, which a boundary flag follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// The width of the encoder's vectors.
    pub states: usize,
    /// How many syntax columns follow.
    pub syntax: usize,
}

impl Layout {
    /// The width of one decision's input: 821 for words and 1,642 for gaps in the paper.
    pub fn width(self, task: Task) -> usize {
        self.states.saturating_add(self.syntax).saturating_add(1).saturating_mul(task.sides())
    }
}

/// What heads see of some sentences. Each word is stored once, and a gap is two word rows.
#[derive(Debug)]
pub struct Features {
    states: WordStates,
    /// Each word's syntax columns and boundary flag, and then the row of a sentence's edge.
    extras: Tensor,
    layout: Layout,
}

impl Features {
    /// Joins the word vectors with `columns` syntax values for each word, in reading order.
    pub fn new(states: WordStates, syntax: &[f32], columns: usize) -> Result<Self, Error> {
        let words = states.word_count();
        check_count("syntax values", words.saturating_mul(columns), syntax.len())?;
        let features = Self::with_zero_columns(states, columns);
        let syntax = Tensor::from_slice(syntax).view([words as i64, columns as i64]);
        features.extras.narrow(0, 0, words as i64).narrow(1, 0, columns as i64).copy_(&syntax);
        Ok(features)
    }

    /// The paper's layout, with its syntax columns zero.
    pub fn without_syntax(states: WordStates) -> Self {
        Self::with_zero_columns(states, PAPER_SYNTAX_COLUMNS)
    }

    /// A layout whose syntax columns, of which there may be none, are all zero.
    pub fn with_zero_columns(states: WordStates, columns: usize) -> Self {
        let shape = [states.word_count() as i64 + 1, columns as i64 + 1];
        let extras = Tensor::zeros(shape, states.runtime().options());
        let _ = extras.get(-1).get(-1).fill_(1);
        Self { layout: Layout { states: states.width(), syntax: columns }, states, extras }
    }

    /// The columns of one word's input.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// How many words each sentence has.
    pub fn lengths(&self) -> &[usize] {
        self.states.lengths()
    }

    pub(crate) fn runtime(&self) -> Runtime {
        self.states.runtime()
    }

    /// The rows that each decision looks at, one decision after another.
    pub(crate) fn rows(&self, task: Task) -> Vec<i64> {
        let edge = self.edge();
        if task == Task::Word {
            return (0..edge).collect();
        }
        let mut next = 0..;
        let mut rows = Vec::new();
        for &length in self.lengths() {
            rows.push(edge);
            rows.extend((&mut next).take(length).flat_map(|word| [word, word]));
            rows.push(edge);
        }
        rows
    }

    /// The inputs of the decisions that look at these [`rows`](Self::rows).
    pub(crate) fn inputs(&self, task: Task, rows: &[i64]) -> Tensor {
        let (edge, runtime) = (self.edge(), self.runtime());
        let indices = |indices: &[i64]| Tensor::from_slice(indices).to_device(runtime.tch_device());
        let states = if edge == 0 {
            Tensor::zeros([rows.len() as i64, self.layout.states as i64], runtime.options())
        } else {
            let words: Vec<_> = rows.iter().map(|&row| row.min(edge - 1)).collect();
            let edges: Vec<_> =
                (0..).zip(rows).filter(|(_, row)| **row == edge).map(|(at, _)| at).collect();
            self.states.gather(&words).index_fill_(0, &indices(&edges), 0)
        };
        let extras = self.extras.index_select(0, &indices(rows));
        Tensor::cat(&[states, extras], 1).view([-1, self.layout.width(task) as i64])
    }

    /// The row that stands for the edge of a sentence.
    fn edge(&self) -> i64 {
        self.extras.size()[0] - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inputs(features: &Features, task: Task) -> Vec<Vec<f32>> {
        features.inputs(task, &features.rows(task)).try_into().unwrap()
    }

    #[test]
    fn a_gap_sees_its_two_neighbours_and_never_another_sentence() {
        let vectors = Tensor::from_slice2(&[[2.0f32], [3.0], [4.0]]);
        let states = WordStates::from_tensor(&vectors, vec![2, 0, 1], Runtime::default()).unwrap();
        let features = Features::new(states, &[5.0, 6.0, 7.0], 1).unwrap();

        let (a, b, c, edge) = ([2.0, 5.0, 0.0], [3.0, 6.0, 0.0], [4.0, 7.0, 0.0], [0.0, 0.0, 1.0]);
        assert_eq!(inputs(&features, Task::Word), [a, b, c]);
        let gaps = [[edge, a], [a, b], [b, edge], [edge, edge], [edge, c], [c, edge]];
        assert_eq!(inputs(&features, Task::Gap), gaps.map(|sides| sides.concat()));
    }
}
