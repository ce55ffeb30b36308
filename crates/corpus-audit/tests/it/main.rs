//! The crate through its public interface.

mod documents;
mod files;
mod folds;
mod near;
mod protocol;
mod real;
mod split;

use corpus_audit::assign_groups;
use learner_text::Corpus;
use m2_labels::Sentence;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 128,
        ..Config::default()
    }
}

fn corpus(sentences: &[impl AsRef<str>]) -> Corpus {
    sentences.iter().map(|text| Sentence::new(text.as_ref().split(' '))).collect()
}

/// A corpus from pairs of a group and a sentence.
fn grouped(rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> Corpus {
    let (groups, sentences): (Vec<_>, Vec<_>) = rows.iter().map(|(a, b)| (a, b)).unzip();
    let mut corpus = corpus(&sentences);
    assign_groups(&mut corpus, &groups).unwrap();
    corpus
}

fn texts(corpus: &Corpus) -> Vec<String> {
    corpus.entries().iter().map(|entry| entry.tokens().join(" ")).collect()
}

/// So few writers and words that any two such corpora overlap.
fn crowded_corpus() -> impl Strategy<Value = Corpus> {
    let row = ("[a-t]", "[abAB]{1,2}( [a-c]{1,2}){0,2}");
    prop::collection::vec(row, 0..40).prop_map(|rows| grouped(&rows))
}

/// Whether they share a group or a source, worked out without the crate's help.
fn overlap(one: &Corpus, other: &Corpus) -> bool {
    one.entries().iter().any(|a| {
        other.entries().iter().any(|b| {
            a.group().is_some() && a.group() == b.group()
                || a.tokens().join(" ").eq_ignore_ascii_case(&b.tokens().join(" "))
        })
    })
}
