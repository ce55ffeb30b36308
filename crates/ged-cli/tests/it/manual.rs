//! `ged completions` and `ged manual`.

use crate::{failure, file, ged, stdout};

#[test]
fn completions_know_the_options() {
    assert!(stdout(ged().args(["completions", "bash"])).contains("--encoding"));
}

#[test]
fn nested_commands_get_their_pages() {
    let folder = tempfile::tempdir().unwrap();
    let pages = folder.path().join("man1");
    stdout(ged().arg("manual").arg(&pages));
    assert!(pages.join("ged.1").is_file() && pages.join("ged-train-types.1").is_file());
    let not_a_folder = file("", "");
    assert!(failure(ged().arg("manual").arg(&not_a_folder)).contains("cannot write to"));
}
