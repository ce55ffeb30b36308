//! The classifier.

use std::convert::Infallible;
use std::fs;

use error_types::{Analysis, Depth, Error, Features, TrainingOptions, TypeModel};
use m2_labels::{Annotator, Edit, Sentence};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ud_syntax::Word;

/// Takes `words [wrong|right] words`.
fn edited(text: &str, error_type: &str) -> Sentence {
    let parts = Vec::from_iter(text.split(['[', '|', ']']).map(str::split_whitespace));
    let [before, wrong, right, after] = <[_; 4]>::try_from(parts).unwrap().map(Vec::from_iter);
    let mut sentence = Sentence::new([&before[..], &wrong, &after].concat());
    let span = before.len()..before.len() + wrong.len();
    sentence.push(Edit::new(span, error_type, right.join(" "), Annotator(0))).unwrap();
    sentence
}

fn corpus(nouns: &str) -> Vec<Sentence> {
    let edits = |noun| {
        [
            edited(&format!("I saw two [{noun}|{noun}s] ."), "number"),
            edited(&format!("I saw [|a] {noun} ."), "missing"),
            edited(&format!("I sat [in|on] a {noun} ."), "preposition"),
            edited(&format!("I saw a [the|] {noun} ."), "extra"),
        ]
    };
    nouns.split(' ').flat_map(edits).collect()
}

const NOUNS: &str = "walrus lantern pebble carpet wagon ladder meadow violin";

/// As in any real corpus, some of the wrong words occur nowhere else.
fn training_corpus() -> Vec<Sentence> {
    let rare = |noun| edited(&format!("I saw two [{noun}|{noun}s] ."), "number");
    [corpus(NOUNS), ["otter", "spoon", "tulip"].map(rare).into()].concat()
}

fn train(analysis: &Analysis<'_>, features: Features) -> TypeModel {
    let mut options = TrainingOptions::default();
    options.features = features;
    TypeModel::train(analysis.edits(), &options).unwrap()
}

fn trained() -> TypeModel {
    train(&Analysis::new(&training_corpus(), None).unwrap(), Features::Full)
}

fn classify(model: &TypeModel, text: &str) -> String {
    let sentence = edited(text, "?");
    let analysis = Analysis::new([&sentence], None).unwrap();
    model.classify(&analysis.edits().next().unwrap().context).to_owned()
}

/// A tagger without heads, as for Japanese.
fn tagged(sentences: &[Sentence], tag: impl Fn(&str) -> String) -> Analysis<'_> {
    let word = |&form: &&str| Word { upos: "X".into(), xpos: tag(form), ..Word::new(form) };
    let words = |tokens: &Vec<&str>| Some(tokens.iter().map(word).collect());
    Analysis::with(sentences, |batch| Ok::<_, Infallible>(batch.iter().map(words).collect()))
        .unwrap()
}

#[test]
fn every_set_of_features_types_edits_of_new_words() {
    let (seen, new) = (training_corpus(), corpus("kettle bridge"));
    for features in Features::ALL {
        let model = train(&Analysis::new(&seen, None).unwrap(), features);
        let evaluation = model.evaluate(Analysis::new(&new, None).unwrap().edits()).unwrap();
        assert_eq!((evaluation.edit_count(), evaluation.accuracy()), (8, 1.0), "{features}");
        assert_eq!(features.name().parse::<Features>().unwrap(), features);
    }
}

#[test]
fn a_window_sees_as_far_as_it_says() {
    let texts = [("red x [a|b] x", "one"), ("blue x [a|b] x", "two")];
    let sentences = texts.map(|(text, error_type)| edited(text, error_type));
    let analysis = Analysis::new(&sentences, None).unwrap();
    let accuracy = |set| train(&analysis, set).evaluate(analysis.edits()).unwrap().accuracy();
    let sets = [Features::Window1, Features::Window2, Features::Baseline];
    assert_eq!(sets.map(accuracy), [0.5, 1.0, 1.0]);
}

