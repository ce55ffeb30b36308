use std::path::PathBuf;

use learner_text::{BeaDocument, Corpus, CorpusError, CorpusFormat, Gold};
use m2_labels::{Annotator, Edit, Sentence};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use text_input::Lines;

const TWO_ANNOTATORS: &str = "\
S Cats sleeps
A 1 2|||R:VERB:SVA|||sleep|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S Is raining
A 0 0|||M:PRON|||It|||REQUIRED|||-NONE-|||1

S Fine
";
const TSV: &str = "Cats\tc\nsleeps\ti\n\n\\\"\tc\n\n";

pub fn read(text: &str, name: &str) -> Corpus {
    Corpus::from_lines(Lines::from_reader(text.as_bytes(), name), CorpusFormat::of(name)).unwrap()
}

pub fn written(corpus: &Corpus) -> String {
    let mut bytes = Vec::new();
    corpus.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn documents(json: &str) -> Result<Vec<BeaDocument>, text_input::Error> {
    BeaDocument::read_lines(Lines::from_reader(json.as_bytes(), "a.json"))
}

fn any_sentence() -> impl Strategy<Value = Sentence> {
    let edits = prop::collection::vec((0..6_usize, 0..3_usize, "[a-c]{0,2}", 0..3_u32), 0..4);
    (prop::collection::vec("[a-cё|#]{1,3}", 0..6), edits).prop_map(|(tokens, edits)| {
        let (words, mut sentence) = (tokens.len(), Sentence::new(tokens));
        for (start, length, correction, annotator) in edits {
            let span = start.min(words)..(start + length).min(words);
            sentence.push(Edit::new(span, "R", correction, Annotator(annotator))).unwrap();
        }
        sentence
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_corpus_survives_a_round_trip(sentences in prop::collection::vec(any_sentence(), 0..5)) {
        let corpus = Corpus::from_iter(sentences);
        prop_assert_eq!(read(&written(&corpus), "a.m2"), corpus);
    }
}

#[test]
fn a_sentence_that_only_others_marked_is_skipped_and_a_bare_one_is_clean() {
    let corpus = read(TWO_ANNOTATORS, "a.m2");
    let first = corpus.labelled(Annotator(0)).unwrap();
    assert_eq!(first.gold.folded(), [&[false, true][..], &[false]]);
    assert_eq!(first.skipped[0].location().unwrap().to_string(), "a.m2:5");

    let second = corpus.labelled(Annotator(1)).unwrap();
    assert_eq!(second.gold.folded(), [&[false, false][..], &[true, false], &[false]]);
    assert!(second.skipped.is_empty());
}

#[test]
fn an_annotator_that_a_file_never_has_is_an_error() {
    let error =
        |corpus: &Corpus, number| corpus.labelled(Annotator(number)).unwrap_err().to_string();
    let mut corpus = read(TWO_ANNOTATORS, "a.m2");
    assert_eq!(
        error(&corpus, 2),
        "a.m2: expected annotations by annotator 2, found only those by 0, 1"
    );
    assert!(error(&read("S Bare\n", "bare.m2"), 0).ends_with("found no `A` line at all"));
    assert!(error(&read(TSV, "a.tsv"), 1).ends_with("only those by 0"));

    corpus.append(read("S Bare\n", "bare.m2")).unwrap();
    assert_eq!(corpus.labelled(Annotator(1)).unwrap().entries.len(), 4);
    corpus.append(read("S Hm\nA 0 1|||UNK|||Hm|||REQUIRED|||-NONE-|||0\n", "b.m2")).unwrap();
    assert!(error(&corpus, 1).starts_with("b.m2: "));
}

#[test]
fn a_part_without_edits_keeps_its_files_annotators() {
    let clean = read(TWO_ANNOTATORS, "a.m2").extract(|entry| entry.tokens() == ["Fine"]);
    assert_eq!(clean.labelled(Annotator(1)).unwrap().gold.folded(), [[false]]);
}

#[test]
fn token_tsv_has_no_gap_labels_and_is_written_back_as_it_was() {
    let corpus = read(TSV, "a.TSV");
    let gold = corpus.labelled(Annotator(0)).unwrap().gold;
    assert_eq!(gold, Gold::Folded(vec![vec![false, true], vec![false]]));
    assert_eq!(written(&corpus), TSV);

    let error = read(TWO_ANNOTATORS, "a.m2").append(corpus).unwrap_err();
    assert!(matches!(error, CorpusError::MixedFormats { name, .. } if name == "a.TSV"));
}

#[test]
fn documents_keep_their_edits_as_data() {
    let json = r#"{"id": "e1", "userid": 7.0, "cefr": "A2", "text": "🙂 it is", "edits": [[1, [[2, 7, null], [2, 4, "", "UA"]]]]}

        {"id": 12, "userid": "", "text": "", "l1": "fr"}"#;
    let [first, second] = &documents(json).unwrap()[..] else { panic!() };
    assert_eq!((first.group(), first.cefr.as_deref()), ("7", Some("A2")));
    assert_eq!((second.group(), second.location.line), ("12", 3));
    let [outer, inner] = &first.edits[..] else { panic!() };
    assert_eq!(
        (outer.annotator, &outer.characters, &outer.correction),
        (Annotator(1), &(2..7), &None)
    );
    assert_eq!((inner.correction.as_deref(), inner.error_type.as_deref()), (Some(""), Some("UA")));
}

#[test]
fn a_bad_document_names_its_line_and_its_fault() {
    for (line, fault) in [
        (r#"{"id": "e1"}"#, "missing field `text`"),
        (r#"{"text": "Hi"}"#, "an `id`"),
        (r#"{"id": "e1", "text": "🙂", "edits": [[0, [[0, 2, ""]]]]}"#, "end ≤ 1"),
        ("{", "one document as a JSON object a line"),
    ] {
        let message = documents(&format!("\n{line}")).unwrap_err().to_string();
        assert!(message.starts_with("a.json:2: ") && message.contains(fault), "{message}");
    }
}

#[test]
#[ignore = "needs GED_DATA"]
fn the_releases_are_read_whole() {
    let data = PathBuf::from(std::env::var_os("GED_DATA").unwrap());
    let answers = BeaDocument::read_path(data.join("fce/json/fce.train.json")).unwrap();
    assert_eq!(answers.len(), 2116);
    assert_eq!(answers.iter().map(|answer| answer.edits.len()).sum::<usize>(), 44_853);

    let part = |level| data.join(format!("wi+locness/m2/{level}.dev.gold.bea19.m2"));
    let joined = Corpus::from_paths(["A", "B", "C", "N"].map(part)).unwrap();
    assert_eq!(joined.len(), 4384);
    assert!(joined == Corpus::from_path(part("ABCN")).unwrap());
}
