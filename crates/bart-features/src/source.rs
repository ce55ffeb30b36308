use std::path::{Path, PathBuf};

use model_runtime::{Hub, HubFile, Progress};

use crate::Error;
use crate::config::Config;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";

/// Where an encoder comes from. The default is `facebook/bart-base` from the hub.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EncoderSource {
    /// The hub, or its cache.
    Hub(&'static PinnedEncoder),
    /// A folder with `config.json`, `tokenizer.json` and `model.safetensors`.
    Folder(PathBuf),
}

/// An encoder on the hub, at a revision whose files we know.
#[derive(Debug, PartialEq, Eq)]
pub struct PinnedEncoder {
    /// Its name on the hub.
    pub name: &'static str,
    /// The commit that is used.
    pub revision: &'static str,
    pub(crate) fingerprint: &'static str,
    /// Of the configuration, the tokenizer and the weights.
    sha256: [&'static str; 3],
}

const BYTE_LEVEL_TOKENIZER: &str =
    "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e";

impl PinnedEncoder {
    /// The encoders that can be fetched by name.
    pub const ALL: &[Self] = &[
        Self {
            name: "facebook/bart-base",
            revision: "aadd2ab0ae0c8268c7c9693540e9904811f36177",
            fingerprint: "972c767c74ec7a11",
            sha256: [
                "c4022c931216afcb778991477332e5312aca8be478027ee3a8bf34b7004c44e2",
                BYTE_LEVEL_TOKENIZER,
                "1bd3ac8e5b3ac71c77cf18fbcd8b113e0bfceced94c5cfbbb9a2b4bb4781190b",
            ],
        },
        Self {
            name: "FacebookAI/roberta-base",
            revision: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
            fingerprint: "feaba68ad1aca1d6",
            sha256: [
                "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9",
                BYTE_LEVEL_TOKENIZER,
                "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
            ],
        },
        Self {
            name: "FacebookAI/roberta-large",
            revision: "722cf37b1afa9454edce342e7895e588b6ff1d59",
            fingerprint: "550464974fb262fb",
            sha256: [
                "82ba49810e6441735e696033ac2512ee09da555507b2917ac3865b202d592cc3",
                BYTE_LEVEL_TOKENIZER,
                "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
            ],
        },
        Self {
            name: "FacebookAI/xlm-roberta-base",
            revision: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
            fingerprint: "69a5b517e3ab3235",
            sha256: [
                "d66ed8cd4f2a93b358c245e50736fa389ed4f35c0bae7aad0b32abb20c62b579",
                "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
                "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
            ],
        },
    ];

    pub(crate) fn names() -> String {
        Self::ALL.iter().map(|encoder| encoder.name).collect::<Vec<_>>().join(", ")
    }
}

impl EncoderSource {
    /// The pinned encoder of this name, with or without its publisher, or else a folder.
    /// Write `./bart-base` for a folder that has such a name.
    pub fn named(name: impl AsRef<Path>) -> Self {
        let name = name.as_ref();
        let matches = |encoder: &&PinnedEncoder| {
            let full = Path::new(encoder.name);
            full == name || full.file_name() == Some(name.as_os_str())
        };
        PinnedEncoder::ALL.iter().find(matches).map_or_else(|| Self::Folder(name.into()), Self::Hub)
    }

    /// How many layers the encoder has, after downloading any files that the cache lacks.
    pub fn depth(&self, progress: &Progress) -> Result<usize, Error> {
        Ok(Config::read(&self.fetch(progress)?.join(CONFIG))?.depth())
    }

    /// The folder that holds the encoder's files, after downloading any that the cache lacks.
    pub fn fetch(&self, progress: &Progress) -> Result<PathBuf, Error> {
        match self {
            Self::Folder(folder) if folder.is_dir() => Ok(folder.clone()),
            Self::Folder(folder) => Err(Error::NotFound(folder.clone())),
            Self::Hub(encoder) => {
                let (hub, mut path) = (Hub::from_env()?, PathBuf::new());
                for (name, sha256) in [CONFIG, TOKENIZER, WEIGHTS].into_iter().zip(encoder.sha256) {
                    let (repository, revision) = (encoder.name, encoder.revision);
                    path = hub.fetch(HubFile { repository, revision, name, sha256 }, progress)?;
                }
                path.pop();
                Ok(path)
            }
        }
    }
}

impl Default for EncoderSource {
    fn default() -> Self {
        Self::Hub(&PinnedEncoder::ALL[0])
    }
}
