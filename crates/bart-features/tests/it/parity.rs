use bart_features::Encoder;
use model_runtime::{Precision, Runtime};
use ndarray::{Array2, Axis};

use crate::{largest_difference, load, pieces};

/// As in `make_expected.py`.
const STRIDE: usize = 8;

#[derive(serde::Deserialize)]
struct Expected {
    words: Vec<String>,
    ids: Vec<u32>,
    vectors: Vec<Vec<f32>>,
}

fn vectors(encoder: &Encoder, sentence: &Expected) -> Array2<f32> {
    let pieces = encoder.tokenizer().pieces(&sentence.words).unwrap();
    assert_eq!(pieces.ids(), sentence.ids, "{:?}", sentence.words);
    encoder.encode(&[pieces]).unwrap().to_array()
}

fn assert_parity(name: &str, expected: &str) {
    let exact = load(name, Precision::F32);
    assert!(exact.identity().base.ends_with(name), "{}", exact.identity());
    let (sentences, mut worst) = (serde_json::from_str::<Vec<Expected>>(expected).unwrap(), 0.0f32);
    let references: Vec<_> = sentences.iter().map(|sentence| vectors(&exact, sentence)).collect();
    for (sentence, exact) in sentences.iter().zip(&references) {
        let shape = (sentence.words.len(), exact.ncols() / STRIDE);
        let ours =
            Array2::from_shape_fn(shape, |(word, i)| exact[[word, word % STRIDE + i * STRIDE]]);
        let theirs = Array2::from_shape_vec(shape, sentence.vectors.concat()).unwrap();
        worst = worst.max(largest_difference(&ours, &theirs));
    }
    println!("{name}: float32 differs by at most {worst:e}");
    assert!(worst < 1e-3, "{worst}");

    for (precision, least) in [(Precision::Bf16, 0.999), (Runtime::default().precision(), 0.997)] {
        let (fast, mut cosines) = (load(name, precision), Vec::new());
        for (sentence, exact) in sentences.iter().zip(&references) {
            let fast = &vectors(&fast, sentence);
            let dots = |left: &Array2<f32>, right: &Array2<f32>| (left * right).sum_axis(Axis(1));
            cosines.extend(dots(exact, fast) / (dots(exact, exact) * dots(fast, fast)).sqrt());
        }
        let cosine = cosines.iter().sum::<f32>() / cosines.len() as f32;
        println!("{name}: the mean cosine of {precision} is {cosine}");
        assert!(cosine >= least, "{precision}: {cosine}");
    }

    let typed = pieces(&exact, "<s> </s> <pad> <mask> a</s>b");
    let inner = &typed.ids()[1..typed.ids().len() - 1];
    assert!(typed.words().all(|pieces| pieces.len() > 1), "{typed:?}");
    assert!(inner.iter().all(|id| ![0, 1, 2, 50_264, 250_001].contains(id)), "{typed:?}");
}

#[test]
fn bart_matches_transformers_and_keeps_typed_marks_as_text() {
    assert_parity("bart-base", include_str!("../expected/bart-base.json"));
}

#[test]
#[ignore = "downloads 0.5 GB"]
fn roberta_does_too() {
    assert_parity("roberta-base", include_str!("../expected/roberta-base.json"));
}

#[test]
#[ignore = "downloads 1.1 GB"]
fn xlm_roberta_does_too() {
    assert_parity("xlm-roberta-base", include_str!("../expected/xlm-roberta-base.json"));
}

#[test]
#[ignore = "downloads 1.4 GB"]
fn large_roberta_does_too() {
    assert_parity("roberta-large", include_str!("../expected/roberta-large.json"));
}
