//! The detector on the real encoder, as an application uses it.

mod checking;
mod training;

use std::sync::LazyLock;

use ged_detector::{CheckOptions, Detector, Report, TokenizedSentence};

static ENGLISH: LazyLock<Detector> = LazyLock::new(|| Detector::research_english().unwrap());

fn tokenized(sentence: &str) -> TokenizedSentence {
    TokenizedSentence::from_tokens(sentence.split_whitespace())
}

fn check(detector: &Detector, sentences: &[&str]) -> Report {
    let sentences = sentences.iter().copied().map(tokenized);
    detector.check_sentences(sentences, &CheckOptions::default()).unwrap()
}

/// Every score of the report, in reading order.
fn scores(report: &Report) -> Vec<f32> {
    let sentences = report.sentences().iter();
    sentences.flat_map(|sentence| sentence.scores().iter().map(|(_, &score)| score)).collect()
}

fn assert_close(left: &[f32], right: &[f32], tolerance: f32) {
    assert_eq!(left.len(), right.len());
    let worst =
        left.iter().zip(right).map(|(left, right)| (left - right).abs()).fold(0.0, f32::max);
    assert!(worst <= tolerance, "scores differ by {worst}");
}
