//! Essays however they were saved, in folders and in Markdown.

use std::fs;

use serde_json::{Value, json};

use super::{fast, lines_and_messages};
use crate::{failure, file, ged, stdout};

const ESSAY: &str = "My Week\n\nRenée said, \"We was at the café.\" She is teacher and she doesn't \
    likes it - I recomend the park, where we often play with our little brother.\n";

/// Each sentence's length and flags, gathered by file.
fn flags_by_file(sentences: &[Value]) -> Vec<Vec<Value>> {
    let shape = |sentence: &Value| {
        let flags = sentence["flags"].as_array().unwrap().iter();
        let flags: Vec<_> = flags.map(|flag| json!([flag["kind"], flag["index"]])).collect();
        json!([sentence["tokens"].as_array().unwrap().len(), flags])
    };
    let files = sentences.chunk_by(|one, next| one["file"] == next["file"]);
    files.map(|file| file.iter().map(shape).collect()).collect()
}

#[test]
fn an_essay_gets_the_same_flags_however_it_was_saved() {
    let curly = ESSAY.replace('\'', "’").replace(" \"", " “").replace('"', "”").replace('-', "–");
    let utf16 = format!("\u{feff}{curly}");
    let saved = [
        ESSAY.as_bytes().to_vec(),
        format!("\u{feff}{}", ESSAY.replace('\n', "\r\n")).into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ESSAY.replace("teacher ", "teacher\n").replace("park, ", "park,\n").into(),
        ESSAY.replace('é', "e\u{301}").into(),
        ESSAY.replace(' ', "\u{a0}").into(),
        ESSAY.replace(' ', "\t").into(),
    ];
    let files = saved.map(|bytes| file(".txt", bytes));
    let check = || {
        let mut command = fast("jsonl");
        // Lower precisions round differently from batch to batch.
        command.arg("--precision=f32");
        command
    };
    let found = flags_by_file(&lines_and_messages(check().args(&files), 0).0);
    assert!(found.len() == files.len() && found[0][2][1] != json!([]), "{found:?}");
    assert!(found.iter().all(|flags| *flags == found[0]), "{found:?}");

    let windows_1252 = curly.chars().map(|c| match c {
        '’' => 0x92,
        '“' => 0x93,
        '”' => 0x94,
        '–' => 0x96,
        _ => c as u8,
    });
    let legacy = file(".txt", windows_1252.collect::<Vec<_>>());
    assert!(failure(check().arg(&legacy)).contains("--encoding"));
    let (sentences, _) = lines_and_messages(check().arg("--encoding=windows-1252").arg(&legacy), 0);
    assert_eq!(flags_by_file(&sentences), found[..1]);
}

#[test]
fn other_commands_take_the_encoding_too() {
    let m2 = file(".m2", b"S A caf\xe9\nA 0 1|||R:DET|||The|||REQUIRED|||-NONE-|||0\n");
    let path = m2.to_str().unwrap();
    for arguments in [
        &["labels", path][..],
        &["compare", "--hyp", path, "--ref", path],
        &["audit", "--train", path],
    ] {
        assert!(failure(ged().args(arguments)).contains("--encoding"));
        stdout(ged().args(arguments).arg("--encoding=latin1"));
    }
    assert_eq!(stdout(ged().args(["--encoding=latin1", "labels", path])), "[A] café\n");
    assert!(failure(ged().args(["labels", "--encoding=elvish"])).contains("such as windows-1252"));
}

#[cfg(unix)]
#[test]
fn a_folder_gives_its_text_files_in_order_and_a_bad_one_costs_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [
        ("b/two.md", &b"*Two*"[..]),
        ("a.TXT", b"One"),
        ("c", b"Three"),
        ("bad.txt", b"\xff"),
        ("d.csv", b"text\nFour"),
        ("photo", b"\0\0"),
        ("essay.docx", b"PK"),
        (".git/config.txt", b"Hidden"),
        ("~$lock.txt", b"Hidden"),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    std::os::unix::fs::symlink("..", folder.path().join("b/loop")).unwrap();
    let results = folder.path().join("results.tsv");
    let mut command = fast("tsv");
    command.arg(".").current_dir(&folder).stdout(fs::File::create(&results).unwrap());
    let messages = failure(&mut command);

    let results = fs::read_to_string(results).unwrap();
    let words = results.lines().filter_map(|line| Some(line.split_once('\t')?.0));
    assert!(words.eq(["One", "Two", "Three", "Four"]), "{results}");
    let starts = [
        "note: skipped ./b/loop",
        "note: skipped ./essay.docx",
        "note: skipped ./photo",
        "error: ./bad.txt:1",
    ];
    assert_eq!(messages.lines().count(), starts.len(), "{messages}");
    assert!(
        messages.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{messages}"
    );
    let empty = tempfile::tempdir().unwrap();
    assert!(failure(fast("text").arg(empty.path())).contains("holds no text files"));
}

#[test]
fn markdown_is_flagged_only_in_its_prose() {
    let text = "# Notes 🙂\n\nOpen `teh fiel` and read [the guide](they/has/a.html).\n\n\
        ```\nThey has a dog.\n```\n\nI **recomend** it to you.\n";
    let (sentences, _) = lines_and_messages(fast("jsonl").arg(file(".md", text).as_os_str()), 0);
    let flags = sentences.iter().flat_map(|sentence| sentence["flags"].as_array().unwrap());
    let flagged = flags.map(|flag| {
        let [start, end] = ["start", "end"].map(|edge| flag[edge].as_u64().unwrap() as usize);
        text.chars().take(end).skip(start).collect()
    });
    assert_eq!(flagged.collect::<Vec<String>>(), ["recomend"]);
}

#[test]
fn only_a_foreign_essay_gets_a_warning() {
    let german = file(".txt", "Ich wohne seit zwei Jahren hier und gehe jeden Tag gern schwimmen.");
    let english = file(".txt", ESSAY);
    let (_, messages) = lines_and_messages(fast("jsonl").arg(&german).arg(&english), 0);
    assert!(messages.starts_with(&format!("warning: {}: ", german.display())), "{messages}");
    assert!(messages.contains("does not look like English") && messages.lines().count() == 1);
}
