use bart_features::{Error, MAX_SENTENCE_BYTES, StateWriter, WINDOW_PIECES, chunks};
use model_runtime::{Precision, seeded};
use ndarray::{Axis, concatenate, s};
use rand::RngExt;

use crate::{largest_difference, load, pieces};

fn random_sentence(words: usize, seed: u64) -> String {
    let choices = ["the", "owl", "sleeped", ",", "unbelievably", "é", "🙂", "in", "barns", "."];
    let mut random = seeded(seed, 0);
    (0..words).map(|_| choices[random.random_range(..choices.len())]).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_sentence_gets_the_same_vectors_alone_and_in_any_batch() {
    let encoder = load("bart-base", Precision::F32);
    let lengths = [5, 0, 1, 5, 40, 5, 300, 17, 2, 40];
    let sentences: Vec<_> = (0..)
        .zip(lengths)
        .map(|(seed, words)| pieces(&encoder, &random_sentence(words, seed)))
        .collect();
    let together = encoder.encode(&sentences).unwrap();
    assert_eq!(together.lengths(), lengths);

    let mut file = StateWriter::temporary(encoder.width(), encoder.runtime()).unwrap();
    for sentence in sentences.chunks(1) {
        file.append(&encoder.encode(sentence).unwrap()).unwrap();
    }
    assert!(largest_difference(&file.finish().unwrap().to_array(), &together.to_array()) < 1e-3);
}

#[test]
fn a_long_sentence_takes_each_end_from_a_full_window() {
    let encoder = load("bart-base", Precision::F32);
    let words: Vec<_> = ["we", "see", "a", "red", "boat", "and", "then"].repeat(50);
    let encode = |words: &[&str]| {
        let pieces = encoder.tokenizer().pieces(words).unwrap();
        assert_eq!(pieces.ids().len(), words.len() + 2, "each word is one piece");
        encoder.encode(&[pieces]).unwrap().to_array()
    };
    let window = WINDOW_PIECES - 2;
    let (first, last) = (encode(&words[..window]), encode(&words[words.len() - window..]));
    let joined = concatenate![Axis(0), first.slice(s![..206, ..]), last.slice(s![-144.., ..])];
    assert!(largest_difference(&encode(&words), &joined) < 1e-3);
}

#[test]
fn every_word_gets_a_vector_and_nothing_gets_none() {
    let encoder = load("bart-base", Precision::F32);
    let odd = encoder.tokenizer().pieces(&["", " ", "\u{200b}", "two words", "\0"]).unwrap();
    let vectors = encoder.encode(&[odd]).unwrap().to_array();
    assert_eq!(vectors.nrows(), 5);
    assert!(vectors.rows().into_iter().all(|row| (row.std(0.0) - 1.0).abs() < 0.01));

    assert_eq!(encoder.encode(&[]).unwrap().to_array().dim(), (0, 768));
    let empty = StateWriter::temporary(768, encoder.runtime()).unwrap().finish().unwrap();
    assert_eq!(empty.to_array().dim(), (0, 768));
    let huge = encoder.tokenizer().pieces(&["x".repeat(MAX_SENTENCE_BYTES)]);
    assert!(matches!(huge, Err(Error::SentenceTooLong(_))));
}

#[test]
fn chunks_keep_every_sentence_in_order() {
    let encoder = load("bart-base", Precision::F32);
    let sentences: Vec<_> =
        (0..400).map(|seed| pieces(&encoder, &random_sentence(60, seed))).collect();
    assert!((2..6).contains(&chunks(&sentences).count()));
    assert!(chunks(&sentences).flatten().eq(&sentences));
}
