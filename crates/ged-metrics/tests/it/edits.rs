use ged_metrics::EditMode::{SpanCorrection, SpanDetection, TokenDetection, TypedCorrection};
use ged_metrics::{Corrections, Counts, Edit, EditOptions, EditScorer, EditSize, Error, Tier};

fn count(options: EditOptions, hypothesis: &[Edit<'_>], reference: &[Edit<'_>]) -> [u64; 3] {
    let Counts { tp, fp, fn_ } =
        EditScorer::new(options).add(hypothesis, reference).unwrap().counts;
    [tp, fp, fn_]
}

/// `found` edits that [`flags`] matches and `missed` that it does not.
fn annotator(id: u32, found: usize, missed: usize) -> Vec<Edit<'static>> {
    let places = (0..found).chain(100_000..100_000 + missed);
    places.map(|at| Edit::new(at..at + 1, "R:X", "x").by(id)).chain([Edit::noop().by(id)]).collect()
}

fn flags(count: usize) -> Vec<Edit<'static>> {
    annotator(0, count, 0)
}

#[test]
fn each_mode_asks_for_its_own_kind_of_match() {
    let hypothesis = [
        Edit::new(0..1, "R:OTHER", "a"),
        Edit::new(1..3, "R:WO", "b c"),
        Edit::new(4..5, "R:NOUN", "d"),
        Edit::new(6..7, "UNK", "e"),
    ];
    let reference = [
        Edit::new(0..1, "R:DET", "a"),
        Edit::new(1..3, "R:WO", "c b"),
        Edit::new(4..4, "M:DET", "the"),
        Edit::new(6..7, "UNK", "e"),
    ];
    let modes = [SpanCorrection, TypedCorrection, SpanDetection, TokenDetection];
    let counts = modes
        .map(|mode| count(EditOptions { mode, ..Default::default() }, &hypothesis, &reference));
    assert_eq!(counts, [[1, 2, 2], [0, 3, 3], [3, 1, 1], [5, 0, 0]]);

    let with = |size, ignored: &str| {
        let options =
            EditOptions { size, ignored_types: vec![ignored.into()], ..Default::default() };
        count(options, &hypothesis, &reference)
    };
    assert_eq!(with(EditSize::Single, ""), [1, 1, 1]);
    assert_eq!(with(EditSize::Multi, ""), [0, 1, 1]);
    assert_eq!(with(EditSize::Any, "R:DET"), [0, 3, 2]);
}

#[test]
fn the_annotator_is_chosen_by_the_running_score_and_not_the_sentence_s() {
    let reference = [annotator(0, 0, 0), annotator(1, 1, 9)].concat();
    let choice_after = |found, missed| {
        let mut scorer = EditScorer::default();
        scorer.add(&flags(found), &annotator(0, found, missed)).unwrap();
        scorer.add(&flags(1), &reference).unwrap().reference
    };
    assert_eq!([choice_after(0, 0), choice_after(50, 0)], [1, 0]);
}

#[test]
fn scores_equal_to_four_places_tie_and_more_true_positives_win() {
    let mut scorer = EditScorer::default();
    scorer.add(&flags(80_000), &annotator(0, 80_000, 0)).unwrap();
    let reference = [annotator(0, 0, 0), annotator(1, 1, 9)].concat();
    assert_eq!(scorer.add(&flags(1), &reference).unwrap().reference, 1);
}

#[test]
fn then_fewer_false_negatives_win_and_then_the_first_annotator() {
    let reference = [annotator(5, 0, 3), annotator(9, 0, 1), annotator(2, 0, 1)].concat();
    assert_eq!(EditScorer::default().add(&flags(1), &reference).unwrap().reference, 9);
}

#[test]
fn a_noop_is_a_choice_but_an_absent_annotator_is_not() {
    let edit = Edit::new(0..1, "R:X", "x").by(1);
    assert_eq!(count(EditOptions::default(), &[], &[edit.clone(), Edit::noop()]), [0, 0, 0]);
    assert_eq!(count(EditOptions::default(), &[], &[edit]), [0, 0, 1]);
}

#[test]
fn other_spellings_of_a_correction_match_only_on_request() {
    let hypothesis = [Edit::new(0..1, "U:DET", ""), Edit::new(2..3, "R:PREP", "on")];
    let reference = [Edit::new(0..1, "U:DET", "-NONE-"), Edit::new(2..3, "R:PREP", "at||on")];
    let equivalent = EditOptions { corrections: Corrections::Equivalent, ..Default::default() };
    assert_eq!(count(EditOptions::default(), &hypothesis, &reference), [0, 2, 2]);
    assert_eq!(count(equivalent, &hypothesis, &reference), [2, 0, 0]);
}

#[test]
fn tiers_cut_any_type() {
    let tiers = |name| [Tier::Operation, Tier::Main, Tier::Full].map(|tier| tier.of(name));
    assert_eq!(tiers("R:VERB:SVA"), ["R", "VERB:SVA", "R:VERB:SVA"]);
    assert_eq!(tiers("UNK"), ["UNK"; 3]);
    assert_eq!(tiers("Ж"), ["Ж", "", "Ж"]);
    assert_eq!(tiers(""), [""; 3]);
}

#[test]
fn an_impossible_span_is_an_error() {
    for (start, end) in [(3, 2), (0, usize::MAX)] {
        let mut scorer =
            EditScorer::new(EditOptions { mode: TokenDetection, ..Default::default() });
        let added = scorer.add(&[Edit::new(start..end, "R:X", "x")], &[]);
        assert_eq!(added, Err(Error::Span(start..end)));
    }
}

#[test]
fn totals_are_the_same_without_types() {
    let system = [Edit::new(0..1, "R:NOUN", "owls"), Edit::new(2..2, "M:DET", "a")];
    let mut scorer = EditScorer::totals_only(EditOptions::default());
    scorer.add(&system, &system[..1]).unwrap();
    assert_eq!((scorer.total(), scorer.by_type().iter().len()), (Counts::new(1, 1, 0), 0));
}
