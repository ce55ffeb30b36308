//! The cheapest way from a sentence to its correction, by dynamic programming.
//!
//! Only a band of diagonals is filled. A path that strays `n` diagonals beyond those of its two
//! ends pays for `2n` more additions and removals, so a cheaper path inside the band is the best.

use super::cost::{self, Speller};
use super::word::{Prepared, Sides};
use super::{Change, Costs, TooCostly};

/// The longest sentence that is aligned with a different one.
pub const MAX_ALIGNED_TOKENS: usize = 100_000;

/// Bounds time and memory, at a byte a cell. Any two sentences of 5,000 words fit.
const MAX_CELLS: usize = 1 << 26;

/// The most words in one reordering.
const MAX_REORDERED: usize = 31;

/// How many rows of costs are kept: as far as a reordering looks back.
const ROWS: usize = MAX_REORDERED + 1;

/// What one step of a path does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Keep,
    Replace,
    Add,
    Remove,
    /// Puts this many words in another order.
    Reorder(u8),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: Move,
    pub change: Change,
}

/// The steps of the cheapest path, from left to right.
pub fn cheapest(sides: &Sides<'_>, costs: Costs) -> Result<Vec<Step>, TooCostly> {
    let (rows, columns) = (sides.source.len(), sides.target.len());
    let (shift, whole) = (rows.abs_diff(columns), rows.min(columns));
    let widest = (MAX_CELLS / (rows + 1)).checked_sub(shift + 3).ok_or(sides.refusal)? / 2;
    let mut margin = whole.min(widest).min(3);
    loop {
        let mut band = Band::new(sides, margin);
        let total = band.fill(costs);
        let needed = whole.min(((total - shift as f64) / 2.0).ceil() as usize);
        if needed <= margin {
            return Ok(band.trace());
        } else if margin == widest {
            return Err(sides.refusal);
        }
        margin = needed.min(8 * margin + 1).min(widest);
    }
}

/// Row `i` and column `j` stand for the first `i` source words and the first `j` target words.
struct Band<'a> {
    sides: &'a Sides<'a>,
    /// How many diagonals lie below and above the main one.
    below: usize,
    above: usize,
    /// The length of a stored row, with a cell that no path reaches at each end.
    width: usize,
    moves: Vec<Packed>,
    costs: Vec<f64>,
    /// Running sums of the words' hashes. Two spans hold the same words if their sums are equal.
    source_sums: Vec<u64>,
    target_sums: Vec<u64>,
}

impl<'a> Band<'a> {
    fn new(sides: &'a Sides<'a>, margin: usize) -> Self {
        let (rows, columns) = (sides.source.len(), sides.target.len());
        let below = margin + rows.saturating_sub(columns);
        let above = margin + columns.saturating_sub(rows);
        let width = below + above + 3;
        Self {
            sides,
            below,
            above,
            width,
            moves: vec![Move::Keep.into(); (rows + 1) * width],
            costs: vec![f64::INFINITY; ROWS.min(rows + 1) * width],
            source_sums: running_sums(&sides.source),
            target_sums: running_sums(&sides.target),
        }
    }

    fn diagonal(&self, i: usize, j: usize) -> usize {
        j + self.below + 1 - i
    }

    fn cost(&self, i: usize, j: usize) -> f64 {
        self.costs[i % ROWS * self.width + self.diagonal(i, j)]
    }

    /// Gives the cost of the cheapest path inside the band.
    fn fill(&mut self, costs: Costs) -> f64 {
        let Sides { source, target, alphabet, .. } = self.sides;
        let mut speller = Speller::new(*alphabet);
        for i in 0..=source.len() {
            source[..i].last().inspect(|word| speller.hold(word));
            for j in i.saturating_sub(self.below)..=target.len().min(i + self.above) {
                let (cost, last) = match (i, j) {
                    (0, _) => (j as f64, Move::Add),
                    (_, 0) => (i as f64, Move::Remove),
                    _ => self.best_move(i, j, costs, &speller),
                };
                let diagonal = self.diagonal(i, j);
                self.costs[i % ROWS * self.width + diagonal] = cost;
                self.moves[i * self.width + diagonal] = last.into();
            }
        }
        self.cost(source.len(), target.len())
    }

