use std::path::PathBuf;

use m2_labels::{Annotator, Labels, TsvReader};

use crate::{read_m2, write_m2};

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GED_DATA").expect("GED_DATA names the corpora")).join(path)
}

#[test]
#[ignore = "needs GED_DATA"]
fn fce_test_has_its_known_counts() {
    let text = std::fs::read_to_string(data("fce/m2/fce.test.gold.bea19.m2")).unwrap();
    let labels: Vec<_> = read_m2(&text).unwrap().iter().map(|s| s.labels(Annotator(0))).collect();
    let count =
        |view: fn(&Labels) -> Vec<bool>| labels.iter().flat_map(view).filter(|&l| l).count();
    assert_eq!(labels.len(), 2_695);
    assert_eq!(labels.iter().map(|labels| labels.words().len()).sum::<usize>(), 41_932);
    assert_eq!(count(|labels| labels.words().to_vec()), 5_165);
    assert_eq!(count(|labels| labels.gaps().to_vec()), 984);
    assert_eq!(count(|labels| labels.folded().collect()), 5_988);
}

#[test]
#[ignore = "needs GED_DATA"]
fn real_m2_files_are_written_back_unchanged() {
    for path in [
        "wi+locness/m2/A.train.gold.bea19.m2",
        "wi+locness/m2/ABCN.dev.gold.bea19.m2",
        "system-outputs/UEDIN-MS.m2",
        "russian-learner/gera/GERA.train.m2",
    ] {
        let text = std::fs::read_to_string(data(path)).unwrap();
        assert!(write_m2(&read_m2(&text).unwrap()).trim_end() == text.trim_end(), "{path}");
    }
}

#[test]
#[ignore = "needs GED_DATA"]
fn multiged_files_are_read_with_their_quotes_unescaped() {
    for (path, tokens) in
        [("multiged/en_fce_dev.tsv", 34_748), ("multiged/it_merlin_dev.tsv", 9_144)]
    {
        let sentences: Vec<_> =
            TsvReader::from_path(data(path)).unwrap().map(Result::unwrap).collect();
        let words: Vec<_> = sentences.iter().flat_map(|sentence| sentence.tokens()).collect();
        assert_eq!(words.len(), tokens);
        assert!(words.iter().any(|word| *word == "\""));
        assert!(!words.iter().any(|word| word.contains("\\\"")));
    }
}
