use serde_json::{Value, json};

use crate::{failure, file, ged, stdout};

const M2: &str = "S Tom have cat
A 1 2|||R:VERB:SVA|||has|||REQUIRED|||-NONE-|||0
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0
A 3 3|||M:PUNCT|||.|||REQUIRED|||-NONE-|||1

S Cats purr
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
";

fn records(output: &str) -> Vec<Value> {
    output.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn labels_come_as_text_json_and_tsv() {
    let m2 = file(".m2", M2);
    let labels = |format| stdout(ged().args(["labels", "--format", format]).arg(&m2));
    assert_eq!(labels("text"), "Tom [have] [^] cat\nCats purr\n");
    assert_eq!(labels("tsv"), "Tom\tc\nhave\ti\ncat\ti\n\nCats\tc\npurr\tc\n\n");
    let expected = json!({
        "tokens": ["Tom", "have", "cat"], "word_labels": [0, 1, 0], "gap_labels": [0, 0, 1, 0],
        "folded_labels": [0, 1, 1], "annotated": true,
    });
    assert_eq!(records(&labels("jsonl"))[0], expected);

    let from_tsv = stdout(
        ged().args(["labels", "--format=jsonl"]).arg(file(".tsv", labels("tsv")).as_os_str()),
    );
    assert_eq!(records(&from_tsv)[0]["gap_labels"], Value::Null);
}

#[test]
fn an_absent_annotator_is_not_taken_for_a_clean_verdict() {
    let m2 = file(".m2", M2);
    let second =
        records(&stdout(ged().args(["labels", "--format=jsonl", "--annotator=1"]).arg(&m2)));
    assert_eq!(second[0]["gap_labels"], json!([0, 0, 0, 1]));
    assert_eq!([&second[0]["annotated"], &second[1]["annotated"]], [true, false]);
    assert!(failure(ged().args(["labels", "--annotator=2"]).arg(&m2)).contains("annotator 2"));
}

#[test]
fn empty_input_prints_nothing_and_a_malformed_line_is_named() {
    assert_eq!(stdout(ged().arg("labels")), "");
    let broken = file(".m2", M2.replace("A 2 2", "A 2 9"));
    let message = failure(ged().arg("labels").arg(&broken));
    assert!(
        message.starts_with(&format!("error: {}:3: expected a span", broken.display())),
        "{message}"
    );
    assert_eq!(message.lines().count(), 1);
}
