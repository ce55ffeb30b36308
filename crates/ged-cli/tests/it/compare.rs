//! `ged compare` on small files that are written here.

mod parity;

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{failure, ged, stdout};

const GOLD: &str = "S She is teacher
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0

S He walk home
A 1 2|||R:VERB:SVA|||walks|||REQUIRED|||-NONE-|||0
A 3 3|||M:PUNCT|||.|||REQUIRED|||-NONE-|||0

S All fine
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
";

const SYSTEM: &str = "S She is teacher
A 2 2|||M:DET|||the|||REQUIRED|||-NONE-|||0

S He walk home
A 1 2|||R:VERB:SVA|||walks|||REQUIRED|||-NONE-|||0

S All fine
";

const TSV: &str = "She\tc\nis\tc\nteacher\ti\n\nHe\tc\nwalk\tc\nhome\tc\n\nAll\ti\nfine\tc\n";

/// A folder with `gold`, `system` and any other files.
struct Files(TempDir);

impl Files {
    fn new(others: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in [("gold", GOLD), ("system", SYSTEM)].iter().chain(others) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    fn compare(&self, arguments: &str) -> Command {
        let mut command = ged();
        command.current_dir(&self.0).arg("compare").args(arguments.split_whitespace());
        command
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&stdout(self.compare(arguments).arg("--format=json"))).unwrap()
    }

    fn warnings(&self, arguments: &str) -> String {
        let output = self.compare(arguments).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    }
}

fn counts(row: &Value) -> Value {
    json!([row["tp"], row["fp"], row["fn"]])
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-12, "{found} is not {expected}");
}

/// A line of `ged check --format jsonl`.
fn checked(sentence: &str, flags: &[(&str, usize)]) -> String {
    let tokens: Vec<_> = sentence.split_whitespace().map(|text| json!({ "text": text })).collect();
    let flags: Vec<_> = flags.iter().map(|(kind, at)| json!({"kind": kind, "index": at})).collect();
    format!("{}\n", json!({"tokens": tokens, "flags": flags, "word_scores": []}))
}

fn flags() -> String {
    [
        checked("She is teacher", &[("word", 2)]),
        checked("", &[]),
        checked("He walk home", &[("word", 1), ("gap", 3)]),
        checked("All fine", &[("gap", 2)]),
        checked("", &[]),
    ]
    .concat()
}

#[test]
fn errant_s_flags_print_errant_s_table() {
    let table = stdout(&mut Files::new(&[]).compare("-hyp system -ref=gold -ds -b 1 -cat 1"));
    let expected = "
====================== Span-Based Detection ======================
Category       TP       FP       FN       P        R        F1.0
M              1        0        1        1.0      0.5      0.6667
R              1        0        0        1.0      1.0      1.0

============ Span-Based Detection ============
TP\tFP\tFN\tPrec\tRec\tF1.0
2\t0\t1\t1.0\t0.6667\t0.8
==============================================

";
    assert_eq!(table, expected);
}

#[test]
fn json_has_the_totals_at_the_top_and_rows_on_request() {
    let files = Files::new(&[("writers", "bo\r\nana\r\nbo\r\n\r\n")]);
    let report = files.json("--hyp system --ref gold --groups writers --per type,sentence,group");
    assert_eq!(counts(&report), json!([1, 1, 2]));
    assert_eq!([&report["precision"], &report["recall"]], [0.5, 1.0 / 3.0]);
    assert_near(&report["f"], 5.0 / 11.0);
    for (rows, index, name, expected) in [
        ("per_type", 0, "M:DET", [0, 1, 1]),
        ("per_sentence", 1, "2", [1, 0, 1]),
        ("per_group", 1, "bo", [0, 1, 1]),
    ] {
        let row = &report[rows][index];
        assert_eq!((&row["name"], counts(row)), (&json!(name), json!(expected)));
    }
}

#[test]
fn flags_from_a_pipe_are_scored_in_every_view() {
    let files = Files::new(&[("flags", &flags())]);
    let pipe = File::open(files.0.path().join("flags")).unwrap();
    let mut command = files.compare("--hyp - --ref gold --per type --format json");
    let report: Value = serde_json::from_str(&stdout(command.stdin(pipe))).unwrap();

    assert_eq!((&report["mode"], counts(&report)), (&json!("folded"), json!([2, 0, 0])));
    assert_eq!(counts(&report["per_view"][0]), json!([1, 1, 0]));
    assert_eq!(counts(&report["per_view"][1]), json!([1, 1, 1]));
    assert_eq!(counts(&report["per_type"][0]), json!([1, null, 0]));
    let alarms = json!({"clean_sentences": 1, "word": 0, "gap": 1, "either": 1});
    assert_eq!(report["false_alarms"], alarms);
    assert_eq!(counts(&files.json("--hyp flags --ref gold --mode gap")), json!([1, 1, 1]));
    assert_eq!(counts(&files.json("--hyp flags --ref gold --mode dt")), json!([3, 1, 0]));
}

