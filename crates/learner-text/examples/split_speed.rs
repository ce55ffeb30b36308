//! Times the splitter on a text file, and on inputs built to slow it down.
//!
//! `cargo run --release -p learner-text --example split_speed -- FILE`

use std::error::Error;
use std::time::Instant;

use learner_text::SentenceReader;
use text_input::Lines;

/// Each is repeated without a break. Time is linear if the speed holds as the input grows.
const AWKWARD: [&str; 12] =
    ["a", "go ", "a,", "a.", "a@", ". \" ", "a\n", "\n", "猫", "\u{301}", "🇯", "क्"];

fn megabytes_a_second(text: &str) -> Result<f64, text_input::Error> {
    let start = Instant::now();
    for sentence in SentenceReader::raw(Lines::from_reader(text.as_bytes(), "input")) {
        std::hint::black_box(sentence?);
    }
    Ok(text.len() as f64 / 1e6 / start.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a UTF-8 text file")?;
    let file = std::fs::read_to_string(&path)?;
    println!("{:>10} {:>10}  input", "1 MB", "8 MB");
    let awkward = AWKWARD.map(|unit| (format!("{unit:?}"), unit));
    for (name, unit) in [(path, file.as_str())].into_iter().chain(awkward) {
        for bytes in [1_000_000, 8_000_000_usize] {
            let text = unit.repeat(bytes.div_ceil(unit.len().max(1)));
            print!("{:>5.0} MB/s ", megabytes_a_second(&text)?);
        }
        println!(" {name}");
    }
    Ok(())
}
