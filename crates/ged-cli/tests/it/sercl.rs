use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{failure, ged, stdout};

const GOLD: &str = "S Cat run quick\n\
                    A 0 1|||=number|||Cats|||REQUIRED|||-NONE-|||0\n\
                    A 2 3|||form|||quickly|||REQUIRED|||-NONE-|||0\n\n\
                    S Be quick\n\
                    A 2 2|||stop|||!|||REQUIRED|||-NONE-|||0\n";
const SYSTEM: &str = "S Cat run quick\n\n\
                      S Be quick\nA 2 2|||M|||!|||REQUIRED|||-NONE-|||0\n";

/// Each word is `form UPOS features head relation`.
const TREES: [&str; 4] = [
    "Cat NOUN Number=Sing 2 nsubj, run VERB _ 0 root, quick ADJ _ 2 advmod",
    "Cats NOUN Number=Plur 2 nsubj, run VERB _ 0 root, quickly ADV _ 2 advmod",
    "Be AUX _ 2 cop, quick ADJ _ 0 root",
    "Be AUX _ 2 cop, quick ADJ _ 0 root, ! PUNCT _ 2 punct",
];

/// A folder with `gold.m2`, `system.m2`, and these trees in `trees.conllu`.
fn folder(trees: &[&str]) -> TempDir {
    let mut conllu = String::new();
    for tree in trees {
        for (id, word) in (1..).zip(tree.split(", ")) {
            let [form, upos, rest @ ..] = &Vec::from_iter(word.split(' '))[..] else { panic!() };
            conllu += &format!("{id}\t{form}\t_\t{upos}\t_\t{}\t_\t_\n", rest.join("\t"));
        }
        conllu += "\n";
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [("gold.m2", GOLD), ("system.m2", SYSTEM), ("trees.conllu", &conllu)] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = ged();
    command.current_dir(folder).args(arguments.split(' '));
    command
}

#[test]
fn one_run_gives_the_summary_and_every_table() {
    let folder = folder(&TREES);
    let arguments = "sercl gold.m2 --parses trees.conllu --system system.m2 --out out";
    let text = stdout(&mut command(&folder, arguments));
    assert!(text.starts_with("Edits: 3. Syntactic: 2 (additions 1, deletions 0, replacements 1)"));
    let summary = stdout(command(&folder, arguments).args(["--format", "json"]));
    let summary: Value = serde_json::from_str(&summary).unwrap();
    assert_eq!(summary["commonest_types"], json!([["M:PUNCT", 1], ["R:ADJ->ADV", 1]]));
    assert_eq!(summary["systems"][0]["upper_bound"], 0.5);

    let read = |name| fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    let number = "written \\ corrected,Plur,Sing\nPlur,0,0\nSing,1,0\n";
    assert_eq!(read("feature-NOUN-Number.csv"), number);
    assert!(read("profile.csv").starts_with("file,tag,words,survival\ngold.m2,ADJ,2,0.5\n"));
    assert!(read("recall.csv").contains("system.m2,R:ADJ->ADV,1,0,0.0\n"));
    assert!(read("types.csv").contains("gold.m2,R:NOUN,1\n"));
    assert!(read("pos.svg").contains("PUNCT") && read("relation.svg").contains("advmod"));

    stdout(command(&folder, arguments).args(["--scheme", "feature"]));
    assert!(read("overlap.csv").starts_with("SErCl \\ given,'=number,form,stop\n"));
}

#[test]
fn missing_trees_are_counted_or_refused() {
    let arguments = "sercl gold.m2 --parses trees.conllu";
    let output = command(&folder(&TREES[..3]), arguments).output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("gold.m2: 1 of 3 edits lack a tree"));
    assert!(failure(&mut command(&folder(&TREES[..1]), arguments)).contains("3 of 3 edits lack"));
    assert!(
        failure(&mut command(&folder(&[]), "sercl gold.m2 --no-parse")).contains("needs parses")
    );
}

#[test]
fn a_profile_without_the_correct_sentences_is_pointed_out() {
    let output = command(&folder(&TREES[1..]), "sercl system.m2 --parses trees.conllu").output();
    let notes = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(notes.contains("1 of the unedited sentences lack a tree"), "{notes}");
}

#[test]
fn a_system_must_have_the_references_sentences() {
    let folder = folder(&TREES);
    let refusal = |system: &str| {
        fs::write(folder.path().join("system.m2"), system).unwrap();
        failure(&mut command(&folder, "sercl gold.m2 --parses trees.conllu --system system.m2"))
    };
    assert!(refusal("S Cat run quick\n").contains("expected 2 sentences, found 1"));
    assert!(refusal("").contains("system.m2: expected sentences, found none"));
    assert!(refusal("S Be quick\n").contains("system.m2:1: expected the words of gold.m2:1"));
}

#[test]
fn compare_groups_the_types_by_operation_and_by_label() {
    let folder = folder(&TREES);
    for name in ["gold", "system"] {
        let arguments = format!("classify {name}.m2 --scheme sercl-pos --parses trees.conllu");
        let typed = stdout(&mut command(&folder, &arguments));
        fs::write(folder.path().join(format!("{name}.typed.m2")), typed).unwrap();
    }
    let has_row = |tier: &str, row: &str| {
        let arguments = format!("compare -hyp system.typed.m2 -ref gold.typed.m2 -cse -cat {tier}");
        let table = stdout(&mut command(&folder, &arguments));
        table.lines().any(|line| line.split_whitespace().take(4).eq(row.split(' ')))
    };
    assert!(has_row("1", "R 0 0 2") && has_row("2", "ADJ->ADV 0 0 1"));
    assert!(has_row("3", "M:PUNCT 1 0 0"));
}
