//! The Louvain study, on a few made-up turns.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Whether the study succeeded, and all that it printed.
fn study(folder: &Path, cells: &str, more: &[&str]) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_study"));
    command.args(["louvain", "--data", ".", "--out", "out", "--seeds", "1", "--threads", "1"]);
    let output = command.args(["--cells", cells]).args(more).current_dir(folder).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn it_trains_once_scores_the_test_part_later_and_refuses_other_data() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, cell) = (scratch.path(), "tagger-fine-dialogues");
    let write = |name: &str| {
        let turn = format!(r#"<turn><DMCC corr="I">i</DMCC> like {name}</turn>"#);
        fs::write(folder.join(format!("{name}.era")), format!("<text id='{name}'>{turn}</text>"))
            .unwrap();
    };
    ["tea", "rain", "cats", "jazz", "maps"].into_iter().for_each(write);

    let (done, said) = study(folder, cell, &["--dev-only"]);
    assert!(done && said.contains("split of 3/1/1 turns") && !said.contains("On test"), "{said}");
    let (done, said) = study(folder, cell, &[]);
    assert!(done && said.contains("On test") && !said.contains("training on"), "{said}");
    let counts = fs::read_to_string(folder.join("out/counts.csv")).unwrap();
    assert!(counts.contains(&format!("{cell},1,test,fine,text,DMCC,1,0,0,")), "{counts}");

    assert!(study(folder, "tagger-medium", &[]).1.contains("no cell matches"));
    write("figs");
    let (done, said) = study(folder, cell, &[]);
    assert!(!done && said.contains("other data"), "{said}");
}
