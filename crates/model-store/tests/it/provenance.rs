use std::fs;

use model_store::{Error, Provenance, TrainingFile};

use crate::ABC_SHA256;

#[test]
fn files_are_recorded_by_name_and_hash() {
    let folder = tempfile::tempdir().unwrap();
    let (short, long) = (folder.path().join("dev.m2"), folder.path().join("train.m2"));
    fs::write(&short, "abc").unwrap();
    fs::write(&long, [7; 100_000]).unwrap();
    let files = Provenance::from_paths([short, long], "research").unwrap().training_files;
    assert_eq!(files[0], TrainingFile { name: "dev.m2".into(), sha256: ABC_SHA256.into() });
    assert_eq!(files[1], TrainingFile::from_bytes("train.m2", &[7; 100_000]));
}

#[test]
fn only_regular_files_are_hashed() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path(), &folder.path().join("typo.m2")] {
        assert!(matches!(TrainingFile::from_path(path), Err(Error::Read { .. })));
    }
}
