//! A dictionary of four words, saved in each way that real ones are.

use std::fs;
use std::path::Path;

use japanese_text::{Analyzer, Error};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tempfile::TempDir;
use ud_syntax::{Parser, Word};

const DICTIONARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dictionary");

fn saved(save: impl Fn(&str) -> Vec<u8>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["words.csv", "matrix.def", "char.def", "unk.def"] {
        let text = fs::read_to_string(Path::new(DICTIONARY).join(name)).unwrap();
        fs::write(folder.path().join(name), save(&text)).unwrap();
    }
    folder
}

fn tagged(analyzer: &Analyzer, tokens: &[&str]) -> Vec<Word> {
    analyzer.parse(&[tokens.to_vec()]).unwrap().remove(0).unwrap().words().to_vec()
}

#[test]
fn every_way_of_saving_gives_the_same_words() {
    let tokens = ["猫", "が", "走っ", "た"];
    let expected = tagged(&Analyzer::build(DICTIONARY).unwrap(), &tokens);
    assert_eq!(expected[1].xpos, "助詞-格助詞-一般");
    assert_eq!(expected[2].feature("ConjForm"), Some("連用タ接続"));
    for folder in [
        saved(|text| encoding_rs::EUC_JP.encode(text).0.into()),
        saved(|text| text.replace('\n', "\r\n").into()),
        saved(|text| text.trim_end().into()),
    ] {
        assert_eq!(tagged(&Analyzer::build(folder.path()).unwrap(), &tokens), expected);
    }
}

#[test]
fn unidic_keeps_its_lemma_in_another_field() {
    let folder = saved(|text| text.into());
    let rest = ",*".repeat(9);
    let lexicon = format!(
        "ぱん,0,0,1,名詞,普通名詞,一般,*,*,*,パン,パン-pao{rest}\n。,0,0,1,補助記号,句点,*,*,*,*,,。{rest}\n"
    );
    fs::write(folder.path().join("lex.csv"), lexicon).unwrap();
    let words = tagged(&Analyzer::build(folder.path()).unwrap(), &["ぱん", "。"]);
    assert_eq!([&words[0].lemma, &words[0].upos, &words[1].upos], ["パン", "NOUN", "PUNCT"]);
}

#[test]
fn tokens_that_were_cut_another_way_are_tagged() {
    let words = tagged(&Analyzer::build(DICTIONARY).unwrap(), &["猫が", "走った", "xyz"]);
    let found: Vec<_> = words.iter().map(|word| (&*word.lemma, &*word.upos)).collect();
    assert_eq!(found, [("猫", "NOUN"), ("走る", "VERB"), ("xyz", "NOUN")]);
}

#[test]
fn no_character_is_lost_and_each_token_gets_a_word() {
    let analyzer = Analyzer::build(DICTIONARY).unwrap();
    let config =
        Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let piece =
        prop::sample::select(&["猫", "走っ", "た", " ", "\u{3000}", "\t", "x", "🙂", ""][..]);
    let outcome = TestRunner::new(config).run(&prop::collection::vec(piece, 0..12), |pieces| {
        let text = pieces.concat();
        prop_assert_eq!(analyzer.words(&text).concat(), text.replace(char::is_whitespace, ""));
        prop_assert!(tagged(&analyzer, &pieces).iter().map(|word| &word.form).eq(&pieces));
        Ok(())
    });
    outcome.unwrap();
    assert_eq!(analyzer.words(&"猫が".repeat(20_000)).len(), 40_000);
}

#[test]
fn the_cache_follows_the_sources_and_survives_damage() {
    let (folder, cache) = (saved(|text| text.into()), tempfile::tempdir().unwrap());
    let words = || Analyzer::cached(folder.path(), cache.path()).unwrap().words("猫が");
    assert_eq!(words(), ["猫", "が"]);

    let compiled = fs::read_dir(cache.path()).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&compiled).unwrap();
    fs::write(&compiled, &whole[..whole.len() / 2]).unwrap();
    assert_eq!(words(), ["猫", "が"]);
    assert_eq!(fs::read(&compiled).unwrap().len(), whole.len());

    fs::write(folder.path().join("more.csv"), "猫が,0,0,1,名詞,一般,*,*,*,*,猫が\n").unwrap();
    assert_eq!(words(), ["猫が"]);
}

#[test]
fn a_bad_folder_says_what_is_wrong() {
    let folder = saved(|text| text.into());
    let build = || Analyzer::build(folder.path()).err().unwrap();
    fs::write(folder.path().join("more.csv"), "猫,0\n").unwrap();
    assert!(matches!(build(), Error::Malformed { .. }));
    fs::write(folder.path().join("more.csv"), b"\xff\xff").unwrap();
    assert!(matches!(build(), Error::Encoding(path) if path.ends_with("more.csv")));
    fs::remove_file(folder.path().join("matrix.def")).unwrap();
    assert!(matches!(build(), Error::NotSources { missing: "matrix.def", .. }));
}
