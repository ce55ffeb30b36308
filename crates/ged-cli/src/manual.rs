//! `ged completions` and `ged manual`: the program's help, for shells and for `man`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

/// Print a script that has your shell complete ged's commands and options
#[derive(clap::Args)]
pub struct Completions {
    /// The shell that will read it
    shell: clap_complete::Shell,
}

/// Write a manual page for each command
#[derive(clap::Args)]
pub struct Pages {
    /// The folder for them, such as ~/.local/share/man/man1
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn print_completions(args: Completions, mut program: clap::Command) -> anyhow::Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "ged", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

pub fn write_pages(args: Pages, program: clap::Command) -> anyhow::Result<()> {
    std::fs::create_dir_all(&args.folder)
        .and_then(|()| clap_mangen::generate_to(program, &args.folder))
        .with_context(|| format!("cannot write to {}", args.folder.display()))
}
