//! Output folders that are shared, or that fill up.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{failure, file, ged, ged_on_full_disk, stdout};

fn content(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn a_folder_holds_one_whole_audit_whatever_else_writes_to_it() {
    let sentences =
        (0..2000_u64).map(|n| format!("S Count {:x} .\n\n", n.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let (corpus, out) = (file(".m2", sentences.collect::<String>()), tempfile::tempdir().unwrap());
    let audit = |mut command: Command, seed: &str| {
        command.args(["audit", "--hold-out=0.5", "--seed", seed, "--train"]).arg(&corpus);
        command.arg("--out").arg(out.path());
        command
    };
    let alone = ["1", "2"].map(|seed| {
        stdout(&mut audit(ged(), seed));
        content(out.path())
    });
    assert!(alone[0] != alone[1]);

    failure(&mut audit(ged_on_full_disk(), "1"));
    assert!(content(out.path()) == alone[1]);
    let start =
        |seed| audit(ged(), seed).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    for mut child in ["1", "2", "1", "2"].map(start) {
        assert!(child.wait().unwrap().success());
    }
    assert!(alone.contains(&content(out.path())));
}
