//! Where a study's sentences come from.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use corpus_audit::{Corpora, Dev, Partition, Release};
use serde::{Deserialize, Serialize};

use super::audit::{EXTERNAL, TRAIN};
use super::specification::{OwnCorpora, Specification};

const DOWNLOADS: &str = "https://www.cl.cam.ac.uk/research/nl/bea2019st/";

/// The share of a user's training sentences that is held out when there is no development set.
const HELD_OUT: f64 = 0.15;

pub enum Source<'a> {
    /// W&I+LOCNESS is the development environment, and FCE's test portion the external one.
    Releases(&'a Path),
    Own(&'a OwnCorpora, &'a Specification),
    Tiny,
}

/// What a record keeps of a [`Source`].
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SourceKind {
    Releases,
    Own,
    Tiny,
}

#[derive(Clone, Copy)]
enum Portion {
    Train,
    Dev,
    Test,
}

impl SourceKind {
    /// The terms that trained heads inherit.
    pub fn terms(self) -> &'static str {
        match self {
            Self::Releases => "Non-commercial research and education only, as for W&I+LOCNESS v2.1",
            Self::Own | Self::Tiny => "",
        }
    }

    pub fn warning(self) -> Option<&'static str> {
        (self == Self::Tiny).then_some(
            "These numbers mean nothing: they come from a tiny, model-labelled corpus that only \
             shows that the study runs. Give --data for the paper's experiment.",
        )
    }
}

impl<'a> Source<'a> {
    pub fn choose(
        data: Option<&'a Path>,
        specification: &'a Specification,
    ) -> anyhow::Result<Self> {
        Ok(match (data, &specification.corpora) {
            (Some(_), Some(_)) => bail!("the specification names its corpora, so leave out --data"),
            (Some(data), None) => Self::Releases(data),
            (None, Some(corpora)) => Self::Own(corpora, specification),
            (None, None) => Self::Tiny,
        })
    }

    pub fn kind(&self) -> SourceKind {
        match self {
            Self::Releases(_) => SourceKind::Releases,
            Self::Own(..) => SourceKind::Own,
            Self::Tiny => SourceKind::Tiny,
        }
    }

    /// The training and development sentences. The test files are not even opened.
    pub fn development(&self) -> anyhow::Result<Corpora> {
        let train = self.partition(Portion::Train, TRAIN)?;
        let dev = match self {
            Self::Own(OwnCorpora { dev: None, .. }, _) => Dev::HeldOut(HELD_OUT),
            _ => Dev::Given(self.partition(Portion::Dev, "dev")?),
        };
        Ok(Corpora { train, dev, test: None })
    }

    pub fn all(&self) -> anyhow::Result<Corpora> {
        let development = self.development()?;
        Ok(Corpora { test: Some(self.partition(Portion::Test, EXTERNAL)?), ..development })
    }

    /// Sentences are mapped back to their documents. A learner is a group, as is a native essay.
    fn partition(&self, portion: Portion, name: &str) -> anyhow::Result<Partition> {
        let release = match *self {
            Self::Releases(data) => released(data, portion)?,
            Self::Own(corpora, specification) => {
                let paths = match portion {
                    Portion::Train => &corpora.train,
                    Portion::Dev => corpora.dev.as_deref().unwrap_or_default(),
                    Portion::Test => &corpora.test,
                };
                Release::from_paths(paths.iter().map(|path| specification.resolve(path)))?
            }
            Self::Tiny => tiny(portion)?,
        };
        release.into_partition(name).with_context(|| format!("cannot make the {name} partition"))
    }
}

/// Reads each part's documents, and the `joined` M2 file or else each part's.
fn released(data: &Path, portion: Portion) -> anyhow::Result<Release> {
    let (release, parts, joined): (_, &[_], _) = match portion {
        Portion::Train => ("wi+locness", &["A.train", "B.train", "C.train"], "ABC.train"),
        Portion::Dev => ("wi+locness", &["A.dev", "B.dev", "C.dev", "N.dev"], "ABCN.dev"),
        Portion::Test => ("fce", &["fce.test"], "fce.test"),
    };
    let folder = data.join(release);
    let m2 = |part: &str| folder.join("m2").join(format!("{part}.gold.bea19.m2"));
    let json = |part: &&str| folder.join("json").join(format!("{part}.json"));
    let sentences = if m2(joined).exists() { &[joined] } else { parts };
    let paths: Vec<PathBuf> =
        sentences.iter().copied().map(m2).chain(parts.iter().map(json)).collect();
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        bail!(
            "{} is missing; download {release}_v2.1.bea19.tar.gz from {DOWNLOADS} and unpack it in {}",
            missing.display(),
            data.display()
        );
    }
    Ok(Release::from_paths(paths)?)
}

fn tiny(portion: Portion) -> anyhow::Result<Release> {
    macro_rules! files {
        ($($name:literal),*) => { [$(($name, include_str!(concat!("tiny/", $name)))),*] };
    }
    let files = match portion {
        Portion::Train => files!("train.m2", "train.groups"),
        Portion::Dev => files!("dev.m2", "dev.groups"),
        Portion::Test => files!("test.m2", "test.groups"),
    };
    let mut release = Release::default();
    files.into_iter().try_for_each(|(name, text)| release.add_reader(text.as_bytes(), name))?;
    Ok(release)
}
