//! Collections of essays, in files and on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{fast, lines_and_messages};
use crate::{failure, file, ged, stdout};

const CLASS: &str = "pupil;essay\nanna;\"Hello.\nI recomend it.\"\nben;\n";
const FIELDS: [&str; 2] = ["--text-field=essay", "--id-field=pupil"];

#[test]
fn every_format_carries_the_id() {
    let class = file(".csv", CLASS);
    let check = |format| stdout(fast(format).args(FIELDS).arg(&class));
    assert!(check("text").contains(".csv:2 [anna] 2:3\n"));
    assert!(check("html").contains("<h2>anna</h2>"));
    let (tsv, m2) = (check("tsv"), check("m2"));
    assert!(
        tsv.contains("recomend\ti\tanna\n") && m2.contains("|||recomend|||REQUIRED|||anna|||0")
    );
    for (suffix, written) in [(".tsv", tsv), (".m2", m2)] {
        let labels = stdout(ged().arg("labels").arg(file(suffix, written).as_os_str()));
        assert!(labels.contains("[recomend]"), "{labels}");
    }

    let (records, _) = lines_and_messages(fast("jsonl").args(FIELDS).arg(&class), 0);
    assert_eq!(
        records[0]["sentences"][1]["tokens"][1],
        json!({"text": "recomend", "start": 9, "end": 17})
    );
    let file = class.to_str();
    let empty = json!({"file": file, "line": 4, "id": "ben", "error": null, "warning": null, "sentences": []});
    assert_eq!(records[1..], [empty]);
    assert!(failure(fast("text").arg(&class)).contains("--text-field"));
}

#[test]
fn a_pipe_gets_one_line_for_each_record_however_bad() {
    let long = json!({"id": 5, "text": "word ".repeat(1 << 20)}).to_string();
    let giant = json!({"id": 6, "text": format!("Yes. {}", "a".repeat(200_000))}).to_string();
    let json_lines = [
        (&b""[..], json!(null), false),
        (b"{", json!(null), true),
        (b"{\"id\": 3, \"text\": \"caf\xe9\"}", json!(3), true),
        (br#"{"id": "four", "text": ""}"#, json!("four"), false),
        (long.as_bytes(), json!(null), true),
        (giant.as_bytes(), json!(6), true),
        (br#"{"id": 7, "text": "They has a dog"}"#, json!(7), false),
    ];
    let rows = [
        (&b"id,text\r\na,\"Two\r\nlines\"\r"[..], json!("a"), false),
        (b"b,Too,many", json!("b"), true),
        (b"c,", json!("c"), false),
    ];
    for (input, records) in [("jsonl", &json_lines[..]), ("csv", &rows)] {
        let mut command = fast("jsonl");
        command.args(["--input", input]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (record, id, is_bad) in records {
            child.stdin.as_ref().unwrap().write_all(&[record, &b"\n"[..]].concat()).unwrap();
            let answer: Value = answers.next().unwrap().unwrap().parse().unwrap();
            assert_eq!((&answer["id"], answer["error"].is_string()), (id, *is_bad));
        }
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert!(answers.next().is_none());
    }
}

#[test]
fn the_python_client_of_the_docs_runs() {
    let docs = include_str!("../../../../../docs/command-line.md");
    let client = docs.split_once("```python").unwrap().1.split_once("```").unwrap().0;
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_ged")).parent().unwrap();
    let path = std::env::var_os("PATH").unwrap();
    let path =
        std::env::join_paths([program.into()].into_iter().chain(std::env::split_paths(&path)));
    let printed = stdout(Command::new("python3").args(["-c", client]).env("PATH", path.unwrap()));
    assert!(printed.contains("0 'has' ") && printed.contains("2 'recomend' "), "{printed}");
}

#[cfg(target_os = "linux")]
#[test]
fn endless_input_is_refused_under_a_cap_on_memory() {
    for (source, input, expected) in [
        ("cat /dev/zero", "raw", "line is longer than the limit of 64 MiB"),
        ("yes word", "markdown", "text is longer than the limit of 4 MiB"),
        ("yes word", "tsv", "a blank line within 100000 tokens"),
        ("yes '[' | tr -d '\\n' | head -c 300000000", "jsonl", "record is longer than the limit"),
        ("yes a | head -c 60000000 | tr '\\n' ' '", "tokenized", "sentence is longer"),
        ("(echo S a; yes 'A 0 1|||R|||b|||REQUIRED|||-NONE-|||0')", "m2", "sentence is longer"),
        ("yes '# note'", "conllu", "sentence is longer"),
    ] {
        let script = format!(
            "ulimit -v 4000000; {source} | \"$0\" check --model english-fast --device cpu --threads 1 --input {input}"
        );
        let message = failure(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_ged")]));
        assert!(message.contains(expected), "{input}: {message}");
    }
}
