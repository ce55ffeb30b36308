//! Compiled dictionaries, each followed by its checksum: vibrato trusts what it reads.

use std::path::Path;
use std::{fs, io};

use vibrato::Dictionary;
use xxhash_rust::xxh3::xxh3_64;

/// `None` for a file that is missing, damaged or written by another version of vibrato.
pub fn read(path: &Path) -> Option<Dictionary> {
    let bytes = fs::read(path).ok()?;
    let (compiled, checksum) = bytes.split_last_chunk()?;
    (xxh3_64(compiled).to_le_bytes() == *checksum).then(|| Dictionary::read(compiled).ok())?
}

pub fn write(path: &Path, dictionary: &Dictionary) -> io::Result<()> {
    let mut bytes = Vec::new();
    dictionary.write(&mut bytes).map_err(io::Error::other)?;
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    atomic_file::write(path, bytes)
}
