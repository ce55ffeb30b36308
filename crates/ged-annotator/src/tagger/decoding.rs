//! From likely tags to tags that nest.

use std::collections::BTreeMap;
use std::ops::Range;

use learner_text::Tag;

/// Of two tags on one span, the second is usually a rival reading of the same error. It stays only
/// if it is likelier than not.
const SECOND_TAG: f32 = 0.5;

/// The most tags on one span.
const MOST_ON_A_SPAN: usize = 3;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub span: Range<usize>,
    /// Its name's index.
    pub tag: usize,
    pub confidence: f32,
}

/// Takes the likeliest first, and leaves out any that crosses one taken or overlaps its namesake.
/// Of tags on one span the likeliest comes last, and so stands innermost.
pub fn choose(candidates: &[Candidate], threshold: f32, names: &[String]) -> Vec<Tag> {
    let mut likely: Vec<_> = candidates.iter().filter(|one| one.confidence >= threshold).collect();
    likely.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    let longest = likely.iter().map(|one| one.span.len()).max().unwrap_or(0);
    // By their start, so that only neighbours are compared.
    let mut taken = BTreeMap::<(usize, usize), Tag>::new();
    for (rank, Candidate { span, tag, confidence }) in likely.into_iter().enumerate() {
        let tag = Tag { confidence: Some(*confidence), ..Tag::new(&names[*tag], span.clone()) };
        let near = taken.range((span.start.saturating_sub(longest), 0)..(span.end + 1, 0));
        let near = near.map(|(_, other)| other);
        let sharing = near.clone().filter(|other| other.span == *span).count();
        let has_room = sharing == 0 || sharing < MOST_ON_A_SPAN && *confidence >= SECOND_TAG;
        if has_room && !near.clone().any(|other| clash(&tag, other)) {
            taken.insert((span.start, rank), tag);
        }
    }
    taken.into_values().rev().collect()
}

fn clash(one: &Tag, other: &Tag) -> bool {
    let share_text = one.span.start.max(other.span.start) < one.span.end.min(other.span.end);
    one.crosses(other) || one.name == other.name && (share_text || one.span == other.span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_likeliest_tags_that_nest_are_kept() {
        let candidates = [
            (0..9, 0, 0.6), // holds the next three
            (0..4, 1, 0.9),
            (0..4, 2, 0.7),
            (4..4, 0, 0.4),
            (0..4, 0, 0.55),  // inside its namesake
            (5..12, 1, 0.5),  // crosses the first
            (4..4, 1, 0.35),  // an unlikely second
            (13..15, 1, 0.2), // below the threshold
        ];
        let candidates =
            candidates.map(|(span, tag, confidence)| Candidate { span, tag, confidence });
        let chosen = choose(&candidates, 0.3, &["A", "B", "C"].map(String::from));
        let chosen = chosen.iter().map(|tag| (&*tag.name, tag.span.clone()));
        assert!(chosen.eq([("A", 4..4), ("A", 0..9), ("C", 0..4), ("B", 0..4)]));
    }
}
