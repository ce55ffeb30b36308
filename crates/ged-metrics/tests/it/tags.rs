use std::ops::Range;

use ged_metrics::{Counts, SpanTag, TagCounts};

const TURN: &str = "i said i am nurse";

fn counted(gold: &[(&str, Range<usize>)], predicted: &[(&str, Range<usize>)]) -> TagCounts {
    fn tag<'a>((name, span): &(&'a str, Range<usize>)) -> SpanTag<'a> {
        SpanTag { name, text: &TURN[span.clone()], span: span.clone() }
    }
    let mut counts = TagCounts::default();
    counts.add(gold.iter().map(tag), predicted.iter().map(tag));
    counts
}

#[test]
fn a_repeated_tag_must_be_found_as_often() {
    let both = [("DMCC", 0..1), ("DMCC", 7..8)];
    assert_eq!(counted(&both, &both[..1]).by_text.total(), Counts::new(1, 0, 1));
    assert_eq!(counted(&both[..1], &both).by_text.total(), Counts::new(1, 1, 0));
}

#[test]
fn name_and_text_must_both_match() {
    let counts = counted(&[("DMCC", 0..1)], &[("DMCC", 0..6), ("FS", 0..1)]);
    assert_eq!(counts.by_text.get("DMCC"), Counts::new(0, 1, 1));
    assert_eq!(counts.by_text.get("FS"), Counts::new(0, 1, 0));
}

#[test]
fn only_the_strict_score_minds_where_an_omission_is() {
    let counts = counted(&[("GA", 11..11)], &[("GA", 6..6)]);
    assert_eq!(counts.by_text.total(), Counts::new(1, 0, 0));
    assert_eq!(counts.by_span.total(), Counts::new(0, 1, 1));
}

#[test]
fn tags_do_not_match_across_turns() {
    let tag = SpanTag { name: "DMCC", text: "i", span: 0..1 };
    let mut counts = TagCounts::default();
    counts.add([tag.clone()], []);
    counts.add([], [tag]);
    assert_eq!(counts.by_text.total(), Counts::new(0, 1, 1));
}
