use corpus_audit::{Error, Sizes, assign_documents, assign_groups};
use learner_text::BeaDocument;
use m2_labels::Annotator;
use proptest::prelude::*;
use serde_json::json;
use text_input::Lines;

use crate::{corpus, seeded};

/// Documents from pairs of an `id` and a text.
fn documents(rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> Vec<BeaDocument> {
    let line = |id: &str, text: &str| json!({"id": id, "text": text}).to_string();
    let lines: Vec<_> = rows.iter().map(|(id, text)| line(id.as_ref(), text.as_ref())).collect();
    BeaDocument::read_lines(Lines::from_reader(lines.join("\n").as_bytes(), "essays.json")).unwrap()
}

fn groups(sentences: &[impl AsRef<str>], documents: &[BeaDocument]) -> Result<Vec<String>, Error> {
    let mut corpus = corpus(sentences);
    assign_documents(&mut corpus, documents)?;
    Ok(corpus.entries().iter().map(|entry| entry.group().unwrap().to_owned()).collect())
}

proptest! {
    #![proptest_config(seeded())]

    /// With two letters, essays repeat and begin one another, and only their order parts them.
    #[test]
    fn essays_in_order_get_their_own_writers(
        essays in prop::collection::vec(prop::collection::vec("[aя]{1,3}", 1..4), 1..12),
    ) {
        let rows: Vec<_> = essays.iter().enumerate().map(|(id, essay)| (id.to_string(), essay.join(". "))).collect();
        let expected = essays.iter().zip(&rows).flat_map(|(essay, (id, _))| vec![id.clone(); essay.len()]);
        prop_assert_eq!(groups(&essays.concat(), &documents(&rows)).unwrap(), expected.collect::<Vec<_>>());
    }

    #[test]
    fn any_selection_in_any_order_is_mapped(picks in prop::collection::vec(0..40, 0..60)) {
        let sentence = |number: i32| format!("Room {number} is free");
        let essay = |id: i32| (id.to_string(), [0, 1, 2, 3].map(|n| sentence(4 * id + n)).join(".\n"));
        let documents = documents(&(0..10).map(essay).collect::<Vec<_>>());
        let sentences: Vec<_> = picks.iter().copied().map(sentence).collect();
        let expected: Vec<_> = picks.iter().map(|number| (number / 4).to_string()).collect();
        prop_assert_eq!(groups(&sentences, &documents).unwrap(), expected);
    }
}

#[test]
fn any_script_maps_whatever_the_tokeniser_did() {
    let documents = documents(&[
        ("ja", "ねこが　すきです。ＡＢＣ！"),
        ("ru", "Я люблю «чай».\n\nА ты?"),
        ("empty", "…"),
        ("fr", "Un cafe\u{301}, s\u{2bc}il te plaît—merci"),
        ("ar", "أُحِبُّ الشاي"),
    ]);
    let sentences = [
        "\"",
        "Я люблю \" чай \" .",
        "А ты ?",
        "!",
        "أحب الشاي",
        "ねこ が すき です 。",
        "ABC !",
        "Un café , s' il te plaît - merci",
    ];
    let expected = ["ru", "ru", "ru", "ru", "ar", "ja", "ja", "fr"];
    assert_eq!(groups(&sentences, &documents).unwrap(), expected);
}

#[test]
fn two_answers_with_one_id_are_two_documents_of_one_group() {
    let mut corpus = corpus(&["A letter", "A story"]);
    assign_documents(&mut corpus, &documents(&[("s1", "A letter"), ("s1", "A story")])).unwrap();
    let sizes = Sizes::of(&corpus, Annotator(0)).unwrap();
    assert_eq!((sizes.groups, sizes.documents), (Some(1), Some(2)));
}

#[test]
fn a_common_sentence_goes_with_its_neighbours_or_is_an_error() {
    let letters = documents(&[
        ("ana", "Hi Tom. I lost my kite. It was red. Bye."),
        ("bo", "Hi Tom. We sold the boat. It leaked. Bye."),
    ]);
    let parts = ["Hi Tom", "I lost my kite", "Bye", "Hi Tom", "It leaked", "Bye"];
    assert_eq!(groups(&parts, &letters).unwrap(), ["ana", "ana", "ana", "bo", "bo", "bo"]);

    let message = groups(&["It leaked", "Hi Tom"], &letters).unwrap_err().to_string();
    assert!(
        message.contains("\"Hi Tom\" belongs to essays.json:1 or to essays.json:2"),
        "{message}"
    );
}

#[test]
fn a_sentence_of_no_document_is_named() {
    let essay = documents(&[("ana", "Первое. Второе. Третье.")]);
    for (sentences, missing) in [(&["Первое", "Иное .", "Третье"][..], "Иное ."), (&["?"], "?")]
    {
        let error = groups(sentences, &essay).unwrap_err();
        assert!(matches!(error, Error::Unmapped { sentence, .. } if sentence == missing));
    }
    assert!(matches!(groups(&["Первое"], &[]), Err(Error::Unmapped { .. })));
}

#[test]
fn a_list_of_groups_must_be_as_long_as_the_corpus() {
    let error = assign_groups(&mut corpus(&["One", "Two"]), &["ana"]).unwrap_err();
    assert!(matches!(error, Error::GroupCount { sentences: 2, groups: 1 }));
}
