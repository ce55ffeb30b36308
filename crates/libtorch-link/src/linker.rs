//! What each platform needs to load libtorch when a program starts.

use std::path::Path;
use std::{fs, io, process};

/// The linker arguments for a program that uses the shared libraries in `libraries`.
///
/// A GPU library registers itself when it is loaded and no symbol of it is used, so the linker
/// would drop it, and the GPU would be reported absent. Forcing `libtorch.so` would also load it,
/// but a wheel's `libtorch.so` needs CUDA even where that has been deleted.
pub(crate) fn arguments(target_os: &str, libraries: &Path) -> Vec<String> {
    if target_os == "windows" {
        let has_cuda = libraries.join("torch_cuda.dll").exists();
        return Vec::from_iter(has_cuda.then(|| "/INCLUDE:?warp_size@cuda@at@@YAHXZ".to_owned()));
    }
    // Unlike `-Wl,`, `-Xlinker` does not split a path at its commas.
    let rpath = ["-Xlinker", "-rpath", "-Xlinker", &libraries.to_string_lossy()].map(str::to_owned);
    let gpu_libraries = ["torch_cuda", "torch_hip"]
        .into_iter()
        .filter(|name| libraries.join(format!("lib{name}.so")).exists())
        .map(|name| format!("-Wl,--push-state,--no-as-needed,-l{name},--pop-state"));
    rpath.into_iter().chain(gpu_libraries).collect()
}

/// Puts libtorch's DLLs in each folder where cargo leaves programs.
pub(crate) fn place_dlls(libraries: &Path, out_dir: &Path) -> io::Result<()> {
    let build = out_dir.ancestors().find(|folder| folder.ends_with("build"));
    let profile = build
        .and_then(Path::parent)
        .ok_or_else(|| io::Error::other("OUT_DIR is not inside cargo's `build` folder"))?;
    for entry in fs::read_dir(libraries)? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension == "dll") {
            for folder in [profile, &profile.join("deps"), &profile.join("examples")] {
                fs::create_dir_all(folder)?;
                place(&entry.path(), &folder.join(entry.file_name()))?;
            }
        }
    }
    Ok(())
}

/// Links or copies a file through a temporary name, since build scripts run side by side.
fn place(source: &Path, target: &Path) -> io::Result<()> {
    let stamp = |file: &Path| fs::metadata(file).and_then(|it| Ok((it.len(), it.modified()?)));
    if stamp(target).ok() == Some(stamp(source)?) {
        return Ok(());
    }
    let temporary = target.with_extension(format!("{}.tmp", process::id()));
    fs::hard_link(source, &temporary).or_else(|_| fs::copy(source, &temporary).map(drop))?;
    fs::rename(temporary, target)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(files: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for file in files {
            fs::write(folder.path().join(file), file).unwrap();
        }
        folder
    }

    #[test]
    fn without_cuda_there_is_only_an_rpath() {
        let libraries = folder_with(&["libtorch.so", "libtorch_cpu.so"]);
        let rpath = ["-Xlinker", "-rpath", "-Xlinker", libraries.path().to_str().unwrap()];
        assert_eq!(arguments("linux", libraries.path()), rpath);
        assert_eq!(arguments("macos", libraries.path()), rpath);
        assert!(arguments("windows", libraries.path()).is_empty());
    }

    #[test]
    fn cuda_is_forced_where_it_exists() {
        let libraries = folder_with(&["libtorch.so", "libtorch_cuda.so", "torch_cuda.dll"]);
        let forced = ["-Wl,--push-state,--no-as-needed,-ltorch_cuda,--pop-state"];
        assert_eq!(arguments("linux", libraries.path())[4..], forced);
        assert!(arguments("windows", libraries.path())[0].starts_with("/INCLUDE:"));
    }

    #[test]
    fn dlls_go_beside_every_program_and_replace_stale_ones() {
        let (libraries, profile) = (folder_with(&["c10.dll", "c10.lib"]), folder_with(&[]));
        fs::write(profile.path().join("c10.dll"), "an older release").unwrap();
        place_dlls(libraries.path(), &profile.path().join("build/app-1234/out")).unwrap();
        for file in ["c10.dll", "deps/c10.dll", "examples/c10.dll"] {
            assert_eq!(fs::read_to_string(profile.path().join(file)).unwrap(), "c10.dll");
        }
        assert!(!profile.path().join("c10.lib").exists());
    }
}
