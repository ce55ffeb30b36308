use std::borrow::Cow;
use std::fs;
use std::path::Path;

use model_store::{Embedded, Error, Model};

use crate::{Tagger, abc_weights, edited, saved, tagger};

fn refusal(folder: impl AsRef<Path>) -> Error {
    Model::<Tagger>::open(folder).unwrap_err()
}

#[test]
fn a_path_without_a_model_says_what_it_is() {
    let folder = saved();
    assert!(matches!(refusal(folder.path().join("typo")), Error::NoFolder(_)));
    assert!(matches!(refusal(folder.path().join("manifest.json")), Error::NotAFolder(_)));
    assert!(matches!(refusal(tempfile::tempdir().unwrap()), Error::NoManifest(_)));
}

#[test]
fn a_bad_manifest_names_its_line() {
    for damage in ["0,5", "\"high\""] {
        let error = refusal(edited("0.5", damage));
        assert!(matches!(error, Error::BadManifest { source, .. } if source.line() == 6));
    }
}

#[test]
fn another_kind_is_refused() {
    let error = refusal(edited("tagger", "parser"));
    assert!(error.to_string().ends_with(r#"expected a model of kind "tagger", found "parser""#));
}

#[test]
fn another_format_is_refused_with_advice() {
    let newer = refusal(edited(": 2,", ": 3,"));
    assert!(matches!(newer, Error::WrongFormat { found: 3, expected: 2, .. }));
    assert!(newer.to_string().ends_with("needs a newer release"));
    assert!(refusal(edited(": 2,", ": 1,")).to_string().ends_with("train this model again"));
}

#[test]
fn altered_or_missing_weights_are_refused() {
    let folder = saved();
    let weights = folder.path().join(abc_weights());
    fs::write(&weights, "abd").unwrap();
    assert!(matches!(refusal(&folder), Error::AlteredWeights { path, .. } if path == weights));
    fs::remove_file(&weights).unwrap();
    assert!(matches!(refusal(&folder), Error::MissingWeights(path) if path == weights));
}

#[test]
fn weights_outside_the_folder_are_refused() {
    let name = abc_weights();
    for outside in [format!("../{name}"), format!("/{name}"), format!("C:{name}"), String::new()] {
        let error = refusal(edited(&name, &outside));
        assert!(matches!(error, Error::BadWeightsName { found, .. } if found == outside));
    }
}

#[test]
fn a_manifest_saved_by_a_windows_editor_still_opens() {
    let folder = edited("\n", "\r\n");
    let path = folder.path().join("manifest.json");
    let text = format!("\u{feff}{}", fs::read_to_string(&path).unwrap());
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(Model::open(&folder).unwrap(), tagger(0.5, "abc"));
    }
}

#[test]
fn an_embedded_model_borrows_its_weights() {
    let manifest = fs::read(saved().path().join("manifest.json")).unwrap().leak();
    let model = Model::from_embedded(Embedded::new("weights", manifest, b"abc")).unwrap();
    assert_eq!(model, tagger(0.5, "abc"));
    assert!(matches!(model.weights, Cow::Borrowed(_)));
}
