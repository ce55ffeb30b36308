//! Times the paired bootstrap for `benches/bootstrap.py`, which supplies the counts.
//!
//! Standard input has a line for each group: TP, FP and FN of the baseline, then of the system.

use std::error::Error;
use std::io;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use ged_metrics::{Beta, Bootstrap, Counts};

fn main() -> Result<(), Box<dyn Error>> {
    // A plain `cargo bench` or `cargo test --all-targets` has no counts to give.
    if !std::env::args().any(|argument| argument == "--stdin") {
        return Ok(());
    }
    let text = io::read_to_string(io::stdin())?;
    let numbers: Vec<u64> = text.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let (baseline, system): (Vec<_>, Vec<_>) = numbers
        .chunks_exact(6)
        .map(|row| (Counts::new(row[0], row[1], row[2]), Counts::new(row[3], row[4], row[5])))
        .unzip();

    for threads in [NonZeroUsize::new(1), None] {
        let bootstrap = Bootstrap { threads, ..Bootstrap::default() };
        let run = || bootstrap.difference(&baseline, &system, |sum| sum.f(Beta::ONE));
        let difference = run()?;
        let mut best = Duration::MAX;
        for _ in 0..9 {
            let start = Instant::now();
            std::hint::black_box(run()?);
            best = best.min(start.elapsed());
        }
        println!("{} {} {}", best.as_secs_f64(), difference.low, difference.high);
    }
    Ok(())
}
