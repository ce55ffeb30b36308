//! The maximum-entropy study.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs one part without parses, and gives the report.
fn report(folder: &Path, data: impl AsRef<Path>, part: &str) -> String {
    let mut study = Command::new(env!("CARGO_BIN_EXE_study"));
    study.args(["maxent", "--out=out", "--no-parse", "--only", part, "--data"]);
    let output = study.arg(data.as_ref()).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The edits and the five accuracies of an experiment.
fn row(report: &str, title: &str) -> Vec<f64> {
    let line = report.lines().find(|line| line.starts_with(&format!("| {title}"))).unwrap();
    line.split('|').filter_map(|cell| cell.trim().parse().ok()).collect()
}

#[test]
fn a_second_run_reuses_its_scores_until_the_data_changes() {
    let folder = tempfile::tempdir().unwrap();
    let gera = folder.path().join("data/russian-learner/gera");
    fs::create_dir_all(&gera).unwrap();
    let write = |part: &str, count: usize| {
        let sentence = |number| {
            format!(
                "S {part} {number} кот сплю\nA 2 2|||PUNCT|||,|||REQUIRED|||-NONE-|||0\n\
                 A 3 4|||VERB|||спит|||REQUIRED|||-NONE-|||0\n\n"
            )
        };
        let m2 = String::from_iter((0..count).map(sentence));
        fs::write(gera.join(format!("GERA.{part}.m2")), m2).unwrap();
    };
    ["train", "dev", "test"].into_iter().for_each(|part| write(part, 4));
    let first = report(folder.path(), "data", "gera");
    assert_eq!(row(&first, "GERA"), [24.0, 100.0, 100.0, 100.0, 100.0, 100.0]);
    assert!(folder.path().join("out/gera.svg").exists());

    let written = || {
        let runs = fs::read_dir(folder.path().join("out/runs")).unwrap();
        Vec::from_iter(runs.map(|run| run.unwrap().metadata().unwrap().modified().unwrap()))
    };
    let before = written();
    assert_eq!(report(folder.path(), "data", "gera"), first);
    assert_eq!(written(), before);

    write("test", 5);
    assert_eq!(row(&report(folder.path(), "data", "gera"), "GERA")[0], 26.0);
}

#[test]
#[ignore = "needs GED_DATA"]
fn the_default_features_beat_the_papers_on_real_russian() {
    let folder = tempfile::tempdir().unwrap();
    let report = report(folder.path(), std::env::var_os("GED_DATA").unwrap(), "rlc");
    let [_, baseline, window, _, _, full] = row(&report, "RLC-Test")[..] else { panic!() };
    assert!(full > baseline.max(window) + 5.0, "{report}");
}
