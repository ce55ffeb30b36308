use std::fs;
use std::path::PathBuf;

use ud_syntax::{FeatureSet, Reader, Tree, Value, Word};

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GED_DATA").expect("GED_DATA names the corpora")).join(path)
}

#[test]
#[ignore = "needs GED_DATA"]
fn real_treebanks_are_written_back_unchanged() {
    for name in [
        "ud-english-ewt/en_ewt-ud-dev.conllu",
        "tle/en_esl-ud-test.conllu",
        "ud-russian/gsd-r2.16/ru_gsd-ud-dev.conllu",
    ] {
        let sentences = Reader::from_path(data(name)).unwrap();
        let written: String = sentences.map(|sentence| sentence.unwrap().to_string()).collect();
        assert!(written == fs::read_to_string(data(name)).unwrap(), "{name}");
    }
}

/// Walks to the root from one word, and scans the whole sentence at each step.
fn naive_depth(words: &[Word], mut id: usize) -> usize {
    let is_finite = |word: &Word| word.features.contains("VerbForm=Fin");
    let mut depth = 0;
    while id != 0 {
        let word = &words[id - 1];
        let is_clause = ["advcl", "acl:relcl", "ccomp"].contains(&&*word.relation)
            || word.relation.starts_with("csubj");
        let is_auxiliary = |other: &&Word| {
            other.head == Some(id) && ["aux", "aux:pass", "cop"].contains(&&*other.relation)
        };
        if is_clause && (is_finite(word) || words.iter().filter(is_auxiliary).any(is_finite)) {
            depth += 1;
        }
        id = word.head.unwrap();
    }
    depth
}

#[test]
#[ignore = "needs GED_DATA"]
fn on_gold_trees_depth_is_the_naive_one_and_no_relation_is_unknown() {
    let features = FeatureSet::builtin();
    let mut deepest = 0;
    for sentence in Reader::from_path(data("ud-english-ewt/en_ewt-ud-train.conllu")).unwrap() {
        let tree = Tree::try_from(sentence.unwrap()).unwrap();
        let naive: Vec<_> =
            (1..=tree.words().len()).map(|id| naive_depth(tree.words(), id)).collect();
        assert_eq!(tree.clause_depths(), naive);
        assert_eq!(tree.has_finite_subordinate_clause(), naive.iter().any(|depth| *depth > 0));
        deepest = naive.into_iter().fold(deepest, usize::max);

        let values = features.values(&tree).unwrap();
        let (_, relations) = values.iter().find(|(name, _)| *name == "relation").unwrap();
        assert!(!relations.contains(&Value::Unknown));
    }
    assert!(deepest >= 4);
}
