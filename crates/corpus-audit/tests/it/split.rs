use std::collections::BTreeSet;

use corpus_audit::{Error, Reason, Split, hold_out, remove_overlap};
use proptest::prelude::*;

use crate::{corpus, crowded_corpus, grouped, overlap, seeded, texts};

fn numbered(count: usize) -> Vec<String> {
    (0..count).map(|number| number.to_string()).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_hold_out_shares_nothing_and_loses_nothing(corpus in crowded_corpus(), share in 0.01..0.99, seed: u64) {
        let mut all = texts(&corpus);
        match hold_out(corpus, &Split { share, seed, at_most: None }) {
            Ok(parts) => {
                prop_assert!(!parts.train.is_empty() && !parts.dev.is_empty());
                prop_assert!(!overlap(&parts.train, &parts.dev));
                let mut after = [texts(&parts.train), texts(&parts.dev)].concat();
                after.extend(parts.removed.iter().map(|removal| removal.entry.tokens().join(" ")));
                all.sort();
                after.sort();
                prop_assert_eq!(after, all);
            }
            Err(error) => {
                let too_little = matches!(error, Error::TooLittle { .. } | Error::OneGroup);
                prop_assert!(too_little);
            }
        }
    }
}

#[test]
fn the_seed_decides_and_the_order_of_the_files_does_not() {
    let mut rows: Vec<_> = (0..300).map(|n| ((n / 3).to_string(), n.to_string())).collect();
    let dev = |rows: &[_], seed| {
        let parts = hold_out(grouped(rows), &Split { seed, ..Split::default() }).unwrap();
        BTreeSet::from_iter(texts(&parts.dev))
    };
    let first = dev(&rows, 1);
    assert_eq!(first.len(), 30);
    assert_ne!(dev(&rows, 2), first);
    rows.reverse();
    assert_eq!(dev(&rows, 1), first);
}

#[test]
fn without_groups_neighbours_stay_together() {
    let split = Split { at_most: Some(500), ..Split::default() };
    let parts = hold_out(corpus(&numbered(10_000)), &split).unwrap();
    let held: Vec<usize> = texts(&parts.dev).iter().map(|text| text.parse().unwrap()).collect();
    assert_eq!(held.len(), 500);
    assert!((2..=5).contains(&held.chunk_by(|a, b| a + 1 == *b).count()));
}

#[test]
fn too_little_is_an_error() {
    let error = |corpus| hold_out(corpus, &Split::default()).unwrap_err();
    assert!(matches!(error(corpus(&numbered(0))), Error::TooLittle { sentences: 0 }));
    assert!(matches!(error(corpus(&numbered(1))), Error::TooLittle { sentences: 1 }));
    assert!(matches!(error(corpus(&["Again"; 50])), Error::TooLittle { sentences: 50 }));
    assert!(matches!(error(grouped(&[("ana", "One"), ("ana", "Two")])), Error::OneGroup));
    assert_eq!(hold_out(corpus(&numbered(2)), &Split::default()).unwrap().dev.len(), 1);
}

#[test]
fn a_share_lies_between_nothing_and_everything() {
    for share in [0.0, 1.0, -0.5, 10.0, f64::NAN] {
        let outcome = hold_out(corpus(&numbered(20)), &Split { share, ..Split::default() });
        assert!(matches!(outcome, Err(Error::Share(_))));
    }
}

#[test]
fn sources_are_case_folded_and_otherwise_exact() {
    let mut train = corpus(&["Große Straße", "ΟΔΌΣ", "Мой кот", "Мой кот .", "a\u{a0}b", "ab"]);
    let removed =
        remove_overlap(&mut train, &corpus(&["GROSSE STRASSE", "οδός", "мой КОТ", "a b"]));
    assert_eq!(texts(&train), ["Мой кот .", "ab"]);
    assert!(removed.iter().all(|removal| removal.reason == Reason::SharedSource));
}
