//! The crate's laws, and its answers on cases that were worked by hand or by other tools.

mod bootstrap;
mod counts;
mod detection;
mod edits;
mod tags;
mod thresholds;

use ged_metrics::Counts;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1337),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn any_counts() -> impl Strategy<Value = Counts> {
    (0..30_u64, 0..30_u64, 0..30_u64).prop_map(|(tp, fp, fn_)| Counts::new(tp, fp, fn_))
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}
