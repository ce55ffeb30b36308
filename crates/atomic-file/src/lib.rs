//! Files that appear whole or not at all.
//!
//! ```
//! use std::io::Write;
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("scores.csv");
//! let mut file = atomic_file::AtomicFile::create(&path)?;
//! writeln!(file, "precision,recall")?;
//! assert!(!path.exists());
//! file.commit()?;
//! assert_eq!(std::fs::read_to_string(&path)?, "precision,recall\n");
//! # Ok::<(), std::io::Error>(())
//! ```

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".tmp";

/// A buffered file that waits under a temporary name beside its destination.
///
/// Dropping it without a [`commit`](Self::commit) deletes it, and leaves the destination as it was.
#[derive(Debug)]
#[must_use = "nothing reaches the destination until `commit`"]
pub struct AtomicFile {
    draft: BufWriter<NamedTempFile>,
    destination: PathBuf,
}

impl AtomicFile {
    /// Starts a file with the permissions of any new file. Its folder must exist.
    pub fn create(destination: impl AsRef<Path>) -> io::Result<Self> {
        let destination = path::absolute(destination)?;
        let folder = destination.parent().ok_or(io::ErrorKind::IsADirectory)?;
        // `create_new`, because a plain temporary file would stay readable by its owner alone.
        let draft = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .make_in(folder, |path| File::create_new(path))?;
        Ok(Self { draft: BufWriter::new(draft), destination })
    }

    /// Puts what was written on disk, still under the temporary name.
    ///
    /// Sync each of several files before committing any, and a full disk replaces none of them.
    pub fn sync(&mut self) -> io::Result<()> {
        self.draft.flush()?;
        self.draft.get_ref().as_file().sync_all()
    }

    /// Syncs the file and renames it, replacing any file at the destination.
    pub fn commit(mut self) -> io::Result<()> {
        self.sync()?;
        self.draft.into_inner()?.persist(&self.destination)?;
        if let Some(folder) = self.destination.parent() {
            // Syncing the folder orders the renames on disk. Not every system can do it.
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

/// Like [`std::fs::write`], but a crash leaves either the old file or the new one.
pub fn write(destination: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = AtomicFile::create(destination)?;
    file.write_all(bytes.as_ref())?;
    file.commit()
}

/// Waits for other writers of a folder, and keeps them out until the file is dropped or the process
/// dies. `None` where the file system has no locks, as on some clusters.
pub fn lock_folder(folder: &Path) -> io::Result<Option<File>> {
    // Windows cannot lock a folder.
    let file = if cfg!(unix) { File::open(folder) } else { File::create(folder.join(".lock")) }?;
    // NFS locks only what is open for writing, and says so with errors of several kinds.
    Ok(file.lock().is_ok().then_some(file))
}

/// Deletes the drafts that killed processes left in a folder. Call it only while you hold the
/// [lock](lock_folder), which every writer of that folder must take.
pub fn remove_drafts(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_a_commit_replaces_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        write(&path, "old").unwrap();
        let mut abandoned = AtomicFile::create(&path).unwrap();
        abandoned.write_all(b"half").unwrap();
        abandoned.sync().unwrap();
        drop(abandoned);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        write(&path, "new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn permissions_are_those_of_any_new_file() {
        let folder = tempfile::tempdir().unwrap();
        let [ours, plain] = ["ours", "plain"].map(|name| folder.path().join(name));
        write(&ours, "").unwrap();
        fs::write(&plain, "").unwrap();
        let [ours, plain] = [ours, plain].map(|path| path.metadata().unwrap().permissions());
        assert_eq!(ours, plain);
    }

    #[test]
    fn a_failure_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("taken")).unwrap();
        assert!(write(folder.path().join("taken"), "text").is_err());
        assert!(write(folder.path().join("missing/a"), "text").is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
