use std::fs;
use std::path::Path;

use corpus_audit::{Audit, Corpora, Dev, Error, Protocol, Release};
use learner_text::Corpus;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const TRAIN: &str = "S Zebras gallop\nA 1 1|||M:ADV|||quokka|||REQUIRED|||-NONE-|||0\n\n\
                     S zebras gallop\nA -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0\n\n";

/// Audits `train.m2`, which it writes to `folder` with its groups.
fn audit(folder: &Path) -> Audit {
    let paths = ["train.m2", "train.groups"].map(|name| folder.join(name));
    fs::write(&paths[0], TRAIN).unwrap();
    fs::write(&paths[1], "wombat\r\n wombat \r\n\r\n").unwrap();
    let train = Release::from_paths(paths).unwrap().into_partition("train").unwrap();
    Protocol::default().apply(Corpora { train, dev: Dev::None, test: None }).unwrap()
}

#[test]
fn the_record_has_true_hashes_and_no_text() {
    let folder = tempfile::tempdir().unwrap();
    let (audit, out) = (audit(folder.path()), folder.path().join("new/out"));
    audit.write(&out).unwrap();
    let read = |name| fs::read_to_string(out.join(name)).unwrap();

    assert_eq!(Corpus::from_path(out.join("train.m2")).unwrap().len(), 1);
    assert!(TRAIN.starts_with(&read("train.m2")));
    assert_eq!(read("train.groups"), "wombat\n");
    assert!(read("partitions.csv").ends_with("\ntrain,1,1,,2,0,3,1\n"));

    let manifest: Value = serde_json::from_str(&read("manifest.json")).unwrap();
    let hash =
        |text: &str| json!({"name": "train.m2", "sha256": hex::encode(Sha256::digest(text))});
    assert_eq!(manifest["inputs"][0], hash(TRAIN));
    assert_eq!(manifest["partitions"][0]["file"], hash(&read("train.m2")));

    let removal: Value = serde_json::from_str(&read("removed.jsonl")).unwrap();
    assert_eq!(removal["reason"], "repeated");
    assert_eq!((&removal["sentence"]["line"], &removal["other"]["line"]), (&json!(4), &json!(1)));

    let record = read("manifest.json") + &read("removed.jsonl") + &read("partitions.csv");
    assert!(["gallop", "quokka", "wombat"].iter().all(|word| !record.contains(word)));
    assert!(!read("manifest.json").contains(folder.path().to_str().unwrap()));
}

#[test]
fn an_input_is_never_replaced_and_a_failure_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let error = audit(folder.path()).write(folder.path().join(".")).unwrap_err();
    assert!(matches!(error, Error::ReplacesInput(_)));
    assert_eq!(fs::read_to_string(folder.path().join("train.m2")).unwrap(), TRAIN);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_release_needs_sentences_and_one_source_of_groups() {
    let error = |files: &[(&str, &str)]| {
        let mut release = Release::default();
        files.iter().for_each(|(name, text)| release.add_reader(text.as_bytes(), name).unwrap());
        release.into_partition("train").unwrap_err()
    };
    assert!(matches!(error(&[("a.m2", "\n")]), Error::NoSentences));
    assert!(matches!(error(&[("a.m2", TRAIN), ("a.JSON", "")]), Error::Unmapped { .. }));
    let both = [("a.m2", TRAIN), ("a.jsonl", ""), ("a.groups", "")];
    assert!(matches!(error(&both), Error::DocumentsAndGroups));
}

#[test]
fn documents_are_the_corpus_only_when_they_come_alone() {
    let json = json!({"id": "e", "text": "Zebras gallop. Owls hunt.", "edits": [[0, []]]});
    let groups = |m2: Option<&str>| {
        let mut release = Release::default();
        release.add_reader(json.to_string().as_bytes(), "a.json").unwrap();
        m2.into_iter().for_each(|m2| release.add_reader(m2.as_bytes(), "a.m2").unwrap());
        let partition = release.into_partition("train")?;
        let entries = partition.corpus().entries();
        Ok(entries.iter().map(|entry| entry.group().unwrap().to_owned()).collect())
    };
    let outcomes: [Result<String, Error>; 3] =
        [None, Some("S Owls hunt .\n"), Some("")].map(groups);
    assert!(
        matches!(outcomes, [Ok(alone), Ok(beside), Err(Error::NoSentences)] if alone == "ee" && beside == "e")
    );
}

fn sentences_only(name: &str, m2: &str) -> corpus_audit::Partition {
    let mut release = Release::default();
    release.add_reader(m2.as_bytes(), "sentences.m2").unwrap();
    release.into_partition(name).unwrap()
}

#[test]
fn accents_are_the_same_however_they_were_saved() {
    let mut train = sentences_only("train", "S Ещ\u{451} caf\u{e9}\nS Еще cafe\n");
    train.remove_sources_of(&sentences_only("test", "S еще\u{308} CAFE\u{301}\n"));
    assert_eq!(train.removed().len(), 1);
    assert_eq!(train.corpus().entries()[0].tokens(), ["Еще", "cafe"]);
}

#[test]
fn an_earlier_list_of_groups_is_not_left_beside_other_sentences() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("train.groups"), "ana\n").unwrap();
    let train = sentences_only("train", "S Owls hoot\n");
    let audit = Audit::new(vec![train], &Protocol::default()).unwrap();
    assert!(matches!(audit.write(&folder), Err(Error::StaleGroups(_))));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
