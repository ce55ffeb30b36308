use ged_metrics::{Counts, Decisions, DetectionCounts, Error, FalseAlarms, View};

/// Gaps and words in reading order, `x` for a positive: `..x..` is a missing word between two.
fn labels(picture: &str) -> [Vec<bool>; 2] {
    [1, 0].map(|first| picture.bytes().skip(first).step_by(2).map(|mark| mark == b'x').collect())
}

fn score(gold: &str, flags: &str) -> Result<DetectionCounts, Error> {
    let (gold, flags) = (labels(gold), labels(flags));
    DetectionCounts::of_sentence(
        Decisions::new(&gold[0], &gold[1])?,
        Decisions::new(&flags[0], &flags[1])?,
    )
}

#[test]
fn folding_joins_a_gap_to_the_next_word_and_drops_the_last_gap() {
    let counts = score("xx..x.x", "x...xx.").unwrap();
    assert_eq!(counts.view(View::Word), Counts::new(0, 1, 1));
    assert_eq!(counts.view(View::Gap), Counts::new(2, 0, 1));
    assert_eq!(counts.view(View::Folded), Counts::new(2, 0, 0));
}

#[test]
fn false_alarms_count_only_clean_sentences() {
    let sentences = [
        ("...", "..."),
        ("...", ".x."),
        ("...", "xxx"),
        (".", "x"),
        ("..x", ".x."),
        ("...", ".x."),
    ];
    let total: DetectionCounts = sentences.iter().map(|(a, b)| score(a, b).unwrap()).sum();
    let alarms = total.false_alarms;
    assert_eq!(alarms, FalseAlarms { clean_sentences: 5, word: 3, gap: 2, either: 4 });
    assert_eq!([alarms.word_rate(), alarms.gap_rate(), alarms.either_rate()], [0.6, 0.4, 0.8]);
    assert_eq!((total.sentences, FalseAlarms::default().either_rate()), (6, 0.0));
}

#[test]
fn an_edit_is_found_in_the_views_that_it_marks() {
    let [words, gaps] = labels("x..xx");
    let flags = Decisions::new(&words, &gaps).unwrap();
    let found = |span: std::ops::Range<usize>| {
        [View::Word, View::Gap, View::Folded]
            .map(|view| flags.found(span.clone(), view).map(|c| (c.tp, c.fn_)).unwrap())
    };
    assert_eq!(found(0..2), [(1, 1), (0, 0), (2, 0)]);
    assert_eq!(found(1..1), [(0, 0), (0, 1), (1, 0)]);
    assert_eq!(found(2..2), [(0, 0), (1, 0), (0, 0)]);
    assert_eq!(flags.found(2..3, View::Gap), Err(Error::Span(2..3)));
}

#[test]
fn wrong_lengths_are_errors() {
    assert_eq!(score("..", ".."), Err(Error::GapCount { words: 1, gaps: 1 }));
    assert_eq!(score("...", "....."), Err(Error::UnequalLengths { expected: 1, found: 2 }));
}
