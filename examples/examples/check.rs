//! Prints what the built-in detector finds in a sentence.
//!
//! ```sh
//! cargo run --release --example check -- "She is teacher and she go home."
//! ```

use ged_detector::Detector;

fn main() -> anyhow::Result<()> {
    let text = std::env::args().skip(1).collect::<Vec<_>>().join(" ");
    let detector = Detector::research_english()?;
    for flag in detector.check(&text)?.flags() {
        println!("{:?}: {} ({:.2})", &text[flag.anchor().bytes()], flag.message(), flag.score());
    }
    Ok(())
}
