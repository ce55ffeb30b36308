//! Tests through the public interface. They download BART once.

mod parsing;
mod training;

use ud_parser::{Encoder, EncoderOptions, EncoderSource};

/// BART's first `depth` layers, or all.
fn encoder(depth: Option<usize>) -> Encoder {
    Encoder::load(&EncoderSource::default(), &EncoderOptions { depth, ..Default::default() })
        .unwrap()
}

fn split(sentence: &str) -> Vec<&str> {
    sentence.split_whitespace().collect()
}
