//! Reading a model folder.

use std::fs::{self, File};
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::Path;

use crate::Error;
use crate::manifest::{MANIFEST_NAME, ManifestFile, sha256, weights_name};

/// What `interpret` makes of the manifest, and then the checked weights.
pub(crate) fn read<T>(
    folder: &Path,
    interpret: impl Fn(&ManifestFile) -> Result<T, Error>,
) -> Result<(T, Vec<u8>), Error> {
    let attempt = || {
        let manifest = read_manifest(folder)?;
        Ok((interpret(&manifest)?, read_weights(&folder.join(manifest.weights_name()))?))
    };
    match attempt() {
        // A save may have replaced the model since we read its manifest. Keep the next one out.
        Err(Error::MissingWeights(_)) => {
            let _lock = atomic_file::lock_folder(folder);
            attempt()
        }
        result => result,
    }
}

pub(crate) fn read_manifest(folder: &Path) -> Result<ManifestFile, Error> {
    let path = folder.join(MANIFEST_NAME);
    match File::open(&path) {
        Ok(file) => ManifestFile::read(file, path),
        Err(error) if !matches!(error.kind(), NotFound | NotADirectory) => {
            Err(Error::reading(&path)(error))
        }
        Err(_) if folder.is_dir() => Err(Error::NoManifest(folder.into())),
        Err(_) if folder.exists() => Err(Error::NotAFolder(folder.into())),
        Err(_) => Err(Error::NoFolder(folder.into())),
    }
}

fn read_weights(path: &Path) -> Result<Vec<u8>, Error> {
    let weights = fs::read(path).map_err(|error| match error.kind() {
        NotFound => Error::MissingWeights(path.into()),
        _ => Error::reading(path)(error),
    })?;
    let found = sha256(&weights);
    if !path.ends_with(weights_name(&found)) {
        return Err(Error::AlteredWeights { path: path.into(), found });
    }
    Ok(weights)
}
