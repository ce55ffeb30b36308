use std::collections::BTreeMap;
use std::ops::Range;

use crate::{Breakdown, Counts};

/// An error tag on a stretch of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpanTag<'a> {
    /// The kind of error.
    pub name: &'a str,
    /// The text that it covers, which is empty for an omission.
    pub text: &'a str,
    /// Where it is, in any unit that gold and predicted tags share.
    pub span: Range<usize>,
}

/// Counts of error tags by name, under two rules. Each [`total`](Breakdown::total) gives the micro
/// average.
///
/// For coarse scores, name each tag by its category. Merging the fine counts afterwards would miss
/// the tags that are wrong in their name but right in their category.
///
/// ```
/// use ged_metrics::{Counts, SpanTag, TagCounts};
///
/// // In "i think i can", the gold tag is on the first word and the predicted one on the third.
/// let tag = |span| SpanTag { name: "DMCC", text: "i", span };
/// let mut counts = TagCounts::default();
/// counts.add([tag(0..1)], [tag(8..9)]);
/// assert_eq!(counts.by_text.total(), Counts::new(1, 0, 0));
/// assert_eq!(counts.by_span.get("DMCC"), Counts::new(0, 1, 1));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TagCounts {
    /// The score of Gajo et al. (2025): name and text match, anywhere in the turn.
    pub by_text: Breakdown<String>,
    /// The strict score: name and span match.
    pub by_span: Breakdown<String>,
}

impl TagCounts {
    /// Adds one turn. Its tags are a multiset: each gold tag matches one predicted tag at most.
    pub fn add<'a>(
        &mut self,
        gold: impl IntoIterator<Item = SpanTag<'a>>,
        predicted: impl IntoIterator<Item = SpanTag<'a>>,
    ) {
        let sides: [Vec<_>; 2] = [gold.into_iter().collect(), predicted.into_iter().collect()];
        add_matches(&mut self.by_text, &sides, |tag| tag.text);
        add_matches(&mut self.by_span, &sides, |tag| (tag.span.start, tag.span.end));
    }
}

fn add_matches<'a, K: Ord>(
    counts: &mut Breakdown<String>,
    sides: &[Vec<SpanTag<'a>>; 2],
    key: impl Fn(&SpanTag<'a>) -> K,
) {
    let mut seen = BTreeMap::<_, [u64; 2]>::new();
    for (side, tags) in sides.iter().enumerate() {
        for tag in tags {
            seen.entry((tag.name, key(tag))).or_default()[side] += 1;
        }
    }
    for ((name, _), [gold, predicted]) in seen {
        let matched = gold.min(predicted);
        counts.add_borrowed(name, Counts::new(matched, predicted - matched, gold - matched));
    }
}
