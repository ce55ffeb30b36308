//! Taking libtorch out of PyTorch's own wheel.

use std::env::consts::{ARCH, OS};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, bail, ensure};

const VERSION: &str = include_str!("../../libtorch-link/libtorch-version").trim_ascii();

/// On Linux `libtorch_cpu.so` needs these even without a GPU. They change with [`VERSION`].
const NVIDIA_WHEELS: [&str; 2] = ["nvidia-cuda-runtime==13.2.86", "nvidia-cuda-cupti==13.2.86"];

/// No Python of the wheel is kept, so we ask for one build of it whichever Python runs pip.
const WHEEL_PYTHON: &str = "3.11";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flavour {
    Cpu,
    Cuda,
}

impl Flavour {
    /// Its folder in the cache, which machines that share a home folder may have in common.
    pub fn folder_name(self) -> String {
        format!("libtorch-{VERSION}{}", self.suffix())
    }

    /// The flavour of a folder that was named by us, for whichever version.
    pub fn of_folder(folder: &Path) -> Option<Self> {
        let name = folder.file_name()?.to_str()?.strip_prefix("libtorch-")?;
        [Self::Cpu, Self::Cuda].into_iter().find(|flavour| name.ends_with(&flavour.suffix()))
    }

    fn suffix(self) -> String {
        format!("-{ARCH}-{}", if self == Self::Cuda { "cuda" } else { "cpu" })
    }
}

/// Fills a new folder with `torch/include`, `torch/lib`, and the libraries that those need.
pub fn fetch(flavour: Flavour, folder: &Path) -> Result<()> {
    let requirements = requirements(flavour, OS, ARCH)?;
    check_compiler()?;
    let mut pip = find_pip()?;

    eprintln!("Fetching libtorch {VERSION}, once for all clones");
    // pip unpacks into the temporary folder first, and the system's may be too small.
    let scratch = folder.join("scratch");
    fs::create_dir_all(&scratch).with_context(|| format!("cannot create {}", folder.display()))?;
    pip.args(["install", "--no-cache-dir", "--no-compile", "--no-user", "--no-warn-conflicts"])
        .args(["--only-binary=:all:", "--ignore-requires-python", "--python-version", WHEEL_PYTHON])
        .args(requirements)
        .arg("--target")
        .arg(folder)
        .env("TMPDIR", scratch)
        // Standard input and output belong to the program that runs afterwards.
        .stdin(Stdio::null())
        .stdout(io::stderr());
    ensure!(pip.status()?.success(), "pip could not fetch PyTorch {VERSION}; its reason is above");
    prune(flavour, folder).with_context(|| format!("cannot tidy {}", folder.display()))
}

/// pip's arguments for the wheels that a platform needs.
fn requirements(flavour: Flavour, os: &str, arch: &str) -> Result<Vec<String>> {
    let torch = format!("torch=={VERSION}");
    let wanted = match (flavour, os, arch) {
        (Flavour::Cuda, "linux", "x86_64" | "aarch64") => vec![&*torch],
        (Flavour::Cpu, "linux", "x86_64" | "aarch64") => {
            [["--no-deps", &torch], NVIDIA_WHEELS].concat()
        }
        (Flavour::Cpu, "macos", "aarch64") | (Flavour::Cpu, "windows", "x86_64") => {
            vec!["--no-deps", &torch]
        }
        _ => bail!(
            "pip has no PyTorch{} for {os} on {arch}; set LIBTORCH to your own libtorch {VERSION}",
            if flavour == Flavour::Cuda { " with CUDA" } else { "" }
        ),
    };
    Ok(wanted.into_iter().map(str::to_owned).collect())
}

fn check_compiler() -> Result<()> {
    // On Windows, Rust's linker comes with the C++ compiler, and it has just linked this program.
    if cfg!(windows) {
        return Ok(());
    }
    let compiler = env::var("CXX").unwrap_or_else(|_| "c++".to_owned());
    ensure!(
        succeeds(command(&compiler).args(["-std=c++20", "-fsyntax-only", "-xc++", "-"])),
        "libtorch needs a C++20 compiler, and `{compiler}` is missing or too old; install g++ or \
         clang (on macOS, `xcode-select --install`), or name one in CXX"
    );
    Ok(())
}

