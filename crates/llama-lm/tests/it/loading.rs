use std::fs;
use std::path::Path;

use llama_lm::{Error, LanguageModel, LoadOptions, ModelIdentity, ModelSource};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{TINY, load, text};

/// A copy of the tiny model, with one of its JSON files edited.
fn edited(file: &str, edit: impl FnOnce(&mut Value)) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(TINY).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
    }
    let path = copy.path().join(file);
    let mut value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    edit(&mut value);
    fs::write(path, format!("\u{feff}{value}\r\n")).unwrap();
    copy
}

fn problem(folder: impl AsRef<Path>) -> String {
    load(folder.as_ref()).err().expect("the model is refused").to_string()
}

#[test]
fn the_older_layout_of_rotary_settings_gives_the_same_model() {
    let older = edited("config.json", |config| {
        config["rope_scaling"] = config["rope_parameters"].take();
        config["rope_theta"] = config["rope_scaling"]["rope_theta"].take();
    });
    let (older, newer) = (load(&older).unwrap(), load(TINY).unwrap());
    assert_eq!(older.logits(&text(1, 50)).unwrap(), newer.logits(&text(1, 50)).unwrap());
    assert_eq!(older.identity().fingerprint, newer.identity().fingerprint);
}

#[test]
fn a_model_that_we_cannot_run_is_refused_with_the_reason() {
    for (field, value, expected) in [
        ("model_type", json!("gpt2"), "found \"gpt2\""),
        ("quantization_config", json!({}), "quantised"),
        ("rope_parameters", json!({"rope_type": "yarn"}), "yarn"),
        ("num_key_value_heads", json!(4), "groups of one size"),
        ("num_key_value_heads", json!(0), "sizes is 0"),
        ("num_hidden_layers", json!(3), "it lacks model.layers.2"),
        ("vocab_size", json!(4_000_000_000u32), "has the shape"),
    ] {
        let problem = problem(edited("config.json", |config| config[field] = value));
        assert!(problem.contains(expected), "{problem}");
    }
    let outside = |index: &mut Value| index["weight_map"]["x"] = json!("../other.safetensors");
    assert!(problem(edited("model.safetensors.index.json", outside)).contains("its own folder"));
    let damaged = |tokenizer: &mut Value| tokenizer["added_tokens"] = json!([7]);
    assert!(problem(edited("tokenizer.json", damaged)).contains("tokenizer.json"));

    let bare = edited("config.json", |_| ());
    fs::remove_file(bare.path().join("chat_template.jinja")).unwrap();
    assert!(problem(&bare).contains("no chat template"));
    assert!(problem("no-such-folder").contains("is not a folder"));
}

#[test]
fn names_tell_the_hub_from_folders() {
    assert_eq!(ModelSource::named("SmolLM2-135M-Instruct"), ModelSource::default());
    assert!(matches!(
        ModelSource::named("meta-llama/Llama-3.1-8B-Instruct"),
        ModelSource::Hub { .. }
    ));
    for folder in [TINY, "./some/model", "../model", "/a/b", "a/b/c"] {
        assert_eq!(ModelSource::named(folder), ModelSource::Folder(folder.into()));
    }
}

#[test]
fn another_model_than_the_expected_one_is_refused() {
    let identity = load(TINY).unwrap().identity().clone();
    let reopen = |expected| {
        let options = LoadOptions { expected: Some(expected), ..LoadOptions::default() };
        LanguageModel::load(&identity.source(), &options)
    };
    assert!(reopen(&identity).is_ok());
    let other = ModelIdentity { fingerprint: "0".into(), ..identity.clone() };
    assert!(matches!(reopen(&other), Err(Error::WrongModel { .. })));
}
