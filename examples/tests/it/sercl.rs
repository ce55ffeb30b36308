//! The SErCl study.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs some parts in a folder, and gives our figures by name.
fn figures(folder: &Path, data: impl AsRef<Path>, parts: &str) -> HashMap<String, f64> {
    let mut study = Command::new(env!("CARGO_BIN_EXE_study"));
    study.args(["sercl", "--out=out", "--cache=cache", "--threads=1", "--only", parts, "--data"]);
    let output = study.arg(data.as_ref()).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let rows = csv::Reader::from_path(folder.join("out/figures.csv")).unwrap().into_records();
    rows.flatten().filter_map(|row| Some((row[0].to_owned(), row[1].parse().ok()?))).collect()
}

#[test]
#[ignore = "needs GED_DATA"]
fn tle_gives_the_papers_counts_and_associations() {
    let folder = tempfile::tempdir().unwrap();
    let ours = figures(folder.path(), std::env::var_os("GED_DATA").unwrap(), "treebank");
    for (name, paper) in [
        ("Additions", 2042.0),
        ("Deletions", 1048.0),
        ("Replacements that change UPOS or relation", 1495.0),
        ("Edits that change either, %", 44.4),
        ("Cramér's V, additions and deletions", 0.78),
        ("Cramér's V, replacements", 0.76),
    ] {
        assert!((ours[name] / paper - 1.0).abs() < 0.06, "{name}: {}", ours[name]);
    }
    assert_eq!((ours["Dev and test: not a tree"], ours["Alignments: stray lines"]), (2.0, 1.0));
}

#[test]
fn a_second_run_takes_its_parses_from_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    let m2 = folder.path().join("data/wi+locness/m2");
    fs::create_dir_all(&m2).unwrap();
    let essay = "S The owl flew very quiet .\nA 4 5|||R:OTHER|||quietly|||REQUIRED|||-NONE-|||0\n\n\
                 S We saw a large hill .\nA 4 5|||R:OTHER|||mountain|||REQUIRED|||-NONE-|||0\n";
    fs::write(m2.join("ABCN.dev.gold.bea19.m2"), essay).unwrap();
    let retagged = || figures(folder.path(), "data", "other")["R:OTHER edits that change UPOS"];
    let before = retagged();

    let only_entry = |folder: &Path| {
        let paths =
            Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
        <[_; 1]>::try_from(paths).map(|[path]| path).unwrap()
    };
    let cached = only_entry(&only_entry(&folder.path().join("cache")));
    let trees = fs::read_to_string(&cached).unwrap();
    fs::write(&cached, trees.replace("mountain\tNOUN", "mountain\tX")).unwrap();
    assert_eq!(retagged(), before + 1.0);
}
