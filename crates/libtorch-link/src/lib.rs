//! The build script of a program that links libtorch.
//!
//! Link arguments do not pass from a library to its dependents, so every package with a binary,
//! test, example or benchmark that uses libtorch has to ask for them itself. Add this crate under
//! `[build-dependencies]`, and make this the body of `main` in `build.rs`:
//!
//! ```no_run
//! libtorch_link::link();
//! ```
//!
//! The program then runs from any folder with an empty environment, as long as libtorch stays
//! where it was at build time.

mod install;
mod linker;

use std::env;
use std::ffi::OsString;

use install::Install;

/// The one libtorch version that our `tch` accepts.
const VERSION: &str = include_str!("../libtorch-version").trim_ascii();

/// Checks libtorch's version, and lets the calling package's programs find it when they start.
///
/// libtorch is looked for as `torch-sys` looks for it: in Python's `torch` package if
/// `LIBTORCH_USE_PYTORCH` is set, else in `LIBTORCH`, else in `/usr`. If it is missing or has
/// another version, the build fails with a message that says what to do.
///
/// Linux and macOS get an rpath. Windows has none, so the DLLs are put beside the programs.
/// On docs.rs, which has no libtorch, this does nothing.
pub fn link() {
    if watched_variable("DOCS_RS").is_some() {
        return;
    }
    if let Err(problem) = try_link() {
        for line in problem.lines() {
            println!("cargo::error={line}");
        }
    }
}

fn try_link() -> Result<(), String> {
    let install = Install::find(watched_variable)?;
    println!("cargo::rerun-if-changed={}", install.version_header.display());
    if watched_variable("LIBTORCH_BYPASS_VERSION_CHECK").is_none() {
        install.check_version()?;
    }
    let target_os = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    for argument in linker::arguments(&target_os, &install.libraries) {
        println!("cargo::rustc-link-arg={argument}");
    }
    if target_os == "windows" {
        let out_dir = env::var_os("OUT_DIR").unwrap_or_default();
        linker::place_dlls(&install.libraries, out_dir.as_ref())
            .map_err(|error| format!("cannot put libtorch's DLLs beside the program: {error}"))?;
    }
    Ok(())
}

/// Reads an environment variable, and has cargo run the build script again when it changes.
fn watched_variable(name: &str) -> Option<OsString> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name)
}
