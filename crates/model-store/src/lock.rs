//! Taking turns with a model folder.

use std::fs::File;
use std::io;
use std::path::Path;

/// Keeps savers out until the file is dropped or the process dies.
pub(crate) fn lock(folder: &Path) -> io::Result<File> {
    // Windows cannot lock a folder.
    let file = if cfg!(unix) { File::open(folder) } else { File::create(folder.join(".lock")) }?;
    match file.lock() {
        // Some cluster file systems have no locks, and a trained model must still be saved there.
        Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
        _ => Ok(file),
    }
}
