//! The part of libtorch that the program loads.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::copy;
use crate::cargo::output;

/// The first folder of the program's rpath, from ged-cli's build script. The build machine's follow.
const RPATH: &[u8] = b"$ORIGIN/../lib/ged/torch/lib:";

/// glibc and GCC's runtime, which every machine is expected to have.
const BASE_SYSTEM: [&str; 8] =
    ["libc", "libdl", "libgcc_s", "libm", "libpthread", "librt", "libstdc++", "libutil"];

/// The folder that pip unpacked `torch` and NVIDIA's wheels into.
pub struct Wheels {
    folder: PathBuf,
}

impl Wheels {
    pub fn locate() -> Result<Self> {
        let advice = "an archive is made from the libtorch that `cargo xtask setup` fetches \
                      without --cuda; unset LIBTORCH and LIBTORCH_USE_PYTORCH, and run that";
        let torch = fs::canonicalize(env::var_os("LIBTORCH").unwrap_or_default());
        let torch = torch.context(advice)?;
        // CUDA opens libraries as it runs, which ldd does not show.
        let has_cuda = torch.join("lib/libtorch_cuda.so").exists();
        let is_pythons = env::var_os("LIBTORCH_USE_PYTORCH").is_some();
        ensure!(torch.ends_with("torch") && !has_cuda && !is_pythons, advice);
        Ok(Self { folder: torch.parent().context(advice)?.to_owned() })
    }

    /// Copies `built` to `program`, and what it loads to `libraries`. They keep the wheels' layout,
    /// by which they find each other.
    pub fn bundle(&self, built: &Path, program: &Path, libraries: &Path) -> Result<()> {
        for library in loaded_from(&self.folder, built)? {
            copy(&self.folder.join(&library), libraries.join(library))?;
        }
        copy(built, program.to_owned())?;
        let mut bytes = fs::read(program)?;
        cut_rpath(&mut bytes)?;
        fs::write(program, bytes)?;
        loaded_from(&libraries.canonicalize()?, program).map(drop)
    }

    /// The name and the folder of licences of each wheel that `ged` may load from.
    pub fn licences(&self) -> Result<Vec<(String, PathBuf)>> {
        let mut found = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".dist-info")
                && (name.starts_with("torch-") || name.starts_with("nvidia_"))
            {
                found.push((name.to_owned(), entry.path().join("licenses")));
            }
        }
        ensure!(!found.is_empty(), "{} holds no wheel's licences", self.folder.display());
        Ok(found)
    }
}

/// What a program loads beyond the base system, relative to `folder`, where all of it must lie.
fn loaded_from(folder: &Path, program: &Path) -> Result<Vec<PathBuf>> {
    let listing = output(Command::new("ldd").arg(program).env_remove("LD_LIBRARY_PATH"))?;
    let below = |(name, place): (&str, &str)| {
        let parent = Path::new(place).parent().and_then(|parent| parent.canonicalize().ok());
        let below = parent.as_deref().and_then(|parent| parent.strip_prefix(folder).ok());
        let folder = folder.display();
        below
            .map(|below| below.join(name))
            .with_context(|| format!("ged needs {name} ({place}), expected in {folder}"))
    };
    beyond_base_system(&listing).map(below).collect()
}

/// The name and place of each such library in ldd's output.
fn beyond_base_system(listing: &str) -> impl Iterator<Item = (&str, &str)> {
    listing.lines().filter_map(|line| {
        let (name, place) = line.trim().split_once(" => ")?;
        let place = place.rsplit_once(" (0x").map_or(place, |(place, _)| place);
        (!BASE_SYSTEM.contains(&name.split(".so").next()?)).then_some((name, place))
    })
}

/// Ends the rpath, a C string, after its first folder, so that the build machine's are never searched.
fn cut_rpath(program: &mut [u8]) -> Result<()> {
    let start = program.windows(RPATH.len()).position(|window| window == RPATH);
    let start = start.context("the program has no rpath that leads into the archive")?;
    program[start + RPATH.len() - 1] = 0;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_base_system_is_left_out() {
        let listing = "\tlinux-vdso.so.1 (0x01)\n\tlibc.so.6 => /lib/libc.so.6 (0x02)\n\
                       \tlibc10.so => /my (old) torch/libc10.so (0x03)\n\tlibgomp.so.1 => not found\n";
        assert_eq!(
            Vec::from_iter(beyond_base_system(listing)),
            [("libc10.so", "/my (old) torch/libc10.so"), ("libgomp.so.1", "not found")]
        );
    }

    #[test]
    fn the_rpath_loses_the_build_machines_folder() {
        let mut program = *b"\0$ORIGIN/../lib/ged/torch/lib:/cache/lib\0";
        cut_rpath(&mut program).unwrap();
        assert_eq!(&program, b"\0$ORIGIN/../lib/ged/torch/lib\0/cache/lib\0");
        assert!(cut_rpath(&mut program).is_err());
    }
}
