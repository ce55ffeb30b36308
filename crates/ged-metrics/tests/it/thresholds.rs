use ged_metrics::{Beta, Counts, Error, PrecisionRecallCurve, ThresholdSearch};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{assert_near, seeded};

/// Scores on the grid, a hair to either side of it, and anywhere else.
fn decisions() -> impl Strategy<Value = (Vec<bool>, Vec<f32>)> {
    let on_grid = (0..=100_u8).prop_map(|step| f32::from(step) / 100.0);
    let score = prop_oneof![
        on_grid.clone(),
        on_grid.clone().prop_map(|score| score.next_down().max(0.0)),
        on_grid.prop_map(|score| score.next_up().min(1.0)),
        0.0..=1.0_f32,
    ];
    vec((any::<bool>(), score), 1..80).prop_map(|pairs| pairs.into_iter().unzip())
}

fn flag(gold: &[bool], scores: &[f32], threshold: f32) -> Counts {
    Counts::from_pairs(gold.iter().zip(scores).map(|(&gold, &score)| (gold, score >= threshold)))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn one_pass_equals_trying_each_threshold((gold, scores) in decisions(), beta in 0.0..3.0) {
        let beta = Beta::new(beta).unwrap();
        let mut search = ThresholdSearch::new();
        search.add(&gold, &scores).unwrap();
        let best = search.best(beta).unwrap();
        prop_assert_eq!(search.points().count(), 99);
        for point in search.points() {
            prop_assert_eq!(point.counts, flag(&gold, &scores, point.threshold));
            prop_assert!((point.counts.f(beta), point.threshold) <= (best.counts.f(beta), best.threshold));
        }
    }

    #[test]
    fn the_curve_follows_its_definition((gold, scores) in decisions()) {
        let curve = PrecisionRecallCurve::new(&gold, &scores).unwrap();
        for point in curve.points() {
            prop_assert_eq!(point.counts, flag(&gold, &scores, point.threshold));
        }
        let errors = gold.iter().zip(&scores).filter(|(gold, _)| **gold);
        let precisions: Vec<_> = errors.map(|(_, &at)| flag(&gold, &scores, at).precision()).collect();
        let mean = precisions.iter().sum::<f64>() / precisions.len().max(1) as f64;
        assert_near(curve.average_precision(), mean, 1e-12);
    }
}

#[test]
fn average_precision_with_tied_scores_is_scikit_learn_s() {
    let decisions = (0..200).map(|i| (i * i % 7 < 2, f64::from(i * 37 % 23 - 9)));
    let (gold, scores): (Vec<_>, Vec<_>) = decisions.unzip();
    let curve = PrecisionRecallCurve::new(&gold, &scores).unwrap();
    assert_near(curve.average_precision(), 0.4370328698369567, 1e-12);
}

#[test]
fn equal_fractions_tie_and_the_larger_threshold_wins() {
    // F1 is 2/3 both with one flag and with four.
    let (gold, scores) = ([true, false, false, true], [0.57_f64, 0.3, 0.3, 0.3]);
    let mut search = ThresholdSearch::new();
    search.add(&gold, &scores).unwrap();
    let curve = PrecisionRecallCurve::new(&gold, &scores).unwrap();
    assert_eq!(search.best(Beta::ONE).unwrap().threshold, 0.57);
    assert_eq!(curve.best(Beta::ONE).unwrap().threshold, 0.57);
    assert_eq!(search.best(Beta::new(2.0).unwrap()).unwrap().threshold, 0.3);
}

#[test]
fn bad_scores_are_errors_and_leave_no_trace() {
    let mut search = ThresholdSearch::new();
    let gold = [true, true];
    assert!(matches!(search.add(&gold, &[0.5, f32::NAN]), Err(Error::NotFinite { index: 1, .. })));
    assert_eq!(search.add(&gold, &[0.5, 2.0]), Err(Error::NotProbability { index: 1, found: 2.0 }));
    assert_eq!(search.add(&gold, &[0.5]), Err(Error::UnequalLengths { expected: 2, found: 1 }));
    assert_eq!(search.best(Beta::ONE), Err(Error::NoScores));

    let curve = PrecisionRecallCurve::<f32>::new;
    assert!(matches!(curve(&gold, &[f32::NAN, 0.5]), Err(Error::NotFinite { index: 0, .. })));
    assert!(matches!(curve(&gold, &[]), Err(Error::UnequalLengths { .. })));
    assert_eq!(curve(&[], &[]), Err(Error::NoScores));
}
