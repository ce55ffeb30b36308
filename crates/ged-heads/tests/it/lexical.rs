//! The lexical controls, on sentences whose errors follow known rules.

use ged_heads::LexicalFeatures::{self, Context, Local};
use ged_heads::{LexicalExamples, LexicalHead, LexicalRecipe, LexicalShape, Task};
use m2_labels::{Labels, Position};
use model_runtime::{Runtime, Weights, serialize_exact_weights};

fn examples(task: Task, features: LexicalFeatures) -> LexicalExamples {
    let sentences = [
        (["she", "walk", "home"], Some(Position::Word(1))),
        (["they", "walk", "home"], None),
        (["she", "is", "teacher"], Some(Position::Gap(2))),
        (["she", "is", "hapy"], Some(Position::Word(2))),
    ]
    .map(|(words, error)| (words, Labels::from_fn(3, |position| Some(position) == error)));
    let pairs = sentences.iter().map(|(words, labels)| (&words[..], task.of(labels)));
    LexicalExamples::new(LexicalShape { task, features }, pairs.cycle().take(400)).unwrap()
}

fn head(task: Task, features: LexicalFeatures) -> LexicalHead {
    LexicalHead::train(&examples(task, features), &LexicalRecipe::default()).unwrap()
}

#[test]
fn only_context_tells_a_word_that_is_wrong_beside_another() {
    let (local, context) = (head(Task::Word, Local), head(Task::Word, Context));
    assert!(local.scores(&["very", "hapy"])[1] > 0.9);
    assert_eq!(local.scores(&["she", "walk"])[1], local.scores(&["they", "walk"])[1]);
    assert!(context.scores(&["she", "walk", "home"])[1] > 0.9);
    assert!(context.scores(&["they", "walk", "home"])[1] < 0.1);
}

#[test]
fn a_gap_head_scores_one_more_place_than_there_are_words() {
    let head = head(Task::Gap, Local);
    let flags: Vec<_> = head.scores(&["he", "is", "teacher"]).iter().map(|&p| p > 0.5).collect();
    assert_eq!(flags, [false, false, true, false]);
    assert_eq!(head.scores(&[""; 0]).len(), 1);
}

#[test]
fn both_heads_share_a_file_that_holds_no_words() {
    let heads = Task::BOTH.map(|task| head(task, Context));
    let bytes = serialize_exact_weights(heads.iter().flat_map(LexicalHead::parameters)).unwrap();
    assert!(!bytes.windows(7).any(|window| window == b"teacher"));
    let weights = Weights::from_bytes(&bytes, "heads", Runtime::default()).unwrap();
    assert!(heads.iter().all(|head| LexicalHead::load(head.shape(), &weights).unwrap() == *head));
}

#[test]
fn the_seed_alone_decides_the_head_and_bad_input_is_an_error() {
    let examples = examples(Task::Word, Local);
    let train =
        |seed, alpha| LexicalHead::train(&examples, &LexicalRecipe { seed, epochs: 2, alpha });
    assert!(train(37, 1e-5).unwrap() == train(37, 1e-5).unwrap());
    assert!(train(37, 1e-5).unwrap() != train(71, 1e-5).unwrap());
    assert!(train(37, 0.0).is_err() && train(37, f64::NAN).is_err());

    let shape = LexicalShape { task: Task::Gap, features: Local };
    assert!(LexicalExamples::new(shape, [(&["word"][..], &[true][..])]).is_err());
}
