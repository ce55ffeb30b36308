//! Where the two public releases keep their files.

use std::path::{Path, PathBuf};

use anyhow::bail;
use corpus_audit::Release;

const DOWNLOADS: &str = "https://www.cl.cam.ac.uk/research/nl/bea2019st/";

pub fn wi_train(data: &Path) -> anyhow::Result<Release> {
    read(data, "wi+locness", &["A.train", "B.train", "C.train"], "ABC.train")
}

pub fn wi_dev(data: &Path) -> anyhow::Result<Release> {
    read(data, "wi+locness", &["A.dev", "B.dev", "C.dev", "N.dev"], "ABCN.dev")
}

pub fn fce_test(data: &Path) -> anyhow::Result<Release> {
    read(data, "fce", &["fce.test"], "fce.test")
}

/// Reads each part's documents, and the `joined` M2 file or else each part's.
fn read(data: &Path, release: &str, parts: &[&str], joined: &str) -> anyhow::Result<Release> {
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
