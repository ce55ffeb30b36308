use std::num::NonZeroUsize;
use std::sync::Mutex;

use ged_metrics::{Beta, Bootstrap, Counts, Difference, Error, holm};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{any_counts, assert_near, seeded};

const QUICK: Bootstrap = Bootstrap { replicates: 100, seed: 7, confidence: 0.95, threads: None };

fn f1(sum: Counts) -> f64 {
    sum.f(Beta::ONE)
}

fn system(groups: u64, skill: u64) -> Vec<Counts> {
    (0..groups).map(|i| Counts::new((i * skill) % 7, i % 5, (i + skill) % 4)).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_system_against_itself_has_a_zero_interval(groups in vec(any_counts(), 2..40)) {
        let zero = Difference { estimate: 0.0, low: 0.0, high: 0.0, p_value: 1.0 };
        prop_assert_eq!(QUICK.difference(&groups, &groups, f1), Ok(zero));
    }

    #[test]
    fn swapping_the_systems_mirrors_the_result(pairs in vec((any_counts(), any_counts()), 2..40)) {
        let (a, b): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let (there, back) = (QUICK.difference(&a, &b, f1)?, QUICK.difference(&b, &a, f1)?);
        prop_assert_eq!((there.estimate, there.p_value), (-back.estimate, back.p_value));
        assert_near(there.low, -back.high, 1e-12);
    }

    #[test]
    fn every_resample_has_as_many_groups_as_the_data(groups in 2..300_usize) {
        let ones = vec![Counts::new(1, 0, 0); groups];
        let interval = QUICK.interval(&ones, |sum| sum.tp as f64)?;
        prop_assert_eq!([interval.low, interval.high], [groups as f64; 2]);
    }
}

#[test]
fn threads_never_change_a_result() {
    let (a, b) = (system(400, 2), system(400, 3));
    let run = |threads, seed| {
        let threads = NonZeroUsize::new(threads);
        Bootstrap { replicates: 2001, threads, seed, ..QUICK }.difference(&a, &b, f1).unwrap()
    };
    assert_eq!([run(2, 7), run(64, 7)], [run(1, 7); 2]);
    assert_ne!(run(1, 8), run(1, 7));
}

#[test]
fn a_group_is_drawn_as_often_as_the_binomial_law_says() {
    for (groups, watched) in [(2, 0), (7, 6), (97, 40)] {
        let mut counts = vec![Counts::default(); groups];
        counts[watched].tp = 1;
        let seen = Mutex::new(vec![0; groups + 1]);
        let record = |sum: Counts| {
            seen.lock().unwrap()[sum.tp as usize] += 1;
            0.0
        };
        Bootstrap::default().interval(&counts, record).unwrap();

        let seen = seen.into_inner().unwrap();
        let share = |times: usize| f64::from(seen[times]) / f64::from(seen.iter().sum::<u32>());
        let missed = 1.0 - 1.0 / groups as f64;
        assert_near(share(0), missed.powi(groups as i32), 0.015);
        assert_near(share(1), missed.powi(groups as i32 - 1), 0.015);
    }
}

#[test]
fn a_sum_of_coin_flips_has_the_textbook_interval_and_p_value() {
    // The system wins 60 groups and loses 40, so the difference is 2 Binomial(100, 0.6) - 100.
    let wins = |won: fn(u64) -> bool| (0..100).map(move |i| Counts::new(won(i).into(), 0, 0));
    let (baseline, system): (Vec<_>, Vec<_>) = wins(|i| i >= 60).zip(wins(|i| i < 60)).unzip();
    let gain = Bootstrap::default().difference(&baseline, &system, |sum| sum.tp as f64).unwrap();
    assert_eq!(gain.estimate, 20.0);
    assert_near(gain.low, 0.0, 2.0);
    assert_near(gain.high, 38.0, 2.0);
    assert_near(gain.p_value, 0.0542, 0.01);
}

#[test]
fn all_pairs_meet_the_same_resamples_and_are_corrected_together() {
    let systems = [system(30, 2), system(30, 3), system(30, 7)];
    let pairs = QUICK.compare(&systems, f1).unwrap();
    assert!(pairs.iter().map(|pair| (pair.baseline, pair.system)).eq([(0, 1), (0, 2), (1, 2)]));
    let p_values: Vec<_> = pairs.iter().map(|pair| pair.difference.p_value).collect();
    for (pair, corrected) in pairs.iter().zip(holm(&p_values).unwrap()) {
        let alone = QUICK.difference(&systems[pair.baseline], &systems[pair.system], f1);
        assert_eq!((Ok(pair.difference), pair.holm_p_value), (alone, corrected));
    }
}

#[test]
fn holm_stops_at_one_and_refuses_nan() {
    assert_eq!(holm(&[0.6, 0.7, 0.125]), Ok(vec![1.0, 1.0, 0.375]));
    assert!(matches!(holm(&[f64::NAN]), Err(Error::NotFinite { .. })));
}

#[test]
fn what_cannot_be_resampled_is_an_error() {
    let (two, three) = (system(2, 1), system(3, 1));
    let unequal = Error::UnequalLengths { expected: 2, found: 3 };
    assert_eq!(QUICK.difference(&[], &[], f1), Err(Error::TooFewGroups(0)));
    assert_eq!(QUICK.interval(&two[..1], f1), Err(Error::TooFewGroups(1)));
    assert_eq!(QUICK.difference(&two, &three, f1), Err(unequal.clone()));
    assert_eq!(QUICK.compare(&[&two, &two, &three], f1), Err(unequal));
    assert_eq!(QUICK.compare(&[&two; 0], f1), Err(Error::NoScores));
    assert!(matches!(QUICK.interval(&two, |_| f64::NAN), Err(Error::NotFinite { .. })));
    for replicates in [0, usize::MAX] {
        let bootstrap = Bootstrap { replicates, ..QUICK };
        assert_eq!(bootstrap.interval(&two, f1), Err(Error::Replicates(replicates)));
    }
    for confidence in [0.0, 95.0, f64::NAN] {
        let bootstrap = Bootstrap { confidence, ..QUICK };
        assert!(matches!(bootstrap.interval(&two, f1), Err(Error::Confidence(_))));
    }
}
