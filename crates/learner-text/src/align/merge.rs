//! From the steps of a path to the changes that a person would mark.
//!
//! The rules follow those that ERRANT documents (Felice, Bryant and Briscoe 2016), on UD's tags.

use std::ops::Range;

use super::cost::Speller;
use super::path::{Move, Step};
use super::word::{Prepared, Sides, Tag};
use super::{Change, Merge};

/// A longer run is a rewrite, which the rules would only spend time on.
const MAX_RUN: usize = 40;

/// Words whose characters differ by less than this are spellings or forms of one word.
const ALIKE: f64 = 0.25;

pub fn changes(steps: &[Step], sides: &Sides<'_>, merge: Merge) -> Vec<Change> {
    let is_plain = |kind| matches!(kind, Move::Replace | Move::Add | Move::Remove);
    let runs = steps.chunk_by(|one, next| match merge {
        Merge::Rules => is_plain(one.kind) && is_plain(next.kind),
        Merge::AllSplit => false,
        Merge::AllMerge => one.kind != Move::Keep && next.kind != Move::Keep,
        Merge::AllEqual => one.kind == next.kind,
    });
    let mut changes = Vec::new();
    for run in runs.filter(|run| run[0].kind != Move::Keep) {
        match merge {
            Merge::Rules => by_rules(run, sides, &mut changes),
            _ => changes.push(joined(run)),
        }
    }
    changes
}

fn joined(steps: &[Step]) -> Change {
    let (first, last) = (&steps[0].change, &steps[steps.len() - 1].change);
    Change {
        source: first.source.start..last.source.end,
        target: first.target.start..last.target.end,
    }
}

/// What a rule says about a run of steps.
enum Verdict {
    /// These steps are one change.
    Join(Range<usize>),
    /// No change spans the boundary before this step.
    Cut(usize),
}

fn by_rules(run: &[Step], sides: &Sides<'_>, changes: &mut Vec<Change>) {
    let Some(first) = run.first() else { return };
    let is_one_sided =
        first.kind != Move::Replace && run.iter().all(|step| step.kind == first.kind);
    if run.len() == 1 || is_one_sided {
        return changes.push(joined(run));
    } else if run.len() > MAX_RUN {
        return changes.extend(run.chunk_by(|one, next| one.kind == next.kind).map(joined));
    }
    let longest_first = (2..=run.len())
        .rev()
        .flat_map(|len| (0..=run.len() - len).map(move |start| start..start + len));
    let mut windows = longest_first.filter_map(|steps| Window::new(run, steps, sides)).peekable();
    let has_content = windows.peek().is_some_and(Window::has_content);
    match windows.find_map(|window| window.verdict()) {
        Some(Verdict::Join(steps)) => {
            by_rules(&run[..steps.start], sides, changes);
            changes.push(joined(&run[steps.clone()]));
            by_rules(&run[steps.end..], sides, changes);
        }
        Some(Verdict::Cut(at)) => {
            by_rules(&run[..at], sides, changes);
            by_rules(&run[at..], sides, changes);
        }
        None if has_content => changes.push(joined(run)),
        None => changes.extend(run.iter().map(|step| step.change.clone())),
    }
}

/// Two or more steps of a run, with a replacement among them, so that both sides have words.
struct Window<'a> {
    run: &'a [Step],
    steps: Range<usize>,
    old: &'a [Prepared<'a>],
    new: &'a [Prepared<'a>],
    alphabet: usize,
}

impl<'a> Window<'a> {
    fn new(run: &'a [Step], steps: Range<usize>, sides: &'a Sides<'a>) -> Option<Self> {
        let Change { source, target } = joined(&run[steps.clone()]);
        let (old, new) = (&sides.source[source], &sides.target[target]);
        let replaces = run[steps.clone()].iter().any(|step| step.kind == Move::Replace);
        replaces.then_some(Self { run, steps, old, new, alphabet: sides.alphabet })
    }

    fn verdict(&self) -> Option<Verdict> {
        let whole = || Verdict::Join(self.steps.clone());
        self.possessive()
            .or_else(|| self.case_change())
            .or_else(|| (self.is_respacing() || self.is_one_phrase()).then(whole))
            .or_else(|| self.stands_apart().then_some(Verdict::Cut(self.steps.start + 1)))
    }

    /// `friends` → `friend 's` is one change, and a possessive joins nothing after it.
    fn possessive(&self) -> Option<Verdict> {
        if self.steps.start == 0 && self.firsts().iter().any(|word| word.is_possessive()) {
            return Some(Verdict::Cut(1));
        }
        self.lasts().iter().any(|word| word.is_possessive()).then(|| self.last_two())
    }

    /// A change of case belongs with its cause: `Cats` → `The cats`, and `, we` → `. We`.
    fn case_change(&self) -> Option<Verdict> {
        let [old, new] = self.lasts();
        if old.lower_id != new.lower_id {
            return None;
        }
        let moves_capital = (self.old.len() == 1 && self.new[0].is_capitalised())
            || (self.new.len() == 1 && self.old[0].is_capitalised());
        if self.steps.start == 0 && moves_capital {
            return Some(Verdict::Join(self.steps.clone()));
        }
        let follows_mark =
            |side: &[Prepared<'_>]| matches!(side, [.., mark, _] if mark.is_punctuation());
        (follows_mark(self.old) || follows_mark(self.new)).then(|| self.last_two())
    }

    /// `every day` → `everyday`, and `e - mail` → `email`.
    fn is_respacing(&self) -> bool {
        let letters = |side: &'a [Prepared<'a>]| {
            side.iter()
                .flat_map(|word| word.lower.chars())
                .filter(|c| !matches!(c, '\'' | '’' | '-'))
        };
        letters(self.old).eq(letters(self.new))
    }

    /// More or fewer words of one kind, or of one verb group: `to eat` → `eating`.
    fn is_one_phrase(&self) -> bool {
        let is_verbal =
            |tag| matches!(tag, Tag::Auxiliary | Tag::Content | Tag::Particle | Tag::Verb);
        self.old.len() != self.new.len()
            && (self.tags().all(|tag| tag == self.old[0].tag) || self.tags().all(is_verbal))
    }

    /// Whether two steps are two errors: both replace, one only respells, or a determiner ends the run.
    fn stands_apart(&self) -> bool {
        let [first, second] = &self.run[self.steps.clone()] else { return false };
        let respells = |step: &Step, [old, new]: [&Prepared<'_>; 2]| {
            let mut speller = Speller::new(self.alphabet);
            speller.hold(old);
            step.kind == Move::Replace && speller.distance(new) < ALIKE
        };
        let [old, new] = self.lasts();
        let is_determiner = (second.kind != Move::Add && old.tag == Tag::Determiner)
            || (second.kind != Move::Remove && new.tag == Tag::Determiner);
        first.kind == second.kind
            || respells(first, self.firsts())
            || respells(second, self.lasts())
            || (is_determiner && self.steps.end == self.run.len())
    }

    fn has_content(&self) -> bool {
        self.tags().any(|tag| tag.is_open() || tag == Tag::Auxiliary)
    }

    fn last_two(&self) -> Verdict {
        Verdict::Join(self.steps.end - 2..self.steps.end)
    }

    fn tags(&self) -> impl Iterator<Item = Tag> {
        self.old.iter().chain(self.new).map(|word| word.tag)
    }

    fn firsts(&self) -> [&'a Prepared<'a>; 2] {
        [self.old, self.new].map(|side| &side[0])
    }

    fn lasts(&self) -> [&'a Prepared<'a>; 2] {
        [self.old, self.new].map(|side| &side[side.len() - 1])
    }
}
