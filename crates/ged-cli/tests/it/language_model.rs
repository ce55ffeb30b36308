//! `--method llm` from training to drafts, on a tiny random model.

use std::fs;
use std::process::Command;

use learner_text::TaggedText;
use serde_json::Value;

use crate::{failure, ged, stdout};

const TINY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../llama-lm/tests/tiny");

#[test]
fn a_language_model_is_trained_scored_and_run() {
    let folder = tempfile::tempdir().unwrap();
    let tagged = |n| format!("<FS corr=\"We\">we</FS> have {n}.\nWe have {n} too.\n");
    for (name, text) in [("train.txt", tagged(1) + &tagged(2)), ("dev.txt", tagged(3))] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    fs::write(folder.path().join("new.txt"), "a < b & \"c\" <|end|>\n").unwrap();
    let command = |line: &str| -> Command {
        let mut command = ged();
        command.current_dir(&folder).args(line.split(' '));
        command
    };
    let train = "train annotator train.txt --dev dev.txt --out model --examples 1";
    assert!(failure(&mut command(train)).contains("need --method llm"));
    stdout(command(train).args(["--method", "llm", "--epochs", "1", "--language-model", TINY]));

    assert!(stdout(&mut command("fetch model")).trim_end().ends_with("tiny"));

    for (decoding, changed) in [("", 0), (" --free-decoding", 2)] {
        let eval = format!("eval annotator dev.txt --model model --format json{decoding}");
        let scores: Value = serde_json::from_str(&stdout(&mut command(&eval))).unwrap();
        assert_eq!(scores["faults"]["changed_text"], changed);
    }
    let draft: TaggedText = stdout(&mut command("annotate new.txt --model model")).parse().unwrap();
    assert_eq!(draft.text(), "a < b & \"c\" <|end|>");
}
