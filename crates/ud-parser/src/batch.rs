//! Sentences as segments, and segments of about one length as padded batches.

use std::ops::Range;

use bart_features::WordStates;
use model_runtime::Runtime;
use tch::Tensor;

use crate::spelling::CLUES;

/// The most words that are parsed together, which keeps time and memory linear in a sentence's
/// length. A longer one is parsed in equal parts, whose roots join the first by `parataxis`.
pub const SEGMENT_WORDS: usize = 256;

/// The most padding in a batch, in words. Another batch costs about as much as this.
const MAX_PADDING: usize = 160;

/// Words that are parsed together, numbered through all the sentences.
pub type Segment = Range<usize>;

pub fn segments(lengths: &[usize]) -> Vec<Segment> {
    let (mut segments, mut start) = (Vec::new(), 0);
    for &length in lengths {
        let parts = length.div_ceil(SEGMENT_WORDS);
        let bound = |part: usize| start + length * part / parts;
        segments.extend((0..parts).map(|part| bound(part)..bound(part + 1)));
        start += length;
    }
    segments
}

/// Sorts segments by length, and cuts them into batches of about `words` words.
pub fn batches(mut segments: Vec<Segment>, words: usize) -> Vec<Batch> {
    segments.sort_by_key(|segment| std::cmp::Reverse(segment.len()));
    let (mut batches, mut padding) = (Vec::<Batch>::new(), 0);
    for segment in segments {
        match batches.last_mut() {
            Some(batch)
                if batch.cell_count() < words
                    && padding + batch.length - segment.len() <= MAX_PADDING =>
            {
                padding += batch.length - segment.len();
                batch.segments.push(segment);
            }
            _ => {
                padding = 0;
                batches.push(Batch { length: segment.len(), segments: vec![segment] });
            }
        }
    }
    batches
}

/// A grid with a row for each segment, padded on the right.
pub struct Batch {
    pub segments: Vec<Segment>,
    pub length: usize,
}

/// What the network reads of a batch. Each tensor begins segments × length.
pub struct Inputs {
    /// × layers × the encoder's width.
    pub states: Tensor,
    /// × clues.
    pub clues: Tensor,
    pub is_padding: Tensor,
    /// Flat: the cells with each segment's words reversed, and its padding still at its end.
    pub reversal: Tensor,
}

impl Batch {
    fn cell_count(&self) -> usize {
        self.segments.len() * self.length
    }

    /// Each cell's word and its segment, row by row, or `None` for padding.
    pub fn cells(&self) -> impl Iterator<Item = Option<(usize, &Segment)>> {
        self.segments.iter().flat_map(|segment| {
            let words = segment.start..segment.start + self.length;
            words.map(move |word| (word < segment.end).then_some((word, segment)))
        })
    }

    /// A value for each cell, as segments × length.
    pub fn grid(&self, values: impl Iterator<Item = i64>, runtime: Runtime) -> Tensor {
        let values = Tensor::from_slice(&values.collect::<Vec<_>>());
        values.view([-1, self.length as i64]).to_device(runtime.tch_device())
    }

    pub fn inputs(
        &self,
        states: &[&WordStates],
        clues: &[[i64; CLUES]],
        runtime: Runtime,
    ) -> Inputs {
        let (rows, length) = (self.segments.len() as i64, self.length as i64);
        let words: Vec<_> =
            self.cells().map(|cell| cell.map_or(0, |(word, _)| word as i64)).collect();
        let layers: Vec<_> =
            states.iter().map(|layer| runtime.cast(&layer.gather(&words))).collect();
        let reversal = (0..).zip(self.cells()).map(|(index, cell)| {
            cell.map_or(index, |(word, segment)| {
                index + (segment.start + segment.end - 1) as i64 - 2 * word as i64
            })
        });
        Inputs {
            states: Tensor::cat(&layers, 1).view([rows, length, states.len() as i64, -1]),
            clues: self
                .grid(words.iter().flat_map(|&word| clues[word as usize]), runtime)
                .view([rows, length, -1]),
            is_padding: self.grid(self.cells().map(|cell| cell.is_none().into()), runtime).ne(0),
            reversal: self.grid(reversal, runtime).view(-1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_in_one_cell_of_a_bounded_batch() {
        let lengths = [3, 0, 1000, 256, 257, 1, 7, 7];
        let batches = batches(segments(&lengths), 500);
        assert!(batches.iter().all(|batch| batch.length <= SEGMENT_WORDS));
        let mut words: Vec<_> =
            batches.iter().flat_map(Batch::cells).flatten().map(|cell| cell.0).collect();
        words.sort_unstable();
        assert!(words.into_iter().eq(0..lengths.iter().sum()));
    }
}