fn find_pip() -> Result<Command> {
    let candidates = ["python3 -m pip", "python -m pip", "py -m pip", "pip3", "pip"];
    let found = candidates.into_iter().find(|pip| succeeds(command(pip).arg("--version")));
    found.map(command).context(
        "libtorch is fetched with Python's pip, which was not found; install it (on Debian and \
         Ubuntu, `apt install python3-pip`), or set LIBTORCH to your own libtorch",
    )
}

fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    command
}

fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

/// Removes Python's share of the wheels. Without CUDA its libraries go too: torch-sys would link
/// them. The `dist-info` folders stay for their licences.
fn prune(flavour: Flavour, folder: &Path) -> io::Result<()> {
    let unused: &[&str] = match flavour {
        Flavour::Cpu => &["python", "cuda", "nvrtc", "nvshmem"],
        Flavour::Cuda => &["python"],
    };
    retain(folder, |name| matches!(name, "torch" | "nvidia") || name.ends_with(".dist-info"))?;
    retain(&folder.join("torch"), |name| matches!(name, "include" | "lib"))?;
    retain(&folder.join("torch/lib"), |name| !unused.iter().any(|word| name.contains(word)))
}

fn retain(folder: &Path, keep: impl Fn(&str) -> bool) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !keep(&entry.file_name().to_string_lossy()) {
            let is_folder = entry.file_type()?.is_dir();
            if is_folder {
                fs::remove_dir_all(entry.path())
            } else {
                fs::remove_file(entry.path())
            }?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platform_gets_its_wheels_or_advice() {
        let wanted = |flavour, os, arch| requirements(flavour, os, arch).map(|list| list.join(" "));
        let torch_alone = format!("--no-deps torch=={VERSION}");
        assert_eq!(wanted(Flavour::Cpu, "macos", "aarch64").unwrap(), torch_alone);
        assert_eq!(wanted(Flavour::Cpu, "windows", "x86_64").unwrap(), torch_alone);
        assert!(wanted(Flavour::Cpu, "linux", "aarch64").unwrap().contains("cupti"));
        assert!(!wanted(Flavour::Cuda, "linux", "x86_64").unwrap().contains("--no-deps"));
        for (flavour, arch) in [(Flavour::Cpu, "x86_64"), (Flavour::Cuda, "aarch64")] {
            assert!(wanted(flavour, "macos", arch).unwrap_err().to_string().contains("LIBTORCH"));
        }
    }

    #[test]
    fn only_our_own_folders_are_recognised() {
        let older = Flavour::Cuda.folder_name().replace(VERSION, "2.4.1");
        assert_eq!(Flavour::of_folder(older.as_ref()), Some(Flavour::Cuda));
        assert_eq!(Flavour::of_folder(Flavour::Cpu.folder_name().as_ref()), Some(Flavour::Cpu));
        assert_eq!(Flavour::of_folder("/opt/libtorch-cpu".as_ref()), None);
    }

    #[test]
    fn pruning_keeps_what_a_build_needs() {
        let files = [
            ("torch/include/ATen/cuda/CUDAContext.h", true, true),
            ("torch/lib/libtorch_cpu.so", true, true),
            ("nvidia/cu13/lib/libcudart.so.13", true, true),
            ("torch/lib/libtorch_cuda.so", false, true),
            ("torch/lib/libtorch_python.so", false, false),
            ("torch/nn/init.py", false, false),
            ("torchgen/gen.py", false, false),
        ];
        for flavour in [Flavour::Cpu, Flavour::Cuda] {
            let folder = tempfile::tempdir().unwrap();
            for (file, ..) in files {
                fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
                fs::write(folder.path().join(file), "").unwrap();
            }
            prune(flavour, folder.path()).unwrap();
            for (file, for_cpu, for_cuda) in files {
                let needed = if flavour == Flavour::Cpu { for_cpu } else { for_cuda };
                assert_eq!(folder.path().join(file).exists(), needed, "{file}");
            }
        }
    }
}
