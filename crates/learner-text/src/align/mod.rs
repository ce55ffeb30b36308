//! From a sentence and its correction to edits.

mod aligner;
mod cost;
mod error;
mod guess;
mod merge;
mod pairs;
mod path;
mod word;

use std::ops::Range;

pub use aligner::{AlignedPairs, Aligner, MAX_PARSED_TOKENS};
pub use error::{PairError, TooCostly};
pub use pairs::{Cut, Pair, PairReader};
pub use path::MAX_ALIGNED_TOKENS;
pub use word::WordView;

/// How to align. The defaults are ERRANT's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AlignOptions {
    /// What replacing a word costs.
    pub costs: Costs,
    /// Which neighbouring changes become one.
    pub merge: Merge,
}

/// What replacing a word costs. Adding or removing one costs 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Costs {
    /// From 0 to 2, by how far the characters, lemmas and tags differ. Reordering is detected.
    #[default]
    Linguistic,
    /// Always 1, and reordering is not detected.
    Levenshtein,
}

/// Which neighbouring changes become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Merge {
    /// Those that a person would mark as one error, such as `to eat` → `eating`.
    #[default]
    Rules,
    /// None.
    AllSplit,
    /// All.
    AllMerge,
    /// Those of the same kind: additions, removals, replacements, or reorderings of one length.
    AllEqual,
}

/// Words of a sentence, and the words of its correction that take their place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// The words that go. It is empty where words are only added.
    pub source: Range<usize>,
    /// The words that come. It is empty where words are only removed.
    pub target: Range<usize>,
}

impl Change {
    /// ERRANT's name for the operation: `M` (missing), `U` (unnecessary) or `R` (replacement).
    pub fn operation(&self) -> &'static str {
        match (self.source.is_empty(), self.target.is_empty()) {
            (true, _) => "M",
            (_, true) => "U",
            _ => "R",
        }
    }
}

/// The changes that turn `source` into `target`, from left to right. They never overlap.
///
/// The words are strings, or [`ud_syntax::Word`]s whose lemmas and tags then count too. Time grows
/// with the length times the amount of change.
///
/// ```
/// use learner_text::{AlignOptions, Change, align};
///
/// let source = ["I", "enjoy", "to", "swim", "here", "only"];
/// let target = ["I", "enjoy", "swimming", "only", "here"];
/// let changes = align(source, target, AlignOptions::default())?;
/// assert_eq!(changes[0], Change { source: 2..4, target: 2..3 });
/// assert_eq!(changes[1], Change { source: 4..6, target: 3..5 });
/// # Ok::<(), learner_text::TooCostly>(())
/// ```
pub fn align<'a>(
    source: impl IntoIterator<Item = impl Into<WordView<'a>>>,
    target: impl IntoIterator<Item = impl Into<WordView<'a>>>,
    options: AlignOptions,
) -> Result<Vec<Change>, TooCostly> {
    let sides =
        word::Sides::new(source.into_iter().map(Into::into), target.into_iter().map(Into::into))?;
    let steps = path::cheapest(&sides, options.costs)?;
    Ok(merge::changes(&steps, &sides, options.merge))
}
