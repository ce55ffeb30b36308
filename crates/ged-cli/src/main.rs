//! The `ged` program: arguments and rendering. The logic lives in the libraries.

mod audit;
#[cfg(feature = "models")]
mod check;
mod compare;
mod corpus;
#[cfg(feature = "models")]
mod detector;
#[cfg(feature = "models")]
mod input;
mod io;
mod labels;
#[cfg(feature = "models")]
mod parser;
#[cfg(feature = "models")]
mod runtime;

use std::process::ExitCode;

use clap::Parser;

/// Finds wrong words, and gaps where words are missing, in learners' writing.
#[derive(Parser)]
#[command(name = "ged", version)]
enum Command {
    #[cfg(feature = "models")]
    Check(check::Args),
    #[cfg(feature = "models")]
    Parse(parser::parse::Args),
    /// Train a model on your own annotated files
    #[cfg(feature = "models")]
    #[command(subcommand)]
    Train(Train),
    /// Score a model on annotated files
    #[cfg(feature = "models")]
    #[command(subcommand)]
    Eval(Eval),
    Labels(labels::Args),
    Audit(audit::Args),
    Compare(compare::Args),
}

#[cfg(feature = "models")]
#[derive(clap::Subcommand)]
enum Train {
    Detector(detector::train::Args),
    Parser(parser::train::Args),
}

#[cfg(feature = "models")]
#[derive(clap::Subcommand)]
enum Eval {
    Detector(detector::eval::Args),
    Parser(parser::eval::Args),
}

fn main() -> ExitCode {
    let arguments = compare::translate_errant_flags(std::env::args_os().collect());
    let outcome = match Command::parse_from(arguments) {
        #[cfg(feature = "models")]
        Command::Check(args) => check::run(args),
        #[cfg(feature = "models")]
        Command::Parse(args) => parser::parse::run(args),
        #[cfg(feature = "models")]
        Command::Train(Train::Detector(args)) => detector::train::run(args),
        #[cfg(feature = "models")]
        Command::Train(Train::Parser(args)) => parser::train::run(args),
        #[cfg(feature = "models")]
        Command::Eval(Eval::Detector(args)) => detector::eval::run(args),
        #[cfg(feature = "models")]
        Command::Eval(Eval::Parser(args)) => parser::eval::run(args),
        Command::Labels(args) => labels::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Compare(args) => compare::run(args),
    };
    match outcome {
        Err(error) if !io::is_closed_pipe(&error) => {
            io::note_error(&error);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
