//! What holds for any text: nothing is lost, offsets are true, and streaming changes nothing.

use learner_text::{
    MAX_SENTENCE_TOKENS, MAX_TOKEN_CHARS, SentenceReader, TokenizedSentence, normalize, split,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use text_input::Lines;
use unicode_normalization::UnicodeNormalization;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", " ", "\n", "\n", "\r", "\r\n", "\t", "\u{a0}", "\u{200b}", "\u{ad}", "\u{feff}", ".", ".",
    "…", ",", "!", "?", ":", "-", "'", "’", "\"", "(", ")", "@", "/", "%", "•", "The", "I", "word",
    "a long stretch of words", "Mr", "e.g", "n't", "s", "dont", "www.", "http://", "3", "km", "é",
    "\u{301}", "\u{200d}", "\u{600}", "ﬁ", "Жук", "猫", "ね", "。", "한", "🙂", "🇯",
];

fn text_of(pieces: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    prop::collection::vec(pieces, 0..60).prop_map(|pieces| pieces.concat())
}

fn likely_piece() -> impl Strategy<Value = String> {
    select(PIECES).prop_map(String::from)
}

fn any_text() -> impl Strategy<Value = String> {
    text_of(prop_oneof![9 => likely_piece(), 1 => any::<char>().prop_map(String::from)])
}

fn shows_nothing(c: char) -> bool {
    c.is_whitespace() || c.is_control() || normalize(&format!("x{c}")) == "x" || c == '\u{200b}'
}

fn check_offsets(text: &str, sentences: &[TokenizedSentence]) {
    let mut done = 0;
    for sentence in sentences {
        assert_eq!(sentence.typed(), &text[sentence.span().bytes()]);
        let before = text[..sentence.span().start.bytes].replace("\r\n", "\n");
        let lines: Vec<_> = before.split(['\r', '\n']).collect();
        assert_eq!(sentence.line(), lines.len());
        assert_eq!(sentence.column(), lines[lines.len() - 1].chars().count() + 1);
        assert_eq!(sentence.gap(0), sentence.span().start);
        for (index, token) in sentence.tokens().iter().enumerate() {
            let span = token.span();
            assert!(text[done..span.start.bytes].chars().all(shows_nothing));
            assert!(!token.text().is_empty());
            assert_eq!(sentence.typed_token(token), &text[span.bytes()]);
            assert_eq!(token.text(), normalize(&text[span.bytes()]));
            assert_eq!(sentence.gap(index + 1), span.end);
            for offset in [span.start, span.end] {
                assert_eq!(offset.chars, text[..offset.bytes].chars().count());
                assert_eq!(offset.utf16, text[..offset.bytes].encode_utf16().count());
            }
            done = span.end.bytes;
        }
    }
    assert!(text[done..].chars().all(shows_nothing));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn raw_tokens_cover_the_visible_text(text in any_text()) {
        let sentences = split(&text);
        check_offsets(&text, &sentences);
        for sentence in &sentences {
            prop_assert!(!sentence.tokens().is_empty());
            prop_assert!(sentence.tokens().iter().all(|token| !token.text().contains(' ')));
        }
    }

    #[test]
    fn a_stream_gives_what_split_gives(text in text_of(likely_piece())) {
        let file = format!("\u{feff}x{text}");
        let reader = SentenceReader::raw(Lines::from_reader(file.as_bytes(), "input"));
        prop_assert_eq!(reader.collect::<Result<Vec<_>, _>>()?, split(&format!("x{text}")));
    }

    #[test]
    fn tokenized_lines_have_true_offsets(text in text_of(likely_piece())) {
        let text = format!("x{text}");
        let reader = SentenceReader::tokenized(Lines::from_reader(text.as_bytes(), "input"));
        check_offsets(&text, &reader.collect::<Result<Vec<_>, _>>()?);
    }

    #[test]
    fn decomposing_changes_no_token(text in text_of(likely_piece())) {
        let decomposed: String = text.nfd().collect();
        prop_assert_eq!(crate::examples::cut(&decomposed), crate::examples::cut(&text));
    }

    #[test]
    fn normalizing_twice_changes_nothing(text in any_text()) {
        let once = normalize(&text);
        prop_assert_eq!(&normalize(&once), &once);
    }
}

#[test]
fn emoji_shift_each_unit_differently() {
    let span = split("é🙂 go").remove(0).tokens()[2].span();
    assert_eq!((span.bytes(), span.chars(), span.utf16()), (7..9, 3..5, 4..6));
}

#[test]
fn given_tokens_stay_one_token_each() {
    let sentence = TokenizedSentence::from_tokens(["", "New\u{a0}York", "don’t."]);
    let tokens = sentence.tokens();
    assert!(tokens.iter().map(|token| token.text()).eq(["", "New York", "don't."]));
    assert_eq!(sentence.typed(), " New\u{a0}York don’t.");
    assert_eq!(tokens[2].span().chars(), 10..16);
    assert_eq!(sentence.gap(99), sentence.span().end);
    assert_eq!(TokenizedSentence::from_tokens([""; 0]).gap(0).bytes, 0);
}

#[test]
fn endless_words_and_sentences_are_cut_at_the_limits() {
    for letter in ["a", "ж"] {
        let sentence = split(&letter.repeat(MAX_TOKEN_CHARS + 1)).remove(0);
        let lengths = sentence.tokens().iter().map(|token| token.span().chars().len());
        assert!(lengths.eq([MAX_TOKEN_CHARS, 1]));
    }
    for word in ["go ", "and so on without any end at all and\n", "a,"] {
        let sentences = split(&word.repeat(MAX_SENTENCE_TOKENS + 1));
        assert!(sentences.len() > 1);
        assert_eq!(sentences[0].tokens().len(), MAX_SENTENCE_TOKENS);
    }
}
