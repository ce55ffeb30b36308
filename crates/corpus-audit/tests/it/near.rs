use std::collections::HashSet;

use corpus_audit::{Error, Similarity, near_duplicates};
use proptest::prelude::*;

use crate::{corpus, seeded};

/// The definition, written plainly, for ASCII text.
pub fn grams(text: &str) -> HashSet<String> {
    let letters: Vec<_> = text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    letters.windows(letters.len().clamp(1, 4)).map(String::from_iter).collect()
}

pub fn jaccard(one: &HashSet<String>, other: &HashSet<String>) -> f64 {
    let shared = one.intersection(other).count();
    shared as f64 / (one.len() + other.len() - shared) as f64
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_pair_is_false_and_no_clear_one_is_missed(
        [ours, theirs] in prop::array::uniform2(prop::collection::vec("[abA]{1,9}( [ab.]{1,4})?", 0..20)),
        at_least in 0.5..=1.0,
    ) {
        let found = near_duplicates(&corpus(&ours), &corpus(&theirs), Similarity::new(at_least).unwrap());
        for pair in &found {
            prop_assert!(pair.similarity >= at_least);
            prop_assert_eq!(pair.similarity, jaccard(&grams(&ours[pair.sentence]), &grams(&theirs[pair.other])));
        }
        for (index, text) in ours.iter().enumerate() {
            if theirs.iter().any(|other| jaccard(&grams(text), &grams(other)) >= (at_least + 0.1).min(1.0)) {
                prop_assert!(found.iter().any(|pair| pair.sentence == index));
            }
        }
    }
}

#[test]
fn scripts_without_spaces_work_and_punctuation_alone_is_no_duplicate() {
    let ours =
        corpus(&["?", "きのう友だちと駅の近くの新しい店でおいしいラーメンを食べます", "雨です"]);
    let theirs = corpus(&[
        "!",
        "雪です",
        "きのう 友だち と 駅の近くの新しい店でおいしいラーメンを食べました",
    ]);
    let found = near_duplicates(&ours, &theirs, Similarity::default());
    assert_eq!(found.iter().map(|pair| (pair.sentence, pair.other)).collect::<Vec<_>>(), [(1, 2)]);
}

#[test]
fn a_threshold_out_of_range_is_an_error() {
    for text in ["0.2", "70", "NaN", "high"] {
        assert!(matches!(text.parse::<Similarity>(), Err(Error::Similarity(_))));
    }
}
