use ged_metrics::{Beta, Breakdown, Counts, Error, Scores, Summary};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{any_counts, assert_near, seeded};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn counts_add_in_any_order(
        (parts, shuffled) in vec(any_counts(), 0..20)
            .prop_flat_map(|parts| (Just(parts.clone()), Just(parts).prop_shuffle()))
    ) {
        let total: Counts = parts.iter().sum();
        let grouped: Breakdown<_> = shuffled.iter().map(|&part| (part.tp % 3, part)).collect();
        prop_assert_eq!(shuffled.iter().sum::<Counts>(), total);
        prop_assert_eq!(grouped.total(), total);
        prop_assert_eq!(grouped.regroup(|key| key % 2).values().into_iter().sum::<Counts>(), total);
    }

    #[test]
    fn the_conventions_agree_once_something_is_found(counts in any_counts(), beta in 0.0..4.0) {
        let (counts, beta) = (counts + Counts::new(1, 0, 0), Beta::new(beta).unwrap());
        assert_near(counts.f(beta), counts.errant_scores(beta).f, 1e-12);
    }
}

#[test]
fn each_convention_has_its_own_answer_to_a_zero_denominator() {
    let scores = |precision, recall, f| Scores { precision, recall, f };
    for (counts, errant) in [
        (Counts::new(0, 0, 0), scores(1.0, 1.0, 1.0)),
        (Counts::new(0, 0, 3), scores(1.0, 0.0, 0.0)),
        (Counts::new(0, 3, 0), scores(0.0, 1.0, 0.0)),
        (Counts::new(0, 3, 3), scores(0.0, 0.0, 0.0)),
    ] {
        assert_eq!(counts.scores(Beta::HALF), scores(0.0, 0.0, 0.0));
        assert_eq!(counts.errant_scores(Beta::HALF), errant);
    }
}

#[test]
fn the_all_positive_rule_has_its_published_scores() {
    // The words and the gaps of the audited FCE test set.
    for (decisions, positives, f1) in [(41_407, 5_140, 0.2209), (43_921, 984, 0.0438)] {
        let counts = Counts::from_pairs((0..decisions).map(|at| (at < positives, true)));
        assert_eq!(counts.scores(Beta::ONE).rounded().f, f1);
    }
}

#[test]
fn rounding_is_that_of_python() {
    // All look like ties, but only 1/32 and 3/32 are ties in binary.
    let exact = [1.0 / 32.0, 3.0 / 32.0, 0.00125, 0.00375, 0.12345, 0.99995];
    let rounded = exact.map(|f| Scores { precision: 0.0, recall: 0.0, f }.rounded().f);
    assert_eq!(rounded, [0.0312, 0.0938, 0.0013, 0.0037, 0.1235, 1.0]);
    for f in (0..=20_000).map(|halves| f64::from(halves) / 20_000.0) {
        let printed: f64 = format!("{f:.4}").parse().unwrap();
        assert_eq!(Scores { precision: 0.0, recall: 0.0, f }.rounded().f, printed);
    }
}

#[test]
fn unequal_lengths_and_a_senseless_beta_are_errors() {
    let unequal = Counts::from_labels(&[true], &[true, false]);
    assert_eq!(unequal, Err(Error::UnequalLengths { expected: 1, found: 2 }));
    for beta in [f64::NAN, f64::INFINITY, -1.0, 1e300] {
        assert!(matches!(Beta::new(beta), Err(Error::Beta(_))));
    }
}

#[test]
fn a_summary_needs_finite_scores_and_two_for_a_deviation() {
    assert_eq!(Summary::of([0.5]), Ok(Summary { runs: 1, mean: 0.5, deviation: None }));
    assert_eq!(Summary::of([]), Err(Error::NoScores));
    assert!(matches!(Summary::of([0.5, f64::NAN]), Err(Error::NotFinite { index: 1, .. })));
}

#[cfg(feature = "serde")]
#[test]
fn serde_uses_the_usual_names_and_checks_beta() {
    let json = r#"{"tp":1,"fp":2,"fn":3}"#;
    assert_eq!(serde_json::to_string(&Counts::new(1, 2, 3)).unwrap(), json);
    assert_eq!(serde_json::from_str::<Counts>(json).unwrap(), Counts::new(1, 2, 3));
    assert!(serde_json::from_str::<Beta>("-1").is_err());
}
