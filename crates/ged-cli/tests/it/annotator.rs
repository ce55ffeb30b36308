//! A tagger on one layer of the real encoder, trained on made-up chats so that it takes seconds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use learner_text::{TaggedDocument, TaggedText};
use serde_json::Value;

use crate::{failure, file, ged, stdout};

const NAMES: [&str; 10] = ["Ana", "Bo", "Cy", "Dev", "Eli", "Fay", "Gus", "Hal", "Ida", "Jon"];
const THINGS: [&str; 6] = ["kite", "boat", "lamp", "drum", "coat", "bike"];

/// A word, an omission, a phrase, two tags on one word, a tag in another, and no error.
fn turns(name: &str, thing: &str) -> [String; 6] {
    [
        format!(r#"{name} and <DMCC corr="I">i</DMCC> want a {thing}."#),
        format!(r#"{name} bought <GA corr="">\0</GA> {thing}."#),
        format!(r#"{name} has a <WO corr="">{thing} red</WO>."#),
        format!(
            r#"<DMCC corr="Thanks"><FS corr="thanks">tanks</FS></DMCC> for the {thing}, {name}."#
        ),
        format!(r#"{name} <WO corr="">very <FS corr="much">mutch</FS> likes</WO> the {thing}."#),
        format!("{name} sold a {thing}."),
    ]
}

fn chat(name: &str, things: &[&str]) -> String {
    let turns = things.iter().flat_map(|thing| turns(name, thing)).map(|turn| {
        format!("<turn type=\"chatbot\">and i?</turn>\n<turn type=\"student\">{turn}</turn>\n")
    });
    format!("<?xml version=\"1.0\"?>\n<text id=\"{name}\">\n{}</text>\n", String::from_iter(turns))
}

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn train(data: &Path, out: &Path) -> Command {
    let mut command = ged();
    command.args([
        "train",
        "annotator",
        "--encoder",
        "bart-base",
        "--layers",
        "1",
        "--threads",
        "1",
    ]);
    command.arg(data).arg("--out").arg(out);
    command
}

/// The model's folder, and what training said.
static TRAINED: LazyLock<(PathBuf, String)> = LazyLock::new(|| {
    let draft = r#"<ZZ corr="" by="model" confidence="0.9">so</ZZ>"#;
    let data = folder(&[("draft.txt", draft), ("untagged.txt", "and i want one")]);
    for name in NAMES {
        fs::write(data.path().join(format!("{name}.era")), chat(name, &THINGS)).unwrap();
    }
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("annotator");
    let _ = fs::remove_dir_all(&out);
    let output = train(data.path(), &out).args(["--epochs", "6"]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    (out, said)
});

fn with_model(arguments: &[&str]) -> Command {
    let mut command = ged();
    command.args(arguments).args(["--threads", "1", "--model"]).arg(&TRAINED.0);
    command
}

fn annotate(input: impl AsRef<Path>) -> Command {
    let mut command = with_model(&["annotate"]);
    command.arg(input.as_ref());
    command
}

#[test]
fn training_skips_drafts_and_untagged_files() {
    let said = &TRAINED.1;
    assert!(said.contains("draft.txt:1: skipped") && said.contains("untagged.txt, which has no"));
    assert!(said.contains("324 training and 36 development turns; 4 kinds of tag"), "{said}");
}

#[test]
fn it_learns_every_shape_of_tag() {
    let gold = file(".era", chat("Kim", &["kite", "lamp"]));
    let scores = stdout(with_model(&["eval", "annotator", "--format", "json"]).arg(&gold));
    let scores: Value = serde_json::from_str(&scores).unwrap();
    assert_eq!(scores["turns"], 12);
    for tag in ["DMCC", "FS", "GA", "WO"] {
        let f1 = scores["fine"]["by_span"]["tags"][tag]["f1"].as_f64().unwrap();
        assert!(f1 > 0.8, "{tag}: {scores}");
    }
    assert!(scores["coarse"]["by_text"]["tags"]["DMC"]["tp"].as_u64() > Some(0));
}

#[test]
fn each_line_comes_back_with_its_text() {
    let typed = "Kim and i want a <b> & a \"kite\" <3\r\n\r\n  Kim  bought kite. \u{1f642}\r\n";
    let lines = stdout(with_model(&["annotate"]).stdin(fs::File::open(file("", typed)).unwrap()));
    assert!(lines.contains(r#"<DMCC corr="I" by="model" confidence="#), "{lines}");
    assert!(lines.contains(r#"bought<GA corr="" by="model" confidence="#), "{lines}");
    let read = |text: &str| TaggedDocument::from_bytes(text.as_bytes(), "-").unwrap();
    assert_eq!(read(&lines).without_drafts().unwrap().source(), read(typed).source());
    let first: TaggedText = lines.lines().next().unwrap().parse().unwrap();
    assert_eq!(Some(first.text()), typed.lines().next());
}

#[test]
fn a_persons_tags_stay_and_a_second_run_changes_nothing() {
    let own = "<DMCC corr='I'  note=\"sure\">i</DMCC>";
    let xml = format!(
        "\u{feff}<text>\r\n<turn type=\"chatbot\">Kim and i want a kite.</turn>\r\n\
         <turn type=\"student\">Kim and {own} want a kite. Kim bought lamp.</turn></text>"
    );
    let input = file(".era", &xml);
    let first = stdout(&mut annotate(&input));
    assert!(first.starts_with(&xml[..xml.find(" want a kite. Kim").unwrap()]), "{first}");
    assert!(first.contains(r#"<GA corr="" by="model""#), "{first}");
    let draft = file(".era", &first);
    assert_eq!(stdout(&mut annotate(&draft)), first);
    assert!(failure(ged().arg("labels").arg(&draft)).contains(":3: expected only a person's tags"));
    assert!(stdout(ged().arg("labels").arg(&input)).starts_with("Kim and [i] want"));
}

#[test]
fn one_run_reports_every_bad_file_and_annotates_the_rest() {
    let data = folder(&[
        ("in/a.era", "<text>\n<turn>R&B</turn></text>"),
        ("in/b.txt", "fine\n<XX corr=\"\">odd</XX>"),
        ("in/more/c.txt", "=Kim and i want a kite."),
        ("set", "DMCC\nGA"),
    ]);
    let [input, out, review, set] =
        ["in", "out", "r.csv", "set"].map(|name| data.path().join(name));
    let mut command = annotate(&input);
    command.arg("--out").arg(&out).arg("--review").arg(&review).arg("--tags").arg(&set);
    let training = failure(train(&input, &data.path().join("model")).arg("--tags").arg(&set));
    for said in [failure(&mut command), training] {
        assert!(said.contains("a.era:2: ") && said.contains("b.txt:2: "), "{said}");
    }
    assert!(out.join("more/c.txt").exists() && !out.join("a.era").exists());
    let review = fs::read_to_string(review).unwrap();
    assert!(review.starts_with("file,context,tag,confidence,"));
    assert!(review.contains("c.txt,'=Kim and [i] want a kite.,DMCC,"), "{review}");
}

#[test]
fn neither_an_input_nor_a_corrected_draft_is_replaced() {
    let typed = "Kim and i want a kite.";
    let data = folder(&[("a.txt", typed), ("drafts/a.txt", "corrected by hand")]);
    let [input, drafts] = ["a.txt", "drafts"].map(|name| data.path().join(name));
    for out in [data.path(), &input, &data.path().join("new/..")] {
        let said = failure(annotate(&input).arg("--overwrite").arg("--out").arg(out));
        assert!(said.contains("it is an input"), "{said}");
    }
    assert!(failure(annotate(&input).arg("--review").arg(&input)).contains("it is an input"));
    assert!(failure(&mut annotate(data.path())).contains("--out DIR"));
    assert!(failure(annotate(data.path()).arg("--out").arg(&drafts)).contains("--overwrite"));
    assert_eq!(fs::read_to_string(drafts.join("a.txt")).unwrap(), "corrected by hand");
    stdout(annotate(data.path()).arg("--overwrite").arg("--out").arg(&drafts));
    assert!(fs::read_to_string(drafts.join("a.txt")).unwrap().contains("<DMCC"));
    assert_eq!(
        (fs::read_to_string(input).unwrap(), drafts.read_dir().unwrap().count()),
        (typed.into(), 1)
    );
}

#[test]
fn a_review_replaces_only_an_earlier_one() {
    let (input, notes) = (file(".txt", "Kim and i want a kite."), "file,context,tag,verdict\n");
    let [earlier, edited] = ["", notes].map(|content| file(".csv", content));
    for _ in 0..2 {
        stdout(annotate(&input).arg("--review").arg(&earlier));
    }
    assert!(failure(annotate(&input).arg("--review").arg(&edited)).contains("another name"));
    assert_eq!(fs::read_to_string(&edited).unwrap(), notes);
    assert!(failure(annotate(&input).args(["--review", "-"])).contains("give --out"));
}

#[test]
fn a_draft_keeps_a_legacy_encoding() {
    let start = b"<?xml version='1.0' encoding='windows-1252'?><text id='Zo\xeb'>";
    let input = file(".xml", [&start[..], b"Kim and i want a kite.</text>"].concat());
    let draft = annotate(&input).args(["--encoding", "windows-1252"]).output().unwrap().stdout;
    assert!(draft.starts_with(start) && String::from_utf8_lossy(&draft).contains("<DMCC"));
}

#[test]
fn its_encoder_can_be_fetched() {
    assert!(stdout(ged().arg("fetch").arg(&TRAINED.0)).contains("bart-base"));
}

#[cfg(feature = "research-models")]
#[test]
fn by_default_it_starts_from_the_english_detector_and_inherits_its_terms() {
    let [data, dev] = ["Ana", "Bo"].map(|name| file(".era", chat(name, &THINGS[..2])));
    let out = tempfile::tempdir().unwrap();
    let mut command = ged();
    command.args(["train", "annotator", "--coarse", "--layers", "1", "--threads", "1"]).arg(&data);
    stdout(command.arg("--dev").arg(&dev).arg("--out").arg(out.path()));
    assert!(
        fs::read_to_string(out.path().join("manifest.json")).unwrap().contains("Non-commercial")
    );
    let scores = stdout(ged().args(["eval", "annotator", "--model"]).arg(out.path()).arg(&dev));
    assert!(scores.starts_with("coarse") && scores.contains("\nDMC "), "{scores}");
}
