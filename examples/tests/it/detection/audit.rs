use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn audit(data: &Path, out: &Path) -> Output {
    let mut study = Command::new(env!("CARGO_BIN_EXE_study"));
    study.args(["detection", "--until", "audit", "--data"]).arg(data).arg("--out").arg(out);
    study.output().unwrap()
}

/// Standard output and `partitions.csv`.
fn results(data: &Path) -> (String, String) {
    let out = tempfile::tempdir().unwrap();
    let output = audit(data, out.path());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let table = fs::read_to_string(out.path().join("partitions.csv")).unwrap();
    (String::from_utf8(output.stdout).unwrap(), table)
}

#[test]
#[ignore = "needs GED_DATA"]
fn the_audit_reproduces_the_paper() {
    let (printed, table) = results(&PathBuf::from(std::env::var_os("GED_DATA").unwrap()));
    let rows: Vec<_> = table.lines().collect();
    assert_eq!(
        rows[0],
        "partition,sentences,groups,documents,words,positive_words,gaps,positive_gaps"
    );
    assert_eq!(rows[1], "train,31214,2325,2817,583579,56095,614793,14292");
    assert_eq!(rows[4], "external,2514,97,194,41407,5140,43921,984");

    let count =
        |row: usize, column| rows[row].split(',').nth(column).unwrap().parse::<u32>().unwrap();
    assert!(rows[2].starts_with("tuning,") && rows[3].starts_with("internal,"));
    assert_eq!(count(2, 2) + count(3, 2), 346);
    assert!(count(2, 1).abs_diff(2083) < 50 && count(3, 1).abs_diff(2286) < 50);

    for expected in [
        "lost 2178 (shared group); lost 495 (shared source); lost 421 (repeated source)\n",
        "external: 2514 sentences, 709 of them clean; lost 181 (shared source)\n",
        "all-positive rule, external word F1: 22.09\n",
        "all-positive rule, external gap F1: 4.38\n",
        "all-negative rule, external word F1: 0.00\n",
    ] {
        assert!(printed.contains(expected), "{expected} is not in\n{printed}");
    }
}

#[test]
fn joined_m2_files_give_the_same_partitions_as_their_parts() {
    let data = tempfile::tempdir().unwrap();
    let write = |path: String, text: String| {
        let path = data.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    let block = |part| format!("S Essay {part}\nA 0 1|||R:NOUN|||Text|||REQUIRED|||-NONE-|||0\n\n");
    let (train, dev) = (["A.train", "B.train", "C.train"], ["A.dev", "B.dev", "C.dev", "N.dev"]);
    for part in train.into_iter().chain(dev).chain(["fce.test"]) {
        let release = if part == "fce.test" { "fce" } else { "wi+locness" };
        write(format!("{release}/m2/{part}.gold.bea19.m2"), block(part));
        let document = format!(r#"{{"id": "{part}", "text": "Essay {part}"}}"#);
        write(format!("{release}/json/{part}.json"), document);
    }
    let from_parts = results(data.path());
    assert!(from_parts.1.contains("\ntrain,3,3,3,6,3,9,0\n"));

    fs::remove_dir_all(data.path().join("wi+locness/m2")).unwrap();
    write("wi+locness/m2/ABC.train.gold.bea19.m2".into(), train.map(block).concat());
    write("wi+locness/m2/ABCN.dev.gold.bea19.m2".into(), dev.map(block).concat());
    assert_eq!(results(data.path()), from_parts);
}

#[test]
fn a_missing_release_says_where_to_get_it() {
    let empty = tempfile::tempdir().unwrap();
    let output = audit(empty.path(), &empty.path().join("out"));
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(message.contains("wi+locness_v2.1.bea19.tar.gz from https://"), "{message}");
}
