use learner_text::{Offset, TokenizedSentence, split, split_markdown};
use m2_labels::Position;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The tokens that a model sees, with brackets around those that are exempt.
fn seen(sentences: &[TokenizedSentence]) -> String {
    let sentence = |sentence: &TokenizedSentence| {
        let words = sentence.tokens().iter().enumerate().map(|(index, token)| {
            let exempt = sentence.is_exempt(Position::Word(index));
            if exempt { format!("[{}]", sentence.typed_token(token)) } else { token.text().into() }
        });
        words.collect::<Vec<String>>().join(" ")
    };
    sentences.iter().map(sentence).collect::<Vec<_>>().join(" | ")
}

#[test]
fn markup_leaves_the_tokens_of_the_plain_text() {
    let markdown = "---\ntitle: not prose\n---\n# My *Trip*\n\n> We did**n't** see [the\n\
        > Tower](a/b.html \"its title\") &amp; the [zoo][z].[^1] It's 2\\*3 km.\n\n\
        [z]: https://zoo.example\n\n- [x] One\n  1. Two\n\n| A b | C |\n|-|-|\n\n\
        ```\nno prose\n```\n\n    nor this\n\n<div>\nnor this\n</div>\n\n![nor this](a.png)\n\n\
        [^1]: A <b>note</b>.";
    let plain = "My Trip\n\nWe didn't see the Tower & the zoo. It's 2*3 km.\n\nOne\n\nTwo\n\n\
        A b\n\nC\n\nA note.";
    for saved in [markdown.into(), markdown.replace('\n', "\r\n"), markdown.replace('\n', "\r")] {
        assert_eq!(seen(&split_markdown(&format!("\u{feff}{saved}"))), seen(&split(plain)));
    }
}

#[test]
fn code_and_addresses_are_exempt_with_their_gaps() {
    let text = "Use `a. B`'s $x^2$, <kbd>Ctrl C</kbd>, <https://a.example> or www.b.example now.";
    let sentences = split_markdown(text);
    assert_eq!(
        seen(&sentences),
        "Use [`a. B`] 's [$x^2$] , [Ctrl C] , [<https://a.example>] or [www.b.example] now ."
    );
    let gaps = [0, 1, 2, 11, 12].map(|gap| sentences[0].is_exempt(Position::Gap(gap)));
    assert_eq!(gaps, [false, true, true, false, false]);
}

#[test]
fn only_a_whole_paragraph_needs_its_full_stop() {
    let sentences =
        split_markdown("# Title\nType\n```\nls\n```\nand wait\n\nBuy\n- milk\n\nThe end");
    assert_eq!(seen(&sentences), "Title | Type | [and] wait | Buy | milk | The end");
    let open = sentences.iter().map(|one| one.is_exempt(Position::Gap(one.tokens().len())));
    assert!(open.eq([true, true, false, true, true, false]));
}

#[test]
fn deep_nesting_needs_no_stack() {
    for opening in ["> ", "- ", "*a ", "[", "!["] {
        assert!(!split_markdown(&format!("{}word", opening.repeat(20_000))).is_empty());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default()
    })]

    #[test]
    fn offsets_point_into_the_document_in_order(parts in prop::collection::vec(
        prop::sample::select(vec![
            "word", "It.", " ", " ", "\n", "\r\n", "\r", "\t", "é", "🙂", "*", "`", "```", "[", "](a)",
            "![", "> ", "- ", "# ", "|", "|-|", "&amp;", "&fjlig;", "\\", "<b>", "<code>", "$", "[^1]",
            ":", "\0", "\u{feff}",
        ]),
        0..30,
    )) {
        let (text, mut last) = (parts.concat(), 0);
        for sentence in split_markdown(&text) {
            let before = text[..sentence.span().start.bytes].replace("\r\n", "\n");
            prop_assert_eq!(sentence.line(), before.split(['\r', '\n']).count());
            for token in sentence.tokens() {
                let span = token.span();
                prop_assert!(last <= span.start.bytes);
                prop_assert_eq!(span.end, Offset::default().after(&text[..span.end.bytes]));
                prop_assert_eq!(sentence.typed_token(token), &text[span.bytes()]);
                last = span.end.bytes;
            }
        }
    }
}