    /// Ties go to reordering, then replacing, then adding.
    fn best_move(&self, i: usize, j: usize, costs: Costs, speller: &Speller<'_>) -> (f64, Move) {
        let (old, new) = (&self.sides.source[i - 1], &self.sides.target[j - 1]);
        let before = self.cost(i - 1, j - 1);
        if old.form_id == new.form_id {
            return (before, Move::Keep);
        }
        let mut best = (self.cost(i - 1, j) + 1.0, Move::Remove);
        let mut offer = |cost: f64, kind| {
            if cost <= best.0 {
                best = (cost, kind);
            }
            best.0
        };
        let to_beat = offer(self.cost(i, j - 1) + 1.0, Move::Add);
        if costs == Costs::Levenshtein {
            offer(before + 1.0, Move::Replace);
            return best;
        }
        let grammar = cost::grammar(old, new);
        if old.lower_id == new.lower_id {
            offer(before, Move::Replace);
        } else if before + grammar <= to_beat {
            offer(before + (grammar + speller.distance(new)), Move::Replace);
        }
        if let Some(words) = self.reordering(i, j) {
            offer(self.cost(i - words, j - words) + (words - 1) as f64, Move::Reorder(words as u8));
        }
        best
    }

    /// The fewest words before a cell that both sides have in some order, with none kept in place.
    fn reordering(&self, i: usize, j: usize) -> Option<usize> {
        let balance =
            |back: usize| self.source_sums[i - back].wrapping_sub(self.target_sums[j - back]);
        let words = (2..=MAX_REORDERED.min(i).min(j)).find(|&back| balance(back) == balance(0))?;
        let costs_something =
            |back| self.cost(i - back, j - back) != self.cost(i - back - 1, j - back - 1);
        (1..words).all(costs_something).then_some(words)
    }

    fn trace(&self) -> Vec<Step> {
        let (mut i, mut j) = (self.sides.source.len(), self.sides.target.len());
        let mut steps = Vec::with_capacity(i.max(j));
        while i + j > 0 {
            let kind = self.moves[i * self.width + self.diagonal(i, j)].into();
            let (old, new) = match kind {
                Move::Keep | Move::Replace => (1, 1),
                Move::Add => (0, 1),
                Move::Remove => (1, 0),
                Move::Reorder(words) => (words.into(), words.into()),
            };
            steps.push(Step { kind, change: Change { source: i - old..i, target: j - new..j } });
            (i, j) = (i - old, j - new);
        }
        steps.reverse();
        steps
    }
}

fn running_sums(words: &[Prepared<'_>]) -> Vec<u64> {
    let sums = words.iter().scan(0u64, |sum, word| {
        // SplitMix64's mixing, so that different sets of small numbers have different sums.
        let mut hash = (u64::from(word.lower_id) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        *sum = sum.wrapping_add(hash ^ hash >> 31);
        Some(*sum)
    });
    [0].into_iter().chain(sums).collect()
}

/// A [`Move`] in one byte.
#[derive(Clone, Copy)]
struct Packed(u8);

impl From<Move> for Packed {
    fn from(kind: Move) -> Self {
        Self(match kind {
            Move::Keep => 0,
            Move::Replace => 1,
            Move::Add => 2,
            Move::Remove => 3,
            Move::Reorder(words) => 4 + words,
        })
    }
}

impl From<Packed> for Move {
    fn from(Packed(byte): Packed) -> Self {
        match byte {
            0 => Self::Keep,
            1 => Self::Replace,
            2 => Self::Add,
            3 => Self::Remove,
            _ => Self::Reorder(byte - 4),
        }
    }
}
