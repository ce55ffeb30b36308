use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{EncoderSource, PinnedEncoder};

/// Which encoder a model was trained on. Two are equal when they compute the same vectors,
/// wherever their files lie.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EncoderIdentity {
    /// The name on the hub or, for an encoder that is not a pinned one, its folder.
    pub base: String,
    /// The commit on the hub.
    pub revision: Option<String>,
    /// A hash of the vocabulary and of the start of every weight tensor.
    pub fingerprint: String,
    /// How many of its layers run.
    pub depth: usize,
    /// A hash of the adapters that are merged into it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adapters: Option<String>,
}

impl EncoderIdentity {
    /// A copy of a pinned encoder is known by its name, so that its models work on any machine.
    pub(crate) fn new(
        folder: &Path,
        fingerprint: String,
        depth: usize,
        adapters: Option<String>,
    ) -> Self {
        let pinned = PinnedEncoder::ALL.iter().find(|pinned| pinned.fingerprint == fingerprint);
        let folder = || std::path::absolute(folder).unwrap_or(folder.into()).display().to_string();
        Self {
            base: pinned.map_or_else(folder, |pinned| pinned.name.to_owned()),
            revision: pinned.map(|pinned| pinned.revision.to_owned()),
            fingerprint,
            depth,
            adapters,
        }
    }

    /// Where the encoder was found when the model was trained.
    pub fn source(&self) -> EncoderSource {
        EncoderSource::named(&self.base)
    }
}

impl PartialEq for EncoderIdentity {
    fn eq(&self, other: &Self) -> bool {
        (&self.fingerprint, self.depth, &self.adapters)
            == (&other.fingerprint, other.depth, &other.adapters)
    }
}

impl Eq for EncoderIdentity {}

impl fmt::Display for EncoderIdentity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} layers, fingerprint {}", self.base, self.depth, self.fingerprint)?;
        self.adapters.iter().try_for_each(|adapters| write!(f, ", adapters {adapters}"))?;
        write!(f, ")")
    }
}
