//! Times `Detector` one sentence a call, from one thread and from eight, for `check.py`.
//!
//! `cargo bench --workspace --bench calls -- /absolute/path/to/SENTENCES.txt ROUNDS`

use std::error::Error;
use std::time::Instant;
use std::{env, fs, thread};

use ged_detector::{CheckOptions, Detector, TokenizedSentence};

const THREADS: usize = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).filter(|word| word != "--bench").collect();
    let [path, rounds] = &arguments[..] else { return Ok(()) };
    let (text, rounds) = (fs::read_to_string(path)?, rounds.parse()?);
    let lines: Vec<_> = text.lines().collect();

    ged_detector::set_threads(None);
    let detector = Detector::research_english()?;
    let seconds = |lines: &[&str]| {
        let start = Instant::now();
        let sentences = lines.iter().map(|line| TokenizedSentence::from_tokens(line.split(' ')));
        detector.check_sentences(sentences, &CheckOptions::default()).expect("they are sentences");
        start.elapsed().as_secs_f64()
    };
    let singly = |lines: &[&str]| lines.chunks(1).map(seconds).collect::<Vec<_>>();
    let together = || {
        let start = Instant::now();
        thread::scope(|scope| {
            for share in lines.chunks(lines.len().div_ceil(THREADS)) {
                scope.spawn(|| singly(share));
            }
        });
        start.elapsed().as_secs_f64()
    };

    let total = |times: &[f64]| times.iter().sum::<f64>();
    let all = (0..rounds).map(|_| singly(&lines));
    let mut times = all.min_by(|a, b| total(a).total_cmp(&total(b))).ok_or("no rounds")?;
    times.sort_by(f64::total_cmp);
    let speed = |time: &dyn Fn() -> f64| {
        (0..rounds).map(|_| lines.len() as f64 / time()).fold(0.0, f64::max)
    };
    let figures = serde_json::json!({
        "median_ms": 1e3 * times[times.len() / 2],
        "p99_ms": 1e3 * times[times.len() * 99 / 100],
        "one_thread": speed(&|| total(&times)),
        "eight_threads": speed(&together),
        "one_call": speed(&|| seconds(&lines)),
    });
    println!("{figures}");
    Ok(())
}
