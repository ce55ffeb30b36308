use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use ud_syntax::{Reader, Sentence, Tree};

use crate::{data, failure, ged, stdout};

const GOLD: &str = "\
# sent_id = a
1-2\tDogs'll\t_\t_\t_\t_\t_\t_\t_\t_
1\tDogs\tdog\tNOUN\tNNS\tNumber=Plur\t3\tnsubj\t3:nsubj\t_
2\t'll\twill\tAUX\tMD\tVerbForm=Fin\t3\taux\t3:aux\t_
3\tbark\tbark\tVERB\tVB\tVerbForm=Inf\t0\troot\t0:root\tGloss=woof

";

fn file(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    path
}

fn trees(conllu: &[u8]) -> Vec<Tree> {
    let tree = |sentence: Result<Sentence, _>| sentence.unwrap().try_into().unwrap();
    Reader::from_reader(conllu, "output").map(tree).collect()
}

fn scores(gold: &Path, more: &[&Path]) -> serde_json::Value {
    let output = stdout(ged().args(["eval", "parser", "--format", "json"]).arg(gold).args(more));
    serde_json::from_str(&output).unwrap()
}

#[test]
fn raw_text_keeps_its_spelling_and_shows_features() {
    let folder = TempDir::new().unwrap();
    let essay = file(
        &folder,
        "essay.txt",
        "She doesn’t know\nthat he goes home. She doesn't know that he goes home.",
    );
    let output = stdout(ged().args(["parse", "--features", "clause-depth,agreement"]).arg(essay));
    let [curly, straight] = &trees(output.as_bytes())[..] else { panic!("{output}") };
    assert_eq!(curly.sentence().comment("text"), Some("She doesn’t know that he goes home."));
    assert_eq!(
        curly.sentence().to_string().replace('’', "'").replace("id = 1", "id = 2"),
        straight.sentence().to_string()
    );
    let words = curly.words();
    assert_eq!(
        (&*words[1].lemma, &*words[1].misc),
        ("do", "SpaceAfter=No|clause-depth=0|agreement=agrees")
    );
    assert_eq!(
        (&*words[5].relation, &*words[5].misc),
        ("nsubj", "clause-depth=1|agreement=agrees")
    );
}

#[test]
fn conllu_is_parsed_again_and_keeps_what_the_parser_does_not_decide() {
    let folder = TempDir::new().unwrap();
    let stale = file(&folder, "stale.conllu", &GOLD.replace("\tnsubj\t", "\tobj\t"));
    let expected = GOLD.replace("3:nsubj", "_").replace("3:aux", "_").replace("0:root", "_");
    assert_eq!(stdout(ged().arg("parse").arg(stale)), expected);
}

#[test]
fn stored_parses_give_their_features_and_count_what_they_lack() {
    let folder = TempDir::new().unwrap();
    let (text, gold) =
        (file(&folder, "text", "Dogs 'll bark\n\nCats\n"), file(&folder, "gold.conllu", GOLD));
    let mut command = ged();
    command.args(["parse", "--tokenized", "--features", "relation", "--parses"]).args([gold, text]);
    let output = command.output().unwrap();
    let (printed, notes) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(
        printed.contains("\tnsubj\t_\trelation=nsubj\n")
            && printed.ends_with("\trelation=unknown\n\n"),
        "{printed}"
    );
    assert!(notes.starts_with("1 of 2 sentences have unknown syntax"), "{notes}");
}

#[test]
fn a_sentence_past_the_limit_is_named_and_the_others_are_parsed() {
    let folder = TempDir::new().unwrap();
    let text = file(&folder, "long.txt", &format!("Hello .\n{}\nBye .\n", "word ".repeat(30_000)));
    let output = ged().args(["parse", "--tokenized"]).arg(text).output().unwrap();
    assert_eq!((output.status.code(), trees(&output.stdout).len()), (Some(1), 2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("long.txt:2: the sentence has"));
}

#[test]
fn bad_gold_files_are_named_by_line() {
    let folder = TempDir::new().unwrap();
    for (good, bad, expected) in [
        ("\twill\t", " will ", "gold.conllu:10: expected 10 columns"),
        ("\t0\troot", "\t1\troot", "gold.conllu:7: expected a sentence that is a tree"),
    ] {
        let gold = file(&folder, "gold.conllu", &[GOLD, &GOLD.replace(good, bad)].concat());
        let message = failure(ged().args(["eval", "parser"]).arg(&gold));
        assert!(message.contains(expected), "{message}");
        let message = failure(
            ged()
                .args(["train", "parser"])
                .arg(&gold)
                .arg("--out")
                .arg(folder.path().join("model")),
        );
        assert!(message.contains(expected), "{message}");
    }
    assert!(failure(ged().args(["parse", "--features", "depth"])).contains("clause-depth"));
}

#[test]
fn a_trained_parser_follows_its_own_treebank() {
    let folder = TempDir::new().unwrap();
    let gold = file(&folder, "gold.conllu", &GOLD.replace("\tnsubj\t", "\tdoer\t").repeat(10));
    let model = folder.path().join("model");
    stdout(ged().args(["train", "parser", "--epochs", "6"]).arg(&gold).arg("--out").arg(&model));
    assert_eq!(fs::read_dir(&model).unwrap().count(), 2, "the checkpoint is gone");
    assert_eq!(scores(&gold, &[Path::new("--model"), &model])["las"], 1.0);
}

#[test]
#[ignore = "needs GED_DATA"]
fn the_built_in_parser_keeps_its_accuracy() {
    let scores = scores(&data("ud-english-ewt/en_ewt-ud-test.conllu"), &[]);
    assert_eq!(scores["words"], 25_094);
    for (measure, floor) in [("las", 0.91), ("upos", 0.973), ("ufeats", 0.97), ("lemmas", 0.97)] {
        assert!(scores[measure].as_f64().unwrap() >= floor, "{scores}");
    }
}

#[test]
#[ignore = "needs GED_DATA"]
fn another_language_trains_on_another_encoder() {
    let folder = TempDir::new().unwrap();
    let sentences =
        Reader::from_path(data("ud-russian/taiga-r2.7/ru_taiga-ud-train.conllu")).unwrap();
    let few: String = sentences.take(20).map(|sentence| sentence.unwrap().to_string()).collect();
    let (gold, model) = (file(&folder, "gold.conllu", &few), folder.path().join("model"));
    let mut train = ged();
    train.args(["train", "parser", "--encoder", "xlm-roberta-base", "--epochs", "20"]).arg(&gold);
    stdout(train.arg("--dev").arg(&gold).arg("--out").arg(&model));
    let scores = scores(&gold, &[Path::new("--model"), &model]);
    for measure in ["las", "upos", "lemmas"] {
        assert!(scores[measure].as_f64().unwrap() > 0.7, "it learns what it is shown: {scores}");
    }
}
