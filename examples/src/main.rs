//! The `study` program: published experiments, repeated with the libraries' public interfaces.

mod detection;
mod files;
mod hardware;
mod progress;

use std::process::ExitCode;

use clap::Parser;

/// Repeats a published experiment.
#[derive(Parser)]
#[command(name = "study")]
enum Study {
    Detection(detection::Args),
}

fn main() -> ExitCode {
    let outcome = match Study::parse() {
        Study::Detection(args) => detection::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            progress::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