#[test]
fn it_learns_japanese_types_from_tags_without_heads() {
    let sentences = [
        edited("駅 [を|に] 着く", "P"),
        edited("海 [が|を] 見る", "P"),
        edited("山 [|に] 登る", "OM"),
        edited("空 が [青い|青く] なる", "ADJ"),
        edited("夜 が [長い|長く] なる", "ADJ"),
    ];
    let tag = |form: &str| if "をにが".contains(form) { "助詞" } else { "他" }.to_owned();
    let model = train(&tagged(&sentences, tag), Features::Full);
    assert_eq!(model.depth(), Depth::Tags);
    let new = [edited("川 [に|を] 渡る", "P"), edited("水 が [深い|深く] なる", "ADJ")];
    assert_eq!(model.evaluate(tagged(&new, tag).edits()).unwrap().accuracy(), 1.0);
}

#[test]
fn tags_that_are_missing_or_foreign_are_done_without() {
    let (sentences, own) = (corpus(NOUNS), |form: &str| form.len().to_string());
    let model = train(&tagged(&sentences, own), Features::Full);
    let from_forms = |analysis: Analysis<'_>| {
        let evaluation = model.evaluate(analysis.edits()).unwrap();
        assert_eq!(evaluation.accuracy(), 1.0);
        evaluation.from_forms_count()
    };
    assert_eq!(from_forms(tagged(&sentences, own)), 0);
    assert_eq!(from_forms(tagged(&sentences, |_| "other".into())), sentences.len());
    assert_eq!(from_forms(Analysis::new(&sentences, None).unwrap()), sentences.len());
}

#[test]
fn a_word_list_tells_misspellings_from_wrong_words() {
    let wrong = ["bat", "cat", "hat", "mat", "rat"].map(|word| (word, "word"));
    let misspelled = ["dat", "gat", "jat", "kat", "wat"].map(|word| (word, "spelling"));
    let edit = |(word, kind): (&str, &str)| edited(&format!("a [{word}|vat]"), kind);
    let sentences = [wrong.map(edit), misspelled.map(edit)].concat();
    let mut options = TrainingOptions::default();
    options.word_list = "bat cat hat mat rat pat".split(' ').map(String::from).collect();
    let model =
        TypeModel::train(Analysis::new(&sentences, None).unwrap().edits(), &options).unwrap();
    assert_eq!(classify(&model, "a [pat|vat]"), "word");
    assert_eq!(classify(&model, "a [zat|vat]"), "spelling");
}

#[test]
fn a_model_repeats_comes_back_whole_and_holds_no_words() {
    let (model, folder) = (trained(), tempfile::tempdir().unwrap());
    assert_eq!(model, trained());
    model.save(&folder).unwrap();
    assert_eq!(TypeModel::open(&folder).unwrap(), model);
    for file in fs::read_dir(&folder).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap();
        assert!(NOUNS.split(' ').all(|noun| !String::from_utf8_lossy(&bytes).contains(noun)));
    }

    let path = folder.path().join("manifest.json");
    let manifest = fs::read_to_string(&path).unwrap();
    fs::write(&path, manifest.replace("\"number\",", "")).unwrap();
    assert!(matches!(TypeModel::open(&folder), Err(Error::DamagedModel(_))));
}

#[test]
fn edits_without_types_or_corrections_are_refused() {
    let error = |error_type| {
        let sentence = edited("a [b|c]", error_type);
        assert!(TypeModel::check_typed([&sentence]).is_err());
        let analysis = Analysis::new([&sentence], None).unwrap();
        TypeModel::train(analysis.edits(), &TrainingOptions::default()).unwrap_err()
    };
    assert!(matches!(error("R"), Error::Untyped(_)));
    assert!(matches!(error("UNK"), Error::NoEdits));
}

