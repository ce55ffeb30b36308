//! Model folders that are compiled into a program.

use std::error::Error as StdError;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs, iter};

use crate::manifest::{MANIFEST_NAME, ManifestFile};
use crate::{Error, open};

/// A model folder that was compiled in by [`embed`] and [`embedded!`](crate::embedded!).
#[derive(Clone, Copy)]
pub struct Embedded {
    name: &'static str,
    manifest: &'static [u8],
    pub(crate) weights: &'static [u8],
}

impl Embedded {
    /// Called by the code that [`embed`] generates.
    #[doc(hidden)]
    pub const fn new(name: &'static str, manifest: &'static [u8], weights: &'static [u8]) -> Self {
        Self { name, manifest, weights }
    }

    pub(crate) fn manifest(&self) -> Result<ManifestFile, Error> {
        ManifestFile::read(self.manifest, Path::new(self.name).join(MANIFEST_NAME))
    }
}

impl fmt::Debug for Embedded {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Embedded").field("name", &self.name).finish_non_exhaustive()
    }
}

/// The [`Embedded`] model that this crate's build script chose with [`embed`].
#[macro_export]
macro_rules! embedded {
    () => {{
        let (manifest, weights) = include!(concat!(env!("OUT_DIR"), "/embedded_model.rs"));
        $crate::Embedded::new(env!("CARGO_PKG_NAME"), manifest, weights)
    }};
}

/// For a build script: makes the model in `folder`, relative to the crate's root, the value of
/// [`embedded!`](crate::embedded!). A missing or damaged model fails the build.
pub fn embed(folder: impl AsRef<Path>) {
    println!("cargo::rerun-if-changed={}", folder.as_ref().display());
    if let Err(error) = generate(folder.as_ref()) {
        for cause in iter::successors(Some(&*error), |&error| error.source()) {
            println!("cargo::error={cause}");
        }
    }
}

fn generate(folder: &Path) -> Result<(), Box<dyn StdError>> {
    let (weights_name, _) = open::read(folder, |manifest| Ok(manifest.weights_name().to_owned()))?;
    // Not an absolute path, which would be stale once the crate has moved.
    let [manifest, weights] = [MANIFEST_NAME, &weights_name].map(|name| {
        let path = format!("/{}/{name}", folder.display());
        format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))")
    });
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("`embed` is for build scripts")?);
    Ok(fs::write(out_dir.join("embedded_model.rs"), format!("({manifest}, {weights})"))?)
}
