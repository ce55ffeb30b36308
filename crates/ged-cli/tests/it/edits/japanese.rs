//! `--japanese` with the real IPADIC, from the folder in `GED_IPADIC` or else Debian's.

use std::ops::Range;
use std::{env, fs};

use m2_labels::{M2Reader, Sentence};

use super::{edits, untyped};
use crate::{data, file, stdout};

fn m2(source: &str, target: &str, flags: &[&str]) -> String {
    let dictionary = env::var_os("GED_IPADIC").unwrap_or("/usr/share/mecab/dic/ipadic".into());
    let (source, target) = (file(".txt", source), file(".txt", target));
    let mut command = edits(&source, &[&target]);
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    stdout(command.args(flags).arg("--japanese").arg(dictionary))
}

#[test]
fn raw_and_cut_text_give_the_same_edits() {
    let (source, target) = ("妹 は 毎朝 川 に 泳ぎ ます 。", "妹 は 毎朝 川 で 泳ぎ ます 。");
    let raw = m2(&source.replace(' ', ""), &target.replace(' ', ""), &[]);
    assert_eq!(untyped(&raw), [&format!("S {source}"), "A 4 5|で|0"]);
    assert_eq!(m2(source, target, &["--tokenized"]), raw);
}

/// The text without its two marks and its spaces, and the bytes that were between the marks.
fn unmarked(text: &str, marks: [char; 2]) -> Option<(String, Range<usize>)> {
    let text = text.replace(char::is_whitespace, "");
    let (before, rest) = text.split_once(marks[0])?;
    let (inside, after) = rest.split_once(marks[1])?;
    let plain = [before, inside, after].concat();
    (!plain.contains(marks)).then_some((plain, before.len()..before.len() + inside.len()))
}

fn edited_bytes(sentence: &Sentence) -> Vec<Range<usize>> {
    let offset = |words: usize| sentence.tokens()[..words].iter().map(String::len).sum();
    let spans = sentence.edits().iter().filter_map(|edit| edit.span());
    spans.map(|span| offset(span.start)..offset(span.end)).collect()
}

#[test]
#[ignore = "needs GED_DATA"]
fn edits_fall_on_the_marked_spans() {
    let text = fs::read_to_string(data("japanese-learner/teacher/teacher.txt")).unwrap();
    let (mut source, mut target, mut marks) = (String::new(), String::new(), Vec::new());
    for (old, new) in text.lines().filter_map(|line| line.split_once('\t')) {
        if let Some(((old, mark), (new, _))) =
            unmarked(old, ['<', '>']).zip(unmarked(new, ['(', ')']))
        {
            source += &(old + "\n");
            target += &(new + "\n");
            marks.push(mark);
        }
    }
    let m2 = m2(&source, &target, &[]);
    let (mut all, mut inside, mut touching, mut found, mut exact) = (0, 0, 0, 0, 0);
    for (sentence, mark) in M2Reader::from_reader(m2.as_bytes(), "ours").zip(&marks) {
        let edits = edited_bytes(&sentence.unwrap());
        let is_inside = |edit: &&Range<usize>| mark.start <= edit.start && edit.end <= mark.end;
        let overlaps = |edit: &&Range<usize>| {
            is_inside(edit) || (edit.start < mark.end && mark.start < edit.end)
        };
        all += edits.len();
        inside += edits.iter().filter(is_inside).count();
        touching += edits.iter().filter(overlaps).count();
        found += usize::from(edits.iter().any(|edit| overlaps(&edit)));
        exact += usize::from(matches!(&edits[..], [edit] if edit == mark));
    }
    let pairs = marks.len();
    println!("{all} edits: {inside} inside the mark, {touching} inside or across it");
    println!(
        "{pairs} of {} pairs: {found} with an edit on the mark, {exact} with just that span",
        text.lines().count()
    );
    assert!(pairs > 6_300 && 100 * inside > 90 * all && 100 * found > 97 * pairs);
}
