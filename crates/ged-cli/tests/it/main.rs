//! Runs the `ged` program as a user does.

#[cfg(feature = "models")]
mod annotator;
mod audit;
#[cfg(feature = "research-models")]
mod check;
mod compare;
mod edits;
#[cfg(all(unix, feature = "models"))]
mod fetch;
mod labels;
#[cfg(feature = "models")]
mod language_model;
mod manual;
#[cfg(feature = "models")]
mod parser;
mod sercl;
mod types;
#[cfg(unix)]
mod writing;

use std::path::PathBuf;
use std::process::Command;

/// The program, ready for arguments.
fn ged() -> Command {
    Command::new(env!("CARGO_BIN_EXE_ged"))
}

/// The program, whose writes fail once a file has a few kilobytes.
#[cfg(unix)]
fn ged_on_full_disk() -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_ged")]);
    shell
}

/// The Python that has `errant`: the one beside its command, or else the one on PATH.
fn python() -> Command {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let beside = std::env::split_paths(&path)
        .find_map(|folder| folder.join("errant_compare").canonicalize().ok())
        .expect("errant_compare is on PATH")
        .with_file_name("python3");
    if beside.exists() { Command::new(beside) } else { Command::new("python3") }
}

/// A file among the real corpora.
fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GED_DATA").expect("GED_DATA names the corpora")).join(path)
}

/// A temporary file whose name ends in `suffix`.
fn file(suffix: &str, content: impl AsRef<[u8]>) -> tempfile::TempPath {
    let path = tempfile::NamedTempFile::with_suffix(suffix).unwrap().into_temp_path();
    std::fs::write(&path, content).unwrap();
    path
}

/// Standard output of a command that must succeed.
fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Standard error of a command that must succeed.
fn notes(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    notes
}

/// Standard error of a command that must fail without a panic.
fn failure(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{:?}: {message}", output.status);
    message
}
