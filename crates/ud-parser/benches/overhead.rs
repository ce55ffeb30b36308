//! What parsing adds to the encoder's time.
//!
//! ```text
//! cargo bench -p ud-parser --bench overhead -- /absolute/path/to/FILE.conllu
//! ```

use std::error::Error;
use std::time::Instant;

use bart_features::{Encoder, EncoderOptions, chunks};
use ud_parser::{ParserModel, StateParser};
use ud_syntax::{Reader, Sentence};

const ROUNDS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let blocks: Vec<_> =
        Reader::from_path(path.ok_or("name a CoNLL-U file")?)?.collect::<Result<_, _>>()?;
    let sentences: Vec<_> = blocks.iter().map(Sentence::forms).collect();

    model_runtime::set_threads(None);
    let model = ParserModel::english()?;
    let encoder = Encoder::load_matching(model.encoder(), None, &EncoderOptions::default())?;
    let parser = StateParser::new(&model, encoder.runtime())?;
    let pieces = sentences.iter().map(|words| encoder.tokenizer().pieces(words));
    let pieces: Vec<_> = pieces.collect::<Result<_, _>>()?;

    let singles = pieces.chunks(1).take(200).collect();
    for (name, groups) in
        [("whole file", chunks(&pieces).collect::<Vec<_>>()), ("one at a time", singles)]
    {
        let (mut encoding, mut both, mut done) = (0.0, 0.0, 0);
        for group in groups {
            let group_sentences = &sentences[done..][..group.len()];
            // Taking turns exposes the two to the same noise.
            let mut best = [f64::INFINITY; 2];
            for _ in 0..ROUNDS {
                let start = Instant::now();
                encoder.encode(group)?;
                let middle = Instant::now();
                parser.parse(group_sentences, &encoder.encode_layers(group, parser.layers())?)?;
                best = [
                    best[0].min((middle - start).as_secs_f64()),
                    best[1].min(middle.elapsed().as_secs_f64()),
                ];
            }
            (encoding, both, done) = (encoding + best[0], both + best[1], done + group.len());
        }
        let words = sentences[..done].iter().map(Vec::len).sum::<usize>() as f64;
        println!(
            "{name}: {:.0} words/s encoded, {:.0} encoded and parsed; parsing adds {:.1}%",
            words / encoding,
            words / both,
            100.0 * (both / encoding - 1.0),
        );
    }
    Ok(())
}
