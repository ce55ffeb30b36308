//! Writing a model folder, so that it holds a whole model at every moment.

use std::fs;
use std::path::Path;

use crate::manifest::{MANIFEST_NAME, sha256, to_json, weights_name};
use crate::open::read_manifest;
use crate::{Error, Manifest, Model};

pub(crate) fn save<M: Manifest>(model: &Model<M>, folder: &Path) -> Result<(), Error> {
    let name = weights_name(&sha256(&model.weights));
    let manifest = to_json(&model.manifest, &name).map_err(Error::Unsavable)?;
    check_writable::<M>(folder)?;
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;

    // Without the lock, one save could remove the weights that another's manifest names.
    let _lock = atomic_file::lock_folder(folder).map_err(Error::writing(folder))?;
    let previous = replaceable_weights::<M>(folder)?;
    for (name, bytes) in [(&*name, &*model.weights), (MANIFEST_NAME, manifest.as_bytes())] {
        let path = folder.join(name);
        atomic_file::write(&path, bytes).map_err(Error::writing(&path))?;
    }
    if let Some(previous) = previous.filter(|previous| !previous.eq_ignore_ascii_case(&name)) {
        // The model is saved; a leftover file is no reason to report otherwise.
        let _ = fs::remove_file(folder.join(previous));
    }
    Ok(())
}

pub(crate) fn check_writable<M: Manifest>(folder: &Path) -> Result<(), Error> {
    let absolute = std::path::absolute(folder).map_err(Error::writing(folder))?;
    replaceable_weights::<M>(folder)?;
    let existing = absolute.ancestors().find(|path| path.symlink_metadata().is_ok());
    tempfile::tempfile_in(existing.unwrap_or(folder)).map(drop).map_err(Error::writing(folder))
}

/// The weights' name of the model in `folder`, if there is one. Fails if it must not be replaced.
fn replaceable_weights<M: Manifest>(folder: &Path) -> Result<Option<String>, Error> {
    match read_manifest(folder).and_then(|manifest| manifest.check_kind::<M>().map(|()| manifest)) {
        Ok(manifest) => Ok(Some(manifest.weights_name().to_owned())),
        Err(Error::NoFolder(_) | Error::NoManifest(_)) => Ok(None),
        Err(error @ (Error::NotAFolder(_) | Error::Read { .. })) => Err(error),
        Err(error) => Err(Error::Occupied { folder: folder.into(), source: error.into() }),
    }
}
