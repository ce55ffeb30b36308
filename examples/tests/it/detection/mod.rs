//! The detection study, on its tiny corpus unless a test says otherwise.

mod audit;
mod own;
mod whole;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// A folder to run the study in, with a cache of its own. Results go to `out` there.
struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of the tiny corpus in `corpus`.
    fn with_corpus() -> Self {
        let bench = Self::new();
        let tiny = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/detection/tiny");
        for file in fs::read_dir(tiny).unwrap().map(Result::unwrap) {
            let name = format!("corpus/{}", file.file_name().display());
            bench.write(&name, fs::read(file.path()).unwrap());
        }
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn count_files(&self, folder: &str) -> usize {
        fs::read_dir(self.path(folder)).unwrap().count()
    }

    fn start(&self, arguments: &str) -> Output {
        let mut study = Command::new(env!("CARGO_BIN_EXE_study"));
        study.args(["detection", "--cache=cache", "--threads=1"]).args(arguments.split(' '));
        study.current_dir(&self.0).output().unwrap()
    }

    /// Standard output and standard error.
    fn run(&self, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.start(arguments);
        let [stdout, stderr] = [stdout, stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(status.success(), "{stderr}");
        (stdout, stderr)
    }

    fn fails(&self, arguments: &str, expected: &str) {
        let output = self.start(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(message.contains(expected), "{expected} is not in\n{message}");
    }

    fn ledger(&self, out: &str) -> Vec<serde_json::Value> {
        serde_json::from_str(&self.read(&format!("{out}/ledger.json"))).unwrap()
    }
}
