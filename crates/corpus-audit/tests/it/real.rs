use std::path::PathBuf;

use corpus_audit::{Release, Similarity, assign_documents, near_duplicates};
use learner_text::{BeaDocument, Corpus, Entry};

use crate::near::{grams, jaccard};
use crate::texts;

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GED_DATA").expect("GED_DATA names the corpora")).join(path)
}

#[test]
#[ignore = "needs GED_DATA"]
fn a_filtered_corpus_keeps_its_writers() {
    let files = ["fce/m2/fce.dev.gold.bea19.m2", "fce/json/fce.dev.json"].map(data);
    let whole = Release::from_paths(&files).unwrap().into_partition("dev").unwrap();
    let expected = whole.corpus().clone().extract(|entry| entry.tokens().len() > 12);

    let mut filtered =
        Corpus::from_path(&files[0]).unwrap().extract(|entry| entry.tokens().len() > 12);
    assign_documents(&mut filtered, &BeaDocument::read_path(&files[1]).unwrap()).unwrap();
    assert!(filtered.len() > 1000);
    assert!(
        filtered.entries().iter().map(Entry::group).eq(expected.entries().iter().map(Entry::group))
    );
}

#[test]
#[ignore = "needs GED_DATA"]
fn the_search_finds_what_comparing_every_pair_does() {
    let is_short = |entry: &Entry| {
        let text = entry.tokens().concat();
        text.is_ascii() && text.contains(char::is_alphabetic) && entry.tokens().len() < 9
    };
    let mut ours =
        Corpus::from_path(data("fce/m2/fce.dev.gold.bea19.m2")).unwrap().extract(is_short);
    let mut is_even = false;
    let theirs = ours.extract(|_| {
        is_even = !is_even;
        is_even
    });
    let others: Vec<_> = texts(&theirs).iter().map(|text| grams(text)).collect();
    let has_one = |one: &_| others.iter().any(|other| jaccard(one, other) >= 0.5);
    let expected = texts(&ours).iter().map(|text| grams(text)).filter(has_one).count();
    assert!(expected > 50);
    assert_eq!(near_duplicates(&ours, &theirs, Similarity::new(0.5).unwrap()).len(), expected);
}
