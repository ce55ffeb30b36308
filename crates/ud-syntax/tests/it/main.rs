//! Tests through the public interface.

mod conllu;
mod features;
mod treebanks;
mod trees;

use proptest::test_runner::{Config, RngSeed};
use ud_syntax::{Error, Reader, Sentence, Word};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

fn read(text: &str) -> Result<Vec<Sentence>, Error> {
    Reader::from_reader(text.as_bytes(), "in.conllu").collect()
}

/// Words named `w1`, `w2` and so on, with these values of HEAD.
fn with_heads(heads: &[usize]) -> Sentence {
    let word = |(&head, id)| Word { head: Some(head), ..Word::new(format!("w{id}")) };
    Sentence::new(heads.iter().zip(1..).map(word).collect())
}
