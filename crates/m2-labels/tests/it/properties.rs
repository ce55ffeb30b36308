use m2_labels::{Annotator, Edit, Sentence, TsvReader};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{read_m2, write_m2};

fn sentences() -> impl Strategy<Value = Sentence> {
    let edit = (0..9usize, 0..3usize, "[A-Z:]{1,6}|noop|UNK", "[a-c |é-]{0,6}", 0..3u32);
    (vec("[a-cSA|#é🙂\u{a0}]{1,3}", 0..8), vec(edit, 0..5)).prop_map(|(tokens, edits)| {
        let mut sentence = Sentence::new(tokens);
        for (start, length, error_type, correction, annotator) in edits {
            let start = start.min(sentence.tokens().len());
            let span = start..(start + length).min(sentence.tokens().len());
            sentence.push(Edit::new(span, error_type, correction, Annotator(annotator))).unwrap();
        }
        sentence
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn m2_survives_a_round_trip(sentences in vec(sentences(), 0..5)) {
        prop_assert_eq!(read_m2(&write_m2(&sentences)).unwrap(), sentences);
    }

    #[test]
    fn labels_fit_their_sentence_and_clean_means_unchanged(sentence in sentences()) {
        let (labels, words) = (sentence.labels(Annotator(0)), sentence.tokens().len());
        prop_assert_eq!((labels.words().len(), labels.gaps().len()), (words, words + 1));
        if labels.is_clean() {
            prop_assert_eq!(sentence.corrected(Annotator(0)).unwrap(), sentence.tokens());
        }
    }

    #[test]
    fn any_text_is_read_or_refused_with_its_line(text in "(S |A |\\|\\|\\||[0-3] |-1|[ci\"\\\\é\t\n\r]){0,40}") {
        let tsv = TsvReader::from_reader(text.as_bytes(), "in.tsv").find_map(Result::err);
        for error in read_m2(&text).err().into_iter().chain(tsv) {
            prop_assert!(error.to_string().starts_with("in."), "{}", error);
        }
    }
}
