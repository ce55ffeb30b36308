//! The page of `--format html`, as a browser reads it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::fast;
use crate::{file, stdout};

const ID: &str = "\"><img src=x onerror=alert(1)>";
const ESSAY: &str = "\n  I recomend <b>it</b> &amp; </div><script>document.title='run'</script>\n\n\
    She is teacher.\tThey has a \"dog\" <!-- 🙂\n";

fn page() -> String {
    let records =
        format!("{}\n\n{}\n", json!({"id": ID, "text": ESSAY}), json!({"id": 2, "text": ["<i>"]}));
    let output = fast("html").arg(file(".jsonl", records).as_os_str()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_learners_markup_is_escaped_and_a_bad_record_is_shown() {
    let page = page();
    assert!(!["<script", "<img", "<i>", "<!--"].iter().any(|markup| page.contains(markup)));
    assert!(page.contains(" in 2 essays</h1>") && page.contains("expected a string in `text`"));
}

/// Looks at the page in a frame, and leaves what it saw as its own text.
const PROBE: &str = r#"<iframe srcdoc="PAGE" onload="
    const page = this.contentDocument, all = query => [...page.querySelectorAll(query)];
    const shown = mark => page.defaultView.getComputedStyle(mark, '::after').content;
    const seen = {
        title: page.querySelector('.essay h2').textContent,
        text: page.querySelector('.text').textContent,
        counted: all('#types td:last-child').reduce((sum, cell) => sum + Number(cell.textContent), 0),
        marks: all('mark').map(mark => {
            mark.focus();
            const note = page.getElementById(mark.getAttribute('aria-describedby'));
            return [mark.textContent, page.activeElement === mark && mark.tabIndex === 0,
                note.innerText.includes(mark.dataset.message), shown(mark)];
        }),
    };
    const escape = c => '\\u00' + c.charCodeAt(0).toString(16);
    document.body.textContent = 'SEEN' + JSON.stringify(seen).replace(/[<>&]/g, escape) + 'SEEN';
"></iframe>"#;

#[cfg(unix)]
#[test]
#[ignore = "needs chromium"]
fn a_browser_shows_the_essay_as_typed_and_each_message_on_focus() {
    use std::os::unix::fs::MetadataExt;

    let folder = tempfile::tempdir().unwrap();
    let probe = folder.path().join("probe.html");
    let framed = PROBE.replace("PAGE", &safe_text::html(&page()));
    fs::write(&probe, format!("<meta charset=utf-8>{framed}")).unwrap();
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--dump-dom"]);
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    // It does not start as root otherwise.
    browser.args((probe.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let dom = stdout(browser.arg(&probe));
    let seen: Value = dom.split("SEEN").nth(1).unwrap().parse().expect(&dom);

    assert_eq!([&seen["title"], &seen["text"]], [ID, ESSAY]);
    let marks = seen["marks"].as_array().unwrap();
    assert_eq!(seen["counted"], marks.len());
    assert!(marks.iter().all(|mark| mark[1] == true && mark[2] == true), "{seen}");
    assert!(marks.iter().any(|mark| mark[0] == "recomend"), "{seen}");
    assert!(marks.iter().all(|mark| mark[3].as_str().unwrap().contains(' ')), "{seen}");
}
