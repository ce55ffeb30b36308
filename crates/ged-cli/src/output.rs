//! Results that go to standard output, or to a file that appears whole.

use std::fs::{self, File};
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use atomic_file::AtomicFile;
use m2_labels::{M2Writer, Sentence};

use crate::io;

pub enum Output {
    Stdout,
    Terminal,
    File(AtomicFile, PathBuf),
    /// A pipe or a device, which renaming would replace.
    Device(File, PathBuf),
}

impl Output {
    /// Standard output for none or `-`. It refuses to overwrite one of `inputs`.
    pub fn create<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(if std::io::stdout().is_terminal() { Self::Terminal } else { Self::Stdout });
        };
        if path.exists() && !path.is_file() {
            return Ok(Self::Device(
                File::create(path).with_context(|| cannot(path))?,
                path.into(),
            ));
        }
        // A link is written through, not replaced.
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let is_input = |input| fs::canonicalize(input).is_ok_and(|input| input == real);
        ensure!(!inputs.into_iter().any(is_input), "{}: it is also an input", cannot(path));
        Ok(Self::File(AtomicFile::create(real).with_context(|| cannot(path))?, path.into()))
    }

    /// Writes whole lines, and makes no buffer of its own for standard output: give it many at once.
    pub fn write(&mut self, lines: &[u8]) -> anyhow::Result<()> {
        match self {
            Self::Stdout => Ok(std::io::stdout().write_all(lines)?),
            Self::Terminal => Ok(String::from_utf8_lossy(lines)
                .lines()
                .try_for_each(|line| writeln!(std::io::stdout(), "{}", io::printable(line)))?),
            Self::File(file, path) => file.write_all(lines).with_context(|| cannot(path)),
            Self::Device(file, path) => file.write_all(lines).with_context(|| cannot(path)),
        }
    }

    pub fn write_m2(&mut self, sentences: &[Sentence]) -> anyhow::Result<()> {
        let mut writer = M2Writer::new(Vec::new());
        sentences.iter().try_for_each(|sentence| writer.write(sentence))?;
        self.write(&writer.into_inner())
    }

    pub fn finish(self) -> anyhow::Result<()> {
        match self {
            Self::File(file, path) => file.commit().with_context(|| cannot(&path)),
            _ => Ok(std::io::stdout().flush()?),
        }
    }
}

fn cannot(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
