use proptest::prelude::*;
use ud_syntax::{Accuracy, Sentence, Tree, TreeError, Word};

use crate::{seeded, with_heads};

#[test]
fn what_is_no_tree_says_why() {
    let error = |heads| Tree::try_from(with_heads(heads)).unwrap_err();
    assert_eq!(error(&[0, 3, 2]), TreeError::Cycle { id: 2 });
    assert_eq!(error(&[0, 0]), TreeError::SecondRoot { id: 2 });
    assert_eq!(error(&[0, 3]), TreeError::HeadOutOfRange { id: 2, head: 3 });
    assert_eq!(
        Tree::try_from(Sentence::new(vec![Word::new("a")])),
        Err(TreeError::NoHead { id: 1 })
    );
}

#[test]
fn a_very_deep_tree_needs_no_stack() {
    let tree = Tree::try_from(with_heads(&(0..100_000).collect::<Vec<_>>())).unwrap();
    assert_eq!(tree.clause_depths(), vec![0; 100_000]);
}

#[test]
fn accuracy_ignores_subtypes_special_features_and_absent_lemmas() {
    let word = |features: &str, relation: &str, lemma: &str| {
        let [features, relation, lemma] = [features, relation, lemma].map(String::from);
        Word { features, relation, lemma, head: Some(0), ..Word::new("a") }
    };
    let gold =
        [word("Case=Nom|Number=Sing|Typo=Yes", "obl:agent", "_"), word("Case=Nom", "obj", "a")];
    let parsed = [word("Number=Sing|Case=Nom", "obl", "x"), word("Case=Acc", "iobj", "x")];
    let mut accuracy = Accuracy::default();
    accuracy.add(&parsed, &gold).unwrap();
    assert_eq!(
        accuracy,
        Accuracy { words: 2, upos: 2, xpos: 2, features: 1, lemmas: 1, uas: 2, las: 1 }
    );
    assert!(accuracy.add(&parsed[..1], &gold).is_err());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_tree_has_one_root_that_every_word_reaches(heads in prop::collection::vec(0..5_usize, 1..5)) {
        let up = |id: usize, _| if id == 0 { Some(0) } else { heads.get(id - 1).copied() };
        let is_tree = heads.iter().filter(|head| **head == 0).count() == 1
            && (1..=heads.len()).all(|id| heads.iter().try_fold(id, up) == Some(0));
        prop_assert_eq!(Tree::try_from(with_heads(&heads)).is_ok(), is_tree);
    }
}
