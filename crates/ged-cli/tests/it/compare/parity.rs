//! `ged compare` beside the real `errant_compare`, which must be on PATH.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use super::{Files, counts};
use crate::{data, python, stdout};

const MODES: [&str; 4] = ["-cs", "-cse", "-ds", "-dt"];

/// Runs the installed scorer once for each argument. Its own command would import spaCy each time.
const DRIVER: &str = r#"
import importlib.metadata, runpy, sys
path = importlib.metadata.distribution("errant").locate_file("errant/commands/compare_m2.py")
main = runpy.run_path(str(path))["main"]
for arguments in sys.argv[1:]:
    sys.argv[1:] = arguments.split()
    main()
    print(end="\0")
"#;

fn assert_same_output(files: &Files, runs: &[String]) {
    let mut python = python();
    python.current_dir(&files.0).args(["-X", "utf8", "-c", DRIVER]).args(runs);
    let outputs = stdout(&mut python);
    let outputs: Vec<_> = outputs.split_terminator('\0').collect();
    assert_eq!(outputs.len(), runs.len());

    for (arguments, theirs) in runs.iter().zip(outputs) {
        let ours = stdout(&mut files.compare(arguments));
        let (ours, theirs) = (with_local_results_sorted(&ours), with_local_results_sorted(theirs));
        for (ours, theirs) in ours.iter().zip(&theirs) {
            assert_eq!(ours, theirs, "{arguments}");
        }
        assert_eq!(ours.len(), theirs.len(), "{arguments}");
    }
}

/// Under `-v`, ERRANT lists a sentence's types as it meets them, and we list them by name.
fn with_local_results_sorted(output: &str) -> Vec<&str> {
    let mut lines: Vec<_> = output.split('\n').collect();
    lines.split_mut(|line| !line.starts_with("   ")).for_each(<[_]>::sort);
    lines
}

/// Short sentences and few words, so that matches, overlaps, repeats and ties are common.
fn block(annotators: usize) -> impl Strategy<Value = String> {
    let types = vec!["R:NOUN", "R:VERB:SVA", "M:DET", "U:DET", "UNK", "Um"];
    let corrections = vec!["", "-NONE-", "a", "it's", "a b", "a||é"];
    let edit = (0..4_usize, 0..3_usize, select(types), select(corrections));
    vec((0..4_u32, vec(edit, 0..4)), 0..=annotators).prop_map(|annotations| {
        let mut block = "S one two three four five\n".to_owned();
        let mut seen = Vec::new();
        for (id, edits) in annotations {
            if seen.contains(&id) {
                continue;
            }
            seen.push(id);
            if edits.is_empty() {
                writeln!(block, "A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||{id}").unwrap();
            }
            for (start, length, error_type, correction) in edits {
                let span = format!("{start} {}", start + length);
                writeln!(
                    block,
                    "A {span}|||{error_type}|||{correction}|||REQUIRED|||-NONE-|||{id}"
                )
                .unwrap();
            }
        }
        block
    })
}

#[test]
#[ignore = "needs errant_compare"]
fn generated_files_with_several_annotators_get_errant_s_output() {
    let mut runner = TestRunner::deterministic();
    let mut file = |annotators, sentences| {
        vec(block(annotators), sentences).new_tree(&mut runner).unwrap().current().join("\n")
    };
    let files = Files::new(&[
        ("hyp", &file(2, 250)),
        ("ref", &file(4, 250)),
        // Over this many sentences, scores that differ often round to the same four places.
        ("long-hyp", &file(2, 5000)),
        ("long-ref", &file(4, 5000)),
    ]);
    let options =
        ["-v", "-cat 1 -b 2", "-cat 2 -single", "-cat 3 -multi", "-filt UNK M:DET -b 1 -v"];
    let mut runs = Vec::new();
    for mode in MODES {
        runs.extend(options.map(|options| format!("-hyp hyp -ref ref {mode} {options}")));
        runs.push(format!("-hyp long-hyp -ref long-ref {mode} -cat 3"));
    }
    assert_same_output(&files, &runs);
}

fn real_files(system: &str) -> Files {
    let read = |path: &str| std::fs::read_to_string(data(path)).unwrap();
    Files::new(&[
        ("gold", &read("wi+locness/m2/ABCN.dev.gold.bea19.m2")),
        ("system", &read(&format!("system-outputs/{system}.m2"))),
    ])
}

#[test]
#[ignore = "needs GED_DATA and errant_compare"]
fn real_systems_get_errant_s_tables() {
    let levels = |mode| [1, 2, 3].map(|level| format!("-hyp system -ref gold {mode} -cat {level}"));
    for system in ["GECToR-XLNet", "Kakao-Brain", "Riken-Tohoku", "UEDIN-MS"] {
        assert_same_output(&real_files(system), MODES.map(levels).as_flattened());
    }
}

#[test]
#[ignore = "needs GED_DATA"]
fn uedin_ms_has_its_known_counts() {
    let files = real_files("UEDIN-MS");
    let found = MODES.map(|mode| counts(&files.json(&format!("-hyp system -ref gold {mode}"))));
    let known = [[2803, 1942, 4658], [2802, 1943, 4659], [3344, 1417, 4288], [4090, 1168, 4906]];
    assert_eq!(json!(found), json!(known));
}

#[test]
#[ignore = "needs GED_DATA"]
fn real_gold_files_have_their_known_positives() {
    for (path, options, positives) in [
        ("fce/m2/fce.test.gold.bea19.m2", "--mode folded", 5988),
        ("fce/m2/fce.dev.gold.bea19.m2", "--mode folded", 4418),
        ("multiged/en_fce_dev.tsv", "", 3460),
    ] {
        let files = Files::new(&[("gold", &std::fs::read_to_string(data(path)).unwrap())]);
        let report = files.json(&format!("-hyp gold -ref gold {options}"));
        assert_eq!(counts(&report), json!([positives, 0, 0]), "{path}");
    }
}
