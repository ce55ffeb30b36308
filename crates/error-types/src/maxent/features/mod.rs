//! What the classifier sees of an edit. Any change here needs a new format version.

mod characters;
mod full;
mod paper;
mod syntax;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::key::{Key, combine, key};
use super::lexicon::Lexicon;
use super::token::lowercase;
use crate::{EditInContext, Error, Operation, Side};

/// A set of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Features {
    /// The paper's baseline: the edit's words, tags and base forms, and a bag of the words of each
    /// sentence.
    Baseline,
    /// The paper's features: the edit's words, tags and base forms, and the word and tag on either
    /// side of it.
    Window1,
    /// The same with two words on either side.
    Window2,
    /// The same with three.
    Window3,
    /// Words, tags and context, with spelling, morphology, dependencies and their combinations.
    /// Insertions, deletions and replacements are each learned apart.
    #[default]
    Full,
}

impl Features {
    /// Every set, from the baseline to the default.
    pub const ALL: [Self; 5] =
        [Self::Baseline, Self::Window1, Self::Window2, Self::Window3, Self::Full];

    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Window1 => "window1",
            Self::Window2 => "window2",
            Self::Window3 => "window3",
            Self::Full => "full",
        }
    }

    /// The operation whose classifier takes the edit, or `None` where one takes all.
    pub(super) fn operation(self, edit: &EditInContext<'_>) -> Option<Operation> {
        (self == Self::Full).then(|| core(edit).operation())
    }

    /// The edit's features, sorted and distinct.
    pub(super) fn extract(self, edit: &EditInContext<'_>, view: View<'_>) -> Vec<Key> {
        let mut sink = Sink(Vec::with_capacity(256));
        sink.add("bias", []);
        match self {
            Self::Baseline => paper::baseline(edit, view.depth, &mut sink),
            Self::Window1 => paper::window(edit, 1, view.depth, &mut sink),
            Self::Window2 => paper::window(edit, 2, view.depth, &mut sink),
            Self::Window3 => paper::window(edit, 3, view.depth, &mut sink),
            Self::Full => full::extract(edit, view, &mut sink),
        }
        sink.0.sort_unstable();
        sink.0.dedup();
        sink.0
    }
}

impl fmt::Display for Features {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Features {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.into_iter().find(|features| features.name() == name);
        known.ok_or_else(|| Error::UnknownFeatures(name.to_owned()))
    }
}

/// How much is known of an edit's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// Only how they are written.
    Forms,
    /// Also their tags and base forms.
    Tags,
    /// Also their heads and relations.
    Trees,
}

impl Depth {
    /// What both of the edit's sentences have.
    pub fn of(edit: &EditInContext<'_>) -> Self {
        let depth = |side: Side<'_>| match (side.is_tagged(), side.is_parsed()) {
            (true, true) => Self::Trees,
            (true, false) => Self::Tags,
            (false, _) => Self::Forms,
        };
        depth(edit.source).min(depth(edit.corrected))
    }
}

/// What the features may look at.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub depth: Depth,
    pub lexicon: &'a Lexicon,
}

/// Collects features.
struct Sink(Vec<Key>);

impl Sink {
    /// Adds the feature that the template `name` has these values.
    fn add<const N: usize>(&mut self, name: &str, values: [Key; N]) {
        self.0.push(combine([key(name)].into_iter().chain(values)));
    }
}

/// The edit less the words at its end that change at most their case. So `we` → `. We` is an
/// insertion, as ERRANT has it.
fn core<'a>(edit: &EditInContext<'a>) -> EditInContext<'a> {
    let mut core = *edit;
    while let ([source @ .., old], [corrected @ .., new]) =
        (core.source.words(), core.corrected.words())
        && !(source.is_empty() && corrected.is_empty())
        && lowercase(&old.form) == lowercase(&new.form)
    {
        core.source.end -= 1;
        core.corrected.end -= 1;
    }
    core
}

/// The word `offset` places before the edit, if negative, or after it.
fn neighbor<'a>(side: Side<'a>, offset: isize) -> Option<&'a ud_syntax::Word> {
    let edge = if offset < 0 { side.start } else { side.end };
    side.sentence().get(edge.checked_add_signed(offset - isize::from(offset > 0))?)
}
