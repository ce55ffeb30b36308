use std::io;
use std::path::{Path, PathBuf};

use crate::Device;

/// Why a device, a download or a weights file could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name is not one of those allowed.
    #[error("expected {expected}, found {found:?}")]
    UnknownName {
        /// The names that are allowed.
        expected: &'static str,
        /// The name that was given.
        found: String,
    },
    /// The machine, or this build of libtorch, lacks the device.
    #[error("the device {0} is absent, or this libtorch was built without support for it")]
    DeviceAbsent(Device),
    /// The device has no fast 8-bit products.
    #[error("int8 needs an x86-64 processor with VNNI under Linux, and the device {0} is not one")]
    NoInt8(Device),
    /// A file could not be read or written.
    #[error("cannot use {}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// The operating system's reason.
        source: io::Error,
    },
    /// There is nowhere to keep downloads.
    #[error("there is no home folder to keep downloads in; set HF_HOME to a folder")]
    NoCache,
    /// A file is not in the cache, and the network is not to be used.
    #[error("{} is not downloaded yet, and HF_HUB_OFFLINE forbids fetching it", path.display())]
    Offline {
        /// Where the file would be.
        path: PathBuf,
    },
    /// The hub could not be reached, refused, or broke off.
    #[error("cannot download {url}")]
    Download {
        /// The file's address.
        url: String,
        /// What went wrong.
        source: io::Error,
    },
    /// A download is not the file that was pinned.
    #[error("{url} gave a file with the SHA-256 {found}, not {expected}")]
    Checksum {
        /// The file's address.
        url: String,
        /// The pinned hash.
        expected: String,
        /// The hash of what arrived.
        found: String,
    },
    /// The loss is no longer a number.
    #[error("training diverged at step {step}; try a lower learning rate")]
    Diverged {
        /// The step, counted from 0.
        step: usize,
    },
    /// A checkpoint comes from a run with other data or options.
    #[error("{} is from a run with other data or options; finish that run, or delete the file", .0.display())]
    OtherRun(PathBuf),
    /// A weights file is damaged, or is not the model's.
    #[error("{name} does not hold the model's weights: {problem}")]
    Weights {
        /// The file.
        name: String,
        /// What is missing or different.
        problem: String,
    },
}

impl Error {
    /// Turns an I/O error into one that names `path`.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }
}