#[test]
fn token_tsv_is_scored_against_tsv_m2_and_flags() {
    let files = Files::new(&[
        ("tsv", TSV),
        ("other", &TSV.replace("walk\tc", "walk\ti")),
        ("flags", &flags()),
        ("looks-like-m2", "S\ti\n"),
    ]);
    let table = stdout(&mut files.compare("-hyp tsv -ref other"));
    assert!(
        table.contains(" Token-Based Detection ") && table.contains("\n2\t0\t1\t1.0\t0.6667\t")
    );
    assert_eq!(counts(&files.json("-hyp tsv -ref gold")), json!([1, 1, 1]));
    assert_eq!(counts(&files.json("-hyp flags -ref tsv")), json!([1, 1, 1]));
    assert_eq!(counts(&files.json("-hyp looks-like-m2 -ref looks-like-m2")), json!([1, 0, 0]));
}

#[test]
fn a_sentence_that_the_annotator_lacks_is_left_out_and_reported() {
    let files = Files::new(&[("gold", &GOLD.replacen("|||0", "|||1", 1))]);
    let arguments = "-hyp system -ref gold --mode folded";
    assert_eq!(counts(&files.json(arguments)), json!([1, 0, 0]));
    assert!(files.warnings(arguments).contains("annotator 0 lacks: 1"));
    let message = failure(files.compare(arguments).args(["--annotator", "7"]));
    assert!(message.contains("the reference has no annotator 7"), "{message}");
}

#[test]
fn labels_depend_on_annotators_numbers_and_not_on_their_order() {
    let both = SYSTEM.replace("home\n", "home\nA 0 1|||R:PRON|||They|||REQUIRED|||-NONE-|||1\n");
    let files = Files::new(&[("both", &both), ("second", &SYSTEM.replace("|||0", "|||1"))]);
    assert_eq!(counts(&files.json("-hyp both -ref both --mode folded")), json!([2, 0, 0]));
    // A block with no `A` line is correct for every annotator, and proves that none is there.
    assert_eq!(files.warnings("-hyp system -ref second --mode folded --annotator 1"), "");
    let message = failure(&mut files.compare("-hyp system -ref second --mode folded"));
    assert!(message.contains("the reference has no annotator 0"), "{message}");
}

#[test]
fn the_last_of_a_repeated_flag_wins_as_in_errant() {
    let files = Files::new(&[]);
    assert_eq!(
        files.json("-hyp system -ref gold -ds -ds -b 2 -b 1 -filt M:DET -filt M:PUNCT R:VERB:SVA"),
        files.json("-hyp system -ref gold -ds -b 1 -filt M:PUNCT R:VERB:SVA"),
    );
}

#[test]
fn a_long_first_line_in_another_script_keeps_its_format() {
    for padding in ["", "a"] {
        let line = checked(&format!("{padding}{}", "ж".repeat(40_000)), &[("word", 0)]);
        let report = Files::new(&[("flags", &line)]).json("-hyp flags -ref flags");
        assert_eq!(counts(&report), json!([1, 0, 0]));
    }
}

#[test]
fn several_systems_are_compared_in_pairs() {
    let files = Files::new(&[("writers", "bo\nana\nbo\n")]);
    let arguments = "-hyp system gold -hyp system -ref gold --replicates 500";
    let report = files.json(arguments);
    assert_eq!(counts(&report["systems"][1]), json!([3, 0, 0]));
    let [gain, same, _] = &report["differences"].as_array().unwrap()[..] else { panic!() };
    assert_eq!([&gain["system"], &gain["baseline"]], ["gold", "system"]);
    assert_near(&gain["estimate"], 6.0 / 11.0);
    assert_near(&gain["holm_p_value"], 3.0 * gain["p_value"].as_f64().unwrap());
    assert_eq!([&same["low"], &same["high"], &same["p_value"]], [0.0, 0.0, 1.0]);

    let table = stdout(files.compare(arguments).args(["--groups", "writers"]));
    assert!(table.contains("+0.0000  +0.0000  +0.0000  1.0000   1.0000   system - system\n"));
    assert!(table.ends_with("95% intervals: 500 resamples of 2 groups, seed 1337\n"), "{table}");
    assert_eq!(files.json("-hyp gold -ref gold --interval")["interval"]["low"], 1.0);
}

