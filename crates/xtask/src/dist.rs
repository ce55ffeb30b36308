//! An archive of `ged` that runs on a machine with neither Rust nor Python.

mod libraries;
mod licences;

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cargo::{Workspace, output, wait};
use libraries::Wheels;

const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "share/bash-completion/completions/ged"),
    ("zsh", "share/zsh/site-functions/_ged"),
    ("fish", "share/fish/vendor_completions.d/ged.fish"),
];

/// Builds the program and packs it. The archive's path is all that goes to standard output.
pub fn make(workspace: &Workspace) -> Result<()> {
    ensure!(OS == "linux", "an archive can be made only on Linux, not on {OS}");
    let wheels = Wheels::locate()?;
    workspace.build("ged", &[])?;
    let metadata = workspace.metadata()?;
    let target = metadata["target_directory"].as_str().context("cargo names no target folder")?;
    let (built, folder) = (Path::new(target).join("release/ged"), Path::new(target).join("dist"));

    let name = format!("ged-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    eprintln!("Packing {name}");
    fs::create_dir_all(&folder)?;
    let draft = tempfile::tempdir_in(&folder)?;
    let root = draft.path().join(&name);
    let program = root.join("bin/ged");
    wheels.bundle(&built, &program, &root.join("lib/ged"))?;

    // Running the copy also shows that it starts with only the libraries beside it.
    let ged = || Command::new(&program);
    wait(ged().arg("manual").arg(root.join("share/man/man1")))?;
    for (shell, file) in COMPLETIONS {
        fs::write(with_parents(root.join(file))?, output(ged().args(["completions", shell]))?)?;
    }
    let documents = root.join("share/doc/ged");
    licences::collect(&workspace.root, &wheels, &metadata, &documents.join("licences"))?;
    for page in ["README.md", "docs"] {
        copy_files(&workspace.root.join(page), &documents.join(page), |_| true)?;
    }

    let (packed, archive) = (draft.path().join("packed"), folder.join(format!("{name}.tar.gz")));
    let mut tar = Command::new("tar");
    // gzip, since every machine and Spark can unpack it.
    tar.args(["--create", "--use-compress-program=gzip --fast", "--sort=name"]);
    tar.args(["--owner=0", "--group=0", "--numeric-owner", "--mode=u+w,go-w,a+rX"]);
    wait(tar.arg("--file").arg(&packed).arg("--directory").arg(draft.path()).arg(&name))?;
    fs::rename(packed, &archive)?;
    println!("{}", archive.display());
    Ok(())
}

fn with_parents(file: PathBuf) -> Result<PathBuf> {
    let folder = file.parent().unwrap_or(&file);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(file)
}

fn copy(from: &Path, to: PathBuf) -> Result<()> {
    fs::copy(from, with_parents(to)?).with_context(|| format!("cannot copy {}", from.display()))?;
    Ok(())
}

/// Copies a file, or those under a folder, if their names are wanted. Returns how many were.
fn copy_files(from: &Path, to: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<usize> {
    let mut count = 0;
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry?;
        if entry.file_type().is_file() && is_wanted(&entry.file_name().to_string_lossy()) {
            let below = entry.path().strip_prefix(from)?;
            copy(entry.path(), to.iter().chain(below).collect())?;
            count += 1;
        }
    }
    Ok(count)
}
