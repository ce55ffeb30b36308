//! BEA JSON as sentences with token edits.

use learner_text::{Corpus, CorpusError, CorpusFormat, Entry, Gold, split};
use m2_labels::{Annotator, Edit, Sentence};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::corpus::{read, written};

fn corpus(text: &str, edits: Value) -> Corpus {
    read(&json!({"id": "e", "text": text, "edits": edits}).to_string(), "a.json")
}

fn sentences(corpus: &Corpus) -> Vec<&Sentence> {
    corpus.entries().iter().filter_map(Entry::sentence).collect()
}

/// One annotator's edits as `start end type correction`, with `|` between sentences.
fn edits(text: &str, edits: Value) -> String {
    let show = |edit: &Edit| match edit.span() {
        Some(span) => {
            let (error_type, correction) = (edit.error_type(), edit.correction_field());
            format!("{} {} {error_type} {correction}", span.start, span.end).trim_end().to_owned()
        }
        None => "noop".to_owned(),
    };
    let all = |sentence: &Sentence| Vec::from_iter(sentence.edits().iter().map(show)).join("; ");
    Vec::from_iter(sentences(&corpus(text, json!([[0, edits]]))).into_iter().map(all)).join(" | ")
}

#[test]
fn offsets_count_characters() {
    assert_eq!(edits("🙂 Café’s menu are long", json!([[14, 17, "isn’t"]])), "4 5 R is n't");
}

#[test]
fn the_type_is_the_code_or_else_the_operation() {
    let text = "We saw the the owl";
    let plain = json!([[3, 6, "see"], [7, 10, ""], [18, 18, "."]]);
    assert_eq!(edits(text, plain), "1 2 R see; 2 3 U; 5 5 M .");
    assert_eq!(edits(text, json!([[3, 6, "see", "TV"], [7, 10, "", " "]])), "1 2 TV see; 2 3 U");
}

#[test]
fn null_marks_an_error_and_corrects_nothing() {
    let uncorrected = json!([[3, 6, null, "RV"], [7, 7, null]]);
    assert_eq!(edits("We saw owl", uncorrected), "1 2 UNK saw; 2 2 UNK");
}

#[test]
fn an_edit_inside_a_null_edit_is_kept_with_it() {
    let nested = json!([[0, 11, null], [3, 7, "saw"]]);
    assert_eq!(edits("We seed owl", nested), "0 3 UNK We seed owl; 1 2 R saw");
}

#[test]
fn a_cut_word_is_edited_whole_and_once() {
    assert_eq!(edits("Two wolfs ran", json!([[7, 8, "ve"]])), "1 2 R wolves");
    assert_eq!(edits("Two wolfs ran", json!([[4, 5, "W"], [7, 8, "ve"]])), "1 2 R Wolves");
    assert_eq!(edits("Thanks alot", json!([[8, 8, " "]])), "1 2 R a lot");
}

#[test]
fn white_space_counts_only_where_it_changes_the_words() {
    assert_eq!(edits("A sun flower", json!([[5, 6, ""]])), "1 3 R sunflower");
    assert_eq!(edits("Owls ,bats", json!([[4, 5, ""], [6, 6, " "]])), "noop");
    assert_eq!(edits("It’s dark", json!([[2, 3, "'"]])), "noop");
}

#[test]
fn tokens_that_stay_at_either_end_are_not_marked() {
    assert_eq!(edits("We saw owl", json!([[0, 10, "We saw an owl"]])), "2 2 M an");
    assert_eq!(edits("We saw saw it", json!([[3, 10, "saw"]])), "2 3 U");
}

#[test]
fn an_edit_across_a_sentence_break_marks_both_sides() {
    let text = "We left. And it rained.";
    assert_eq!(edits(text, json!([[7, 12, ", and"]])), "2 3 R , | 0 1 R and");
    assert_eq!(edits(text, json!([[7, 12, " and"]])), "2 3 U | 0 1 R and");
    assert_eq!(edits(text, json!([[3, 15, null]])), "1 3 UNK left . | 0 2 UNK And it");
}

#[test]
fn an_insertion_between_sentences_joins_the_one_it_belongs_to() {
    assert_eq!(edits("We left. Is dark.", json!([[8, 8, "It"]])), "noop | 0 0 M It");
    assert_eq!(edits("We left. Is dark.", json!([[8, 8, "\""]])), "3 3 M \" | noop");
    assert_eq!(edits("We left. Is dark.", json!([[9, 9, "\""]])), "noop | 0 0 M \"");
    assert_eq!(edits("Dear \n\nIt is dark.", json!([[5, 5, "Jo"]])), "1 1 M Jo | noop");
}

#[test]
fn an_annotator_without_edits_has_read_the_text() {
    let corpus = corpus("Owls hunts.", json!([[0, [[5, 10, "hunt"]]], [1, []]]));
    assert_eq!(corpus.labelled(Annotator(1)).unwrap().gold.folded(), [[false; 3]]);
    assert_eq!(corpus.labelled(Annotator(0)).unwrap().gold.folded(), [[false, true, false]]);
}

#[test]
fn sentences_know_their_document_and_join_with_m2() {
    let json = r#"{"id": "s", "text": "One. Two.", "edits": [[0, []]]}
                  {"id": "s", "userid": 7, "text": "Three.", "edits": [[0, []]]}"#;
    let mut corpus = read(json, "a.JSONL");
    let place = |entry: &Entry| (entry.location().unwrap().line, entry.group().unwrap().to_owned());
    let places: Vec<_> = corpus.entries().iter().map(place).collect();
    assert_eq!(places, [(1, "s".into()), (1, "s".into()), (2, "7".into())]);
    let document = |index: usize| &corpus.entries()[index].origin().unwrap().document;
    assert!(document(0) == document(1) && document(1) != document(2));

    corpus.append(read("S Four\n", "b.m2")).unwrap();
    assert_eq!((corpus.len(), corpus.format()), (4, CorpusFormat::M2));
    assert!(matches!(corpus.labelled(Annotator(0)).unwrap().gold, Gold::WordsAndGaps(_)));
    let error = read("Five\tc\n", "c.tsv").append(corpus).unwrap_err();
    assert!(matches!(error, CorpusError::MixedFormats { found: CorpusFormat::BeaJson, .. }));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_edits_keep_the_splitters_tokens_and_survive_as_m2(
        text in "([aAé🙂’.,\u{ad} \n]|\\. A){0,30}",
        spans in prop::collection::vec((0..60_usize, 0..9_usize, prop::option::of("[a. \n]{0,4}")), 0..8),
    ) {
        let length = text.chars().count();
        let edit = |(start, len, correction): (usize, usize, _)| {
            let start = start % (length + 1);
            json!([start, length.min(start + len), correction])
        };
        let corpus = corpus(&text, json!([[0, Vec::from_iter(spans.into_iter().map(edit))]]));
        let cut = split(&text);
        prop_assert_eq!(corpus.len(), cut.len());
        for (entry, cut) in corpus.entries().iter().zip(&cut) {
            prop_assert!(cut.tokens().iter().map(|token| token.text()).eq(entry.tokens()));
        }
        let again = read(&written(&corpus), "a.m2");
        prop_assert_eq!(sentences(&again), sentences(&corpus));
    }
}