#[test]
fn a_file_s_text_stays_text() {
    let files = Files::new(&[("gold", &GOLD.replace("M:DET", "=SUM(A1),\u{1b}[2J"))]);
    let csv = stdout(&mut files.compare("-hyp system -ref gold --per type --format csv"));
    let header = "system,scope,name,tp,fp,fn,precision,recall,f,low,high,p_value,holm_p_value\n";
    assert!(csv.starts_with(header), "{csv}");
    assert!(
        csv.contains("\nsystem,type,\"'=SUM(A1),\u{fffd}[2J\",0,0,1,1.0,0.0,0.0,,,,\n"),
        "{csv}"
    );
    assert!(!stdout(&mut files.compare("-hyp system -ref gold -cat 3 -v")).contains('\u{1b}'));
}

#[test]
fn a_score_that_would_mislead_comes_with_a_warning() {
    let files = Files::new(&[
        ("either", &GOLD.replace("|||a|||", "|||a||the|||")),
        ("unknown", &SYSTEM.replace("M:DET", "UNK").replace("R:VERB:SVA", "UNK")),
    ]);
    assert_eq!(files.warnings("-hyp system -ref gold"), "");
    assert_eq!(files.warnings("-hyp system -ref gold -filt M:PUNCT"), "");
    assert!(files.warnings("-hyp system -ref gold -filt PUNCT").contains("no edit has the type"));
    assert!(files.warnings("-hyp unknown -ref gold").contains("only UNK edits"));
    assert!(files.warnings("-hyp system -ref either").contains("--equivalent-corrections"));
    let as_meant = files.json("-hyp system -ref either --equivalent-corrections");
    assert_eq!(counts(&as_meant), json!([2, 0, 1]));
}

#[test]
fn bad_input_gets_a_message_that_names_the_cause() {
    let files = Files::new(&[
        ("changed", &SYSTEM.replace("S He walk", "S He walks")),
        ("accent", &SYSTEM.replace("fine", "fine\u{301}")),
        ("short", &SYSTEM.replace("S All fine", "")),
        ("outside", &SYSTEM.replace("A 2 2", "A 2 9")),
        ("text", "She is a teacher\n"),
        ("empty", "\n"),
        ("tsv", TSV),
        ("flags", &flags()),
        ("past", &checked("She is teacher", &[("word", 3)])),
        ("cut", &flags()[..40]),
        ("one-writer", "a\na\na\n"),
    ]);
    for (arguments, expected) in [
        ("-hyp changed -ref gold", "\n  changed:4: He walks home\n  gold:4: He walk home"),
        ("-hyp accent -ref gold", r#"token 2: expected "fine", found "fine\u{301}""#),
        ("-hyp short -ref gold", "it lacks sentence 3\n  gold:8: All fine"),
        ("-hyp system -ref short", "more sentences than the reference's 2\n  system:7: All fine"),
        ("-hyp outside -ref gold", "outside:2: expected a span"),
        ("-hyp text -ref gold", "text:1: expected M2, token TSV or"),
        ("-hyp empty -ref empty", "empty has no sentences"),
        ("-hyp missing -ref gold", "cannot read missing"),
        ("-hyp past -ref gold", "past:1: expected a line of `ged check"),
        ("-hyp cut -ref gold", "cut:1: expected a line of `ged check"),
        ("-hyp - -ref -", "only one input"),
        ("-hyp tsv -ref gold -cs", "tsv: token TSV has only a label"),
        ("-hyp flags -ref gold -cse", "flags: flags have no corrections"),
        ("-hyp flags -ref gold -single", "--single needs"),
        ("-hyp system -ref gold -cs -ds", "cannot be used with"),
        ("-hyp system -ref gold -b nan", "expected a beta"),
        ("-hyp system -ref gold --per group", "needs --groups"),
        ("-hyp system gold -ref gold --groups empty", "each of 3 sentences, found 0"),
        ("-hyp system gold -ref gold --groups one-writer", "at least two groups"),
    ] {
        let message = failure(&mut files.compare(arguments));
        assert!(message.contains(expected), "{arguments}: {message}");
    }
    assert_eq!(counts(&files.json("-hyp changed -ref gold --ignore-sources")), json!([1, 1, 2]));
}
