use std::path::PathBuf;

use corpus_audit::remove_overlap;
use learner_text::Corpus;
use ud_parser::{Error, ParserModel, SEGMENT_WORDS, StateParser, TextParser};
use ud_syntax::{Parser, Tree};

use crate::{encoder, split};

fn trees(parser: &TextParser, sentences: &[Vec<&str>]) -> Vec<Tree> {
    parser.parse(sentences).unwrap().into_iter().map(Result::unwrap).collect()
}

#[test]
fn a_sentence_gets_the_same_tree_alone_among_others_and_from_shared_states() {
    let sentences = [
        "The children were reading books .",
        "",
        "Yes",
        "I think that the small dog which we saw has gone home .",
    ]
    .map(split);
    let parser = TextParser::english().unwrap();
    let together = trees(&parser, &sentences);
    let words = together[0].words().iter();
    let shown: Vec<_> = words
        .map(|word| format!("{} {} {}", word.lemma, word.head.unwrap(), word.relation))
        .collect();
    assert_eq!(
        shown,
        ["the 2 det", "child 4 nsubj", "be 4 aux", "read 0 root", "book 4 obj", ". 4 punct"]
    );
    for (sentence, tree) in sentences.iter().zip(&together) {
        assert_eq!(&trees(&parser, std::slice::from_ref(sentence))[0], tree);
    }

    let encoder = encoder(None);
    let parser = StateParser::new(&ParserModel::english().unwrap(), encoder.runtime()).unwrap();
    assert_eq!(parser.encoder(), encoder.identity());
    let pieces = sentences.each_ref().map(|words| encoder.tokenizer().pieces(words).unwrap());
    let states = encoder.encode_layers(&pieces, parser.layers()).unwrap();
    let parse = |sentences, states| parser.parse(sentences, states);
    assert!(
        parse(&sentences[..], &states[..]).unwrap().into_iter().eq(together.into_iter().map(Ok))
    );
    assert!(matches!(parse(&sentences[1..], &states[..]), Err(Error::WrongStates { .. })));
    assert!(matches!(parse(&sentences[..], &states[1..]), Err(Error::WrongStates { .. })));
}

#[test]
fn long_and_odd_sentences_get_trees_with_one_root() {
    let long = split("we walked home and").repeat(250);
    assert!(long.len() > 3 * SEGMENT_WORDS);
    let odd = vec!["", " ", "</s>", "🙂", "_", "İ", "a\tb", "\u{200b}"];
    let (parser, sentences) = (TextParser::english().unwrap(), [long, odd]);
    for (tree, tokens) in trees(&parser, &sentences).iter().zip(&sentences) {
        assert_eq!(&tree.sentence().forms(), tokens);
        assert!(
            tree.words().iter().all(|word| (word.relation == "root") == (word.head == Some(0)))
        );
    }
    assert!(parser.parse(&[]).unwrap().is_empty());
    std::thread::spawn(move || drop(parser)).join().unwrap();
}

#[test]
#[ignore = "needs GED_DATA"]
fn about_as_many_external_sentences_have_a_subordinate_clause_as_in_the_paper() {
    let data = PathBuf::from(std::env::var_os("GED_DATA").expect("GED_DATA names the corpora"));
    let read = |folder: &str, part: &str| {
        Corpus::from_path(data.join(folder).join(format!("m2/{part}.gold.bea19.m2"))).unwrap()
    };
    let mut external = read("fce", "fce.test");
    for part in ["A.train", "B.train", "C.train", "ABCN.dev"] {
        remove_overlap(&mut external, &read("wi+locness", part));
    }
    let sentences: Vec<_> = external
        .entries()
        .iter()
        .map(|entry| entry.tokens().iter().map(AsRef::as_ref).collect())
        .collect();
    let trees = trees(&TextParser::english().unwrap(), &sentences);
    let count = trees.iter().filter(|tree| tree.has_finite_subordinate_clause()).count();
    println!("{count} of {} sentences", trees.len());
    assert_eq!(trees.len(), 2514);
    assert!((945..=1045).contains(&count), "{count}, and the paper has 995");
}
