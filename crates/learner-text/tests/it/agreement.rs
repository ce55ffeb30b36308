//! Agreement with the tokens and sentences of the corpora's M2 files.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

use learner_text::{BeaDocument, split};
use m2_labels::M2Reader;

type Spans = Vec<Range<usize>>;

/// Lays the next M2 sentences over `text`. The release replaced characters only one for one.
fn gold_spans(text: &str, m2: &mut impl Iterator<Item = m2_labels::Sentence>) -> Vec<Spans> {
    let in_m2 = |&(_, c): &(usize, char)| !c.is_whitespace() && !"\u{200b}\u{650}".contains(c);
    let mut typed = text.chars().enumerate().filter(in_m2).peekable();
    let mut sentences = Vec::new();
    while typed.peek().is_some() {
        let sentence = m2.next().expect("the M2 file covers the text");
        let spans = sentence.tokens().iter().map(|token| {
            let under: Vec<_> = typed.by_ref().take(token.chars().count()).collect();
            let mut pairs = token.chars().zip(&under);
            assert!(pairs.all(|(gold, &(_, c))| gold == c || !c.is_alphanumeric()), "{token}");
            under[0].0..under[under.len() - 1].0 + 1
        });
        sentences.push(spans.collect());
    }
    sentences
}

/// Prints and returns the percentages of M2 tokens and sentences that `split` reproduces.
fn agreement(name: &str, texts: &[&str], m2: &str) -> (f64, f64) {
    let data = PathBuf::from(std::env::var_os("GED_DATA").expect("GED_DATA names the corpora"));
    let mut m2 = M2Reader::from_path(data.join(m2)).unwrap().map(Result::unwrap);
    let (mut tokens, mut sentences) = (Vec::new(), Vec::new());
    for document in texts.iter().flat_map(|path| BeaDocument::read_path(data.join(path)).unwrap()) {
        let ours: HashSet<Spans> = split(&document.text)
            .iter()
            .map(|sentence| sentence.tokens().iter().map(|token| token.span().chars()).collect())
            .collect();
        let our_tokens: HashSet<_> = ours.iter().flatten().collect();
        for gold in gold_spans(&document.text, &mut m2) {
            tokens.extend(gold.iter().map(|span| our_tokens.contains(span)));
            sentences.push(ours.contains(&gold));
        }
    }
    assert!(m2.next().is_none(), "the texts cover the M2 file");
    let percent = |unit: &str, found: &[bool]| {
        let same = found.iter().filter(|&&found| found).count();
        let percent = 100.0 * same as f64 / found.len() as f64;
        println!("{name}: {same} of {} {unit} ({percent:.2}%)", found.len());
        percent
    };
    (percent("tokens", &tokens), percent("sentences", &sentences))
}

#[test]
#[ignore = "needs GED_DATA"]
fn wi_locness_dev_is_reproduced() {
    let texts = ["A", "B", "C", "N"].map(|level| format!("wi+locness/json/{level}.dev.json"));
    let m2 = "wi+locness/m2/ABCN.dev.gold.bea19.m2";
    let (tokens, sentences) =
        agreement("W&I+LOCNESS dev", &texts.each_ref().map(String::as_str), m2);
    assert!(tokens >= 99.8 && sentences >= 93.0);
}

#[test]
#[ignore = "needs GED_DATA"]
fn fce_dev_is_reproduced() {
    let m2 = "fce/m2/fce.dev.gold.bea19.m2";
    let (tokens, sentences) = agreement("FCE dev", &["fce/json/fce.dev.json"], m2);
    assert!(tokens >= 99.8 && sentences >= 93.0);
}
