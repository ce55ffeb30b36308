//! Agreement with the tokens, sentences and labels of the corpora's M2 files.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

use learner_text::{BeaDocument, split};
use m2_labels::{Annotator, M2Reader, Sentence};

type Spans = Vec<Range<usize>>;

/// Lays the next M2 sentences over `text`. The release replaced characters only one for one.
fn gold_spans(text: &str, m2: &mut impl Iterator<Item = Sentence>) -> Vec<(Spans, Sentence)> {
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
        sentences.push((spans.collect(), sentence));
    }
    sentences
}

fn read(texts: &[&str], m2: &str) -> (Vec<BeaDocument>, impl Iterator<Item = Sentence> + use<>) {
    let data = PathBuf::from(std::env::var_os("GED_DATA").expect("GED_DATA names the corpora"));
    let documents = texts.iter().flat_map(|path| BeaDocument::read_path(data.join(path)).unwrap());
    (documents.collect(), M2Reader::from_path(data.join(m2)).unwrap().map(Result::unwrap))
}

/// The characters of each wrong word, and of each wrong gap: none, at the end of the word before
/// it or at the start of its sentence.
fn marked(sentences: impl IntoIterator<Item = (Spans, Sentence)>) -> [HashSet<Range<usize>>; 2] {
    let (mut words, mut gaps) = (HashSet::new(), HashSet::new());
    for (spans, sentence) in sentences {
        let labels = sentence.labels(Annotator(0));
        let wrong = |(span, &wrong): (Range<usize>, &bool)| wrong.then_some(span);
        let ends = std::iter::once(spans[0].start).chain(spans.iter().map(|span| span.end));
        gaps.extend(ends.map(|at| at..at).zip(labels.gaps()).filter_map(wrong));
        words.extend(spans.into_iter().zip(labels.words()).filter_map(wrong));
    }
    [words, gaps]
}

/// Prints and returns the F1 of the JSON's word and gap labels against the M2's.
fn label_agreement(name: &str, texts: &[&str], m2: &str) -> [f64; 2] {
    let (documents, mut m2) = read(texts, m2);
    let mut counts = [("words", 0, 0, 0), ("gaps", 0, 0, 0)];
    for document in documents {
        let cut = split(&document.text);
        let spans = cut.iter().map(|cut| cut.tokens().iter().map(|t| t.span().chars()).collect());
        let ours = marked(spans.zip(document.sentences()));
        let gold = marked(gold_spans(&document.text, &mut m2));
        for ((_, both, in_json, in_m2), (ours, gold)) in
            counts.iter_mut().zip(ours.iter().zip(gold))
        {
            *both += ours.intersection(&gold).count();
            *in_json += ours.len();
            *in_m2 += gold.len();
        }
    }
    assert!(m2.next().is_none(), "the texts cover the M2 file");
    counts.map(|(unit, both, in_json, in_m2)| {
        let f1 = 2.0 * both as f64 / (in_json + in_m2) as f64;
        println!("{name}: {unit} F1 {f1:.4} ({in_json} from JSON, {in_m2} in M2, {both} in both)");
        f1
    })
}

/// Prints and returns the percentages of M2 tokens and sentences that `split` reproduces.
fn agreement(name: &str, texts: &[&str], m2: &str) -> (f64, f64) {
    let (documents, mut m2) = read(texts, m2);
    let (mut tokens, mut sentences) = (Vec::new(), Vec::new());
    for document in documents {
        let ours: HashSet<Spans> = split(&document.text)
            .iter()
            .map(|sentence| sentence.tokens().iter().map(|token| token.span().chars()).collect())
            .collect();
        let our_tokens: HashSet<_> = ours.iter().flatten().collect();
        for (gold, _) in gold_spans(&document.text, &mut m2) {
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
    let texts = texts.each_ref().map(String::as_str);
    let (tokens, sentences) = agreement("W&I+LOCNESS dev", &texts, m2);
    assert!(tokens >= 99.8 && sentences >= 93.0);
    assert!(label_agreement("W&I+LOCNESS dev", &texts, m2).iter().all(|&f1| f1 >= 0.97));
}

#[test]
#[ignore = "needs GED_DATA"]
fn fce_dev_is_reproduced() {
    let m2 = "fce/m2/fce.dev.gold.bea19.m2";
    let (tokens, sentences) = agreement("FCE dev", &["fce/json/fce.dev.json"], m2);
    assert!(tokens >= 99.8 && sentences >= 93.0);
    assert!(
        label_agreement("FCE dev", &["fce/json/fce.dev.json"], m2).iter().all(|&f1| f1 >= 0.97)
    );
}
