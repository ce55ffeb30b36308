//! The language-model method, on a tiny random model, whose answers are as wild as any can be.

use ged_annotator::{
    Annotator, AnnotatorModel, Decoding, ExampleDraw, Faults, LlmOptions, LoadOptions, Method,
    ModelSource, Prompting, TaggedDocument, TaggedText, TrainingData, TrainingOptions, Turn, train,
};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const TAGGED: &str = r#"<FS corr="We">we</FS> read <GA corr="a">\0</GA> book.
We read <GA corr="\0">the</GA> English.
We read a book.
Hi
"#;

fn turns(text: &str) -> Vec<Turn> {
    Turn::all(&TaggedDocument::from_bytes(text.as_bytes(), "turns.txt").unwrap())
}

fn tuned(
    epochs: usize,
    learning_rate: f64,
    change: impl FnOnce(&mut LlmOptions),
) -> AnnotatorModel {
    let dev = turns(&format!("Hello\n{}", TAGGED.lines().next().unwrap()));
    let data = TrainingData::new(turns(TAGGED), dev, None).unwrap();
    let (mut options, mut llm) = (TrainingOptions::default(), LlmOptions::default());
    llm.model = ModelSource::named("../llama-lm/tests/tiny");
    change(&mut llm);
    (options.epochs, options.learning_rate) = (Some(epochs), Some(learning_rate));
    options.method = Method::Llm(Box::new(llm));

    let folder = tempfile::tempdir().unwrap();
    train(&data, &options).unwrap().model.save(&folder).unwrap();
    AnnotatorModel::open(&folder).unwrap()
}

fn annotator(model: &AnnotatorModel, change: impl FnOnce(&mut LoadOptions)) -> Annotator {
    let mut options = LoadOptions::default();
    change(&mut options);
    Annotator::load(model, &options).unwrap()
}

#[test]
fn constrained_answers_break_no_rule_whatever_the_model_and_the_text() {
    // The tiny model cannot write U+0004. The rest could pass for markup or for special tokens.
    let texts = r#"([a-c <>&"'\\.é東🙂\x04]|\\0|<\|end\|>|</FS>|&lt;|###){0,10}"#;
    let texts = prop::collection::vec(texts, 30).new_tree(&mut TestRunner::deterministic());
    let mut texts = texts.unwrap().current();
    texts.push("A long turn is asked about in parts. ".repeat(25));
    let turns: Vec<_> = texts.iter().map(|text| Turn::alone(TaggedText::untagged(text))).collect();

    let model =
        tuned(1, 1e-4, |llm| (llm.prompting, llm.describe_tags) = (Prompting::Examples(1), true));
    let constrained = annotator(&model, |_| ());
    let drafts = constrained.annotate(&turns).unwrap();
    for (turn, draft) in turns.iter().zip(&drafts) {
        assert_eq!(draft.text(), turn.text());
        for tag in draft.tags() {
            assert!(["FS", "GA"].contains(&&*tag.name));
            assert!((0.0..=1.0).contains(&tag.confidence.unwrap()));
        }
    }
    assert!(drafts.iter().any(|draft| !draft.tags().is_empty()));
    let faults = constrained.evaluate(&turns).unwrap().faults.unwrap();
    let Faults { malformed, unknown_tag, changed_text, .. } = faults;
    assert_eq!([malformed, unknown_tag, changed_text], [0; 3], "{faults:?}");
    assert!(faults.cut_short < faults.answers / 2, "{faults:?}");

    let sure = annotator(&model, |options| options.threshold = Some(0.5));
    assert!(sure.annotate(&turns[..20]).unwrap().iter().all(|draft| draft.tags().is_empty()));
}

#[test]
fn free_answers_break_rules_and_still_leave_the_text_alone() {
    let model = tuned(1, 1e-4, |llm| llm.prompting = Prompting::Context(10));
    let (free, turns) =
        (annotator(&model, |options| options.decoding = Decoding::Free), turns(TAGGED));
    let faults = free.evaluate(&turns).unwrap().faults.unwrap();
    assert_eq!((faults.answers, faults.broken, faults.changed_text), (4, 4, 4));
    assert_eq!(free.annotate_text("a <b> & c").unwrap().text(), "a <b> & c");
}

#[test]
fn the_same_seed_gives_the_same_model() {
    let draft = || {
        let model = tuned(2, 0.01, |llm| llm.draw = ExampleDraw::EachBatch);
        annotator(&model, |_| ()).annotate(&turns(TAGGED)).unwrap()
    };
    assert_eq!(draft(), draft());
}
