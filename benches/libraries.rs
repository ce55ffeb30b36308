//! The libraries through their public interfaces, on the first sentences of W&I train.
//!
//! `GED_DATA=DIR cargo bench --workspace --bench libraries [-- FILTER]`
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use error_types::{Analysis, TypeModel};
use ged_detector::Detector;
use ged_metrics::{Beta, Bootstrap, Counts};
use learner_text::{Aligner, Corpus, CorpusFormat, Cut, Pair};
use m2_labels::{Annotator, Sentence};
use text_input::Lines;

/// Some sentences in each of the forms that the libraries take.
struct Input {
    m2: String,
    sentences: Vec<Sentence>,
    text: String,
    pairs: Vec<Pair>,
}

fn read(m2: &str) -> Corpus {
    Corpus::from_lines(Lines::from_reader(m2.as_bytes(), "input"), CorpusFormat::M2).unwrap()
}

impl Input {
    fn new(count: usize) -> Self {
        let data = PathBuf::from(env::var_os("GED_DATA").expect("GED_DATA names the corpora"));
        let file = fs::read_to_string(data.join("wi+locness/m2/B.train.gold.bea19.m2")).unwrap();
        let m2: String = file.split_inclusive("\n\n").take(count).collect();
        let sentences: Vec<_> =
            read(&m2).entries().iter().filter_map(|entry| entry.sentence()).cloned().collect();
        let lines: Vec<_> = sentences.iter().map(|sentence| sentence.tokens().join(" ")).collect();
        let pairs = lines.iter().zip(&sentences).filter_map(|(line, sentence)| {
            let corrected = sentence.corrected(Annotator(0)).ok()?.join(" ");
            Some(Pair::new(line, [&corrected], Cut::Raw))
        });
        Self { pairs: pairs.collect(), text: lines.join("\n\n"), m2, sentences }
    }
}

/// Times `work` on one sentence, on `usual` of them, and on ten times as many.
fn time<T>(criterion: &mut Criterion, name: &str, usual: usize, work: impl Fn(&Input) -> T) {
    let mut group = criterion.benchmark_group(name);
    for count in [1, usual, 10 * usual] {
        group.throughput(Throughput::Elements(count as u64));
        let id = BenchmarkId::from_parameter(count);
        group.bench_with_input(id, &Input::new(count), |bencher, input| {
            bencher.iter(|| work(input))
        });
    }
}

fn libraries(criterion: &mut Criterion) {
    time(criterion, "read M2", 1000, |input| read(&input.m2));
    time(criterion, "split text", 1000, |input| learner_text::split(&input.text));
    time(criterion, "align", 1000, |input| Aligner::default().align(&input.pairs).unwrap());

    let types = TypeModel::research_english().unwrap();
    time(criterion, "classify", 1000, |input| {
        let analysis = Analysis::new(&input.sentences, None).unwrap();
        analysis.edits().map(|edit| types.classify(&edit.context)).collect::<Vec<_>>()
    });
    time(criterion, "bootstrap", 1000, |input| {
        let counts = |fp| {
            let edits = input.sentences.iter().map(|sentence| sentence.edits().len() as u64);
            edits.map(|edits| Counts::new(edits, fp, 1)).collect::<Vec<_>>()
        };
        Bootstrap::default().difference(&counts(1), &counts(2), |sum| sum.f(Beta::HALF))
    });

    ged_detector::set_threads(None);
    let detector = Detector::research_english().unwrap();
    time(criterion, "check", 30, |input| detector.check(&input.text).unwrap());
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = libraries
}
criterion_main!(benches);