#[test]
fn cross_validation_never_learns_what_it_scores() {
    // Each edit has a type of its own, which only a leak could give away.
    let unique = |number| edited(&format!("w{number} [a{number}|b]"), &format!("T{number}"));
    let sentences = Vec::from_iter((0..20).chain(0..20).map(unique));
    let folds = corpus_audit::folds(&sentences.iter().cloned().collect(), 5, 0).unwrap();
    let analysis = Analysis::new(&sentences, None).unwrap();
    let evaluation =
        TypeModel::cross_validate(analysis.edits(), &folds, &TrainingOptions::default()).unwrap();
    assert_eq!((evaluation.edit_count(), evaluation.accuracy()), (40, 0.0));
}

#[test]
fn the_scores_are_those_of_the_answers() {
    let mut gold = corpus("kettle");
    gold[0].retype(0, "preposition");
    let evaluation = trained().evaluate(Analysis::new(&gold, None).unwrap().edits()).unwrap();
    assert_eq!(evaluation.accuracy(), 0.75);
    assert_eq!(evaluation.confusion().get("preposition", "number"), 1);
    assert_eq!(evaluation.by_type().get("preposition").recall(), 0.5);
    assert!((evaluation.macro_f1() - (2.0 + 2.0 / 3.0) / 3.0).abs() < 1e-9);
    assert_eq!(
        (evaluation.review(0.0).share, evaluation.review(0.0).accuracy_of_rest),
        (0.0, 0.75)
    );
    // The insertion and the deletion can have only one type each.
    assert_eq!((evaluation.review(1.0).share, evaluation.review(1.0).accuracy_of_rest), (0.5, 1.0));
}

#[cfg(feature = "research-models")]
#[test]
fn the_built_in_model_knows_errants_types() {
    let model = TypeModel::research_english().unwrap();
    for (text, error_type) in [
        ("My sister [walk|walks] to the lake .", "R:VERB:SVA"),
        ("We bought three [lamp|lamps] .", "R:NOUN:NUM"),
        ("The [elefant|elephant] slept .", "R:SPELL"),
        ("He is [|a] baker .", "M:DET"),
        ("It rained [we|. We] left .", "M:PUNCT"),
        ("They discussed [about|] the plan .", "U:PREP"),
        ("I do [n’t|not] mind .", "R:CONTR"),
        ("She [always is|is always] late .", "R:WO"),
    ] {
        assert_eq!(classify(&model, text), error_type, "{text}");
    }
    assert!(model.provenance().terms.starts_with("Non-commercial"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_edit_gets_probabilities_for_its_own_operation(
        wrong in prop::collection::vec(r"[^\s\[\]|]{1,60}", 0..3),
        right in prop::collection::vec("[ßİéя猫'-]{1,9}", 1..3),
        head in 0..9_usize,
    ) {
        let sentence = edited(&format!("[{}|{}]", wrong.join(" "), right.join(" ")), "?");
        let word = |&form: &&str| Word { upos: "X".into(), head: Some(head), ..Word::new(form) };
        let words = |tokens: &Vec<&str>| Some(tokens.iter().map(word).collect());
        let analyze = |batch: &[Vec<&str>]| Ok::<_, Infallible>(batch.iter().map(words).collect());
        let sentences = corpus("walrus lantern");
        let model = train(&Analysis::with(&sentences, analyze).unwrap(), Features::Full);
        let analysis = Analysis::with([&sentence], analyze).unwrap();

        let candidates = model.candidates(&analysis.edits().next().unwrap().context);
        let total: f32 = candidates.iter().map(|candidate| candidate.probability).sum();
        prop_assert!((total - 1.0).abs() < 1e-4);
        prop_assert!(candidates.is_sorted_by(|one, next| one.probability >= next.probability));
        prop_assert_eq!(candidates.iter().any(|it| it.error_type == "missing"), wrong.is_empty());
    }
}
