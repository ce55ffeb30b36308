//! Keeping libtorch once in the user's cache, and pointing `.libtorch` at it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::{Context, Result, ensure};

use crate::cargo::Workspace;
use crate::wheel::{self, Flavour};

/// `.cargo/config.toml` makes this the default of `LIBTORCH`.
const LINK: &str = ".libtorch";

/// Fetches libtorch, unless it is there already or the user has brought their own.
pub fn ensure(workspace: &Workspace) -> Result<()> {
    let link = workspace.root.join(LINK);
    if users_variable(&link).is_some() {
        return Ok(());
    }
    let target = fs::read_link(&link).unwrap_or_default();
    let folder = target.parent().unwrap_or(&target);
    match Flavour::of_folder(folder) {
        // A link of ours may lead to an older version, or into a cache that was cleared.
        Some(flavour) if !link.exists() || !folder.ends_with(flavour.folder_name()) => {
            choose(workspace, flavour)
        }
        None if !link.exists() => choose(workspace, Flavour::Cpu),
        _ => Ok(()),
    }
}

/// Points `.libtorch` at the cached libtorch of this flavour, fetching it first if need be.
pub fn choose(workspace: &Workspace, flavour: Flavour) -> Result<()> {
    let link = workspace.root.join(LINK);
    if let Some(variable) = users_variable(&link) {
        eprintln!("{variable} is set, so your own libtorch is used. Unset it to have one fetched.");
        return Ok(());
    }
    let shown = link.display();
    ensure!(link.is_symlink() || !link.exists(), "{shown} is not a link: move it away first");

    let cache = dirs::cache_dir().context("you have no cache folder: set HOME")?.join("ged");
    let _lock = lock(&cache).with_context(|| format!("cannot write to {}", cache.display()))?;
    let libtorch = cached(flavour, &cache)?;
    if link.canonicalize().ok() != Some(libtorch.canonicalize()?) {
        if link.is_symlink() {
            workspace.forget_libtorch()?;
        }
        replace_link(&link, &libtorch).with_context(|| format!("cannot create {shown}"))?;
    }
    eprintln!("libtorch is ready in {}", libtorch.display());
    Ok(())
}

/// The variable through which the user has chosen a libtorch, if any.
fn users_variable(link: &Path) -> Option<&'static str> {
    ["LIBTORCH_USE_PYTORCH", "LIBTORCH"]
        .into_iter()
        .find(|name| env::var_os(name).is_some_and(|value| Path::new(&value) != link))
}

fn lock(cache: &Path) -> io::Result<File> {
    fs::create_dir_all(cache)?;
    let file = File::create(cache.join("libtorch.lock"))?;
    // Where the file system has no locks, go on without one.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        eprintln!("Waiting for another set-up to finish");
        file.lock()?;
    }
    Ok(file)
}

/// This flavour's libtorch in the cache. It gets its final name only when it is complete.
fn cached(flavour: Flavour, cache: &Path) -> Result<PathBuf> {
    let folder = cache.join(flavour.folder_name());
    let libtorch = folder.join("torch");
    if !libtorch.join("lib").exists() {
        let partial = cache.join("libtorch.partial");
        // Either may be left over from an interrupted set-up or removal.
        let _ = [&partial, &folder].map(fs::remove_dir_all);
        let fetched =
            wheel::fetch(flavour, &partial).and_then(|()| Ok(fs::rename(&partial, &folder)?));
        let _ = fs::remove_dir_all(&partial);
        fetched?;
    }
    Ok(libtorch)
}

#[cfg(unix)]
fn replace_link(link: &Path, target: &Path) -> io::Result<()> {
    let _ = fs::remove_file(link);
    std::os::unix::fs::symlink(target, link)
}

/// Makes a junction, since a symbolic link needs special rights.
#[cfg(windows)]
fn replace_link(link: &Path, target: &Path) -> io::Result<()> {
    let _ = fs::remove_dir(link);
    let mut mklink = std::process::Command::new("cmd");
    let output = mklink.args(["/C", "mklink", "/J"]).args([link, target]).output()?;
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() { Ok(()) } else { Err(io::Error::other(message)) }
}
