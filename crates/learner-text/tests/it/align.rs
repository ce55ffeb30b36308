//! Sentence pairs as edits.

use std::cell::RefCell;

use learner_text::{
    AlignOptions, Aligner, Change, Costs, Cut, MAX_ALIGNED_TOKENS, MAX_PARSED_TOKENS, Merge,
    Normalizing, Pair, PairError, PairReader, WordView, align,
};
use m2_labels::Annotator;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use text_input::Lines;
use ud_syntax::{Parse, Parser, Sentence, Tree, Word};

/// The changes as `old>new`, with `|` between them.
fn shown(source: &str, target: &str, options: AlignOptions) -> String {
    let [old, new] = [source, target].map(|line| Vec::from_iter(line.split_whitespace()));
    let show = |change: Change| old[change.source].join(" ") + ">" + &new[change.target].join(" ");
    Vec::from_iter(align(&old, &new, options).unwrap().into_iter().map(show)).join("|")
}

#[test]
fn rules_join_what_is_one_error() {
    for (source, target, expected) in [
        ("we like to swim", "we like swimming", "to swim>swimming"),
        ("my friends bike", "my friend 's bike", "friends>friend 's"),
        ("Cats sleep", "The cats sleep", "Cats>The cats"),
        ("it rained , we left", "it rained . We left", ", we>. We"),
        ("an every day thing", "an everyday thing", "every day>everyday"),
        ("he go quick home", "he goes quickly home", "go>goes|quick>quickly"),
        ("she saw elefant", "she saw an elephant", ">an|elefant>elephant"),
        ("I know what is it", "I know what it is", "is it>it is"),
        ("Always we eat late", "We always eat late", "Always we>We always"),
        ("Мы купил хлеб вчера", "Мы купили хлеб", "купил>купили|вчера>"),
        ("", "all new", ">all new"),
        ("same", "same", ""),
    ] {
        assert_eq!(shown(source, target, AlignOptions::default()), expected);
    }
}

#[test]
fn each_mode_merges_as_its_name_says() {
    for (merge, expected) in [
        (Merge::AllSplit, "cat>cats|runs>run|>very|>far"),
        (Merge::AllEqual, "cat runs>cats run|>very far"),
        (Merge::AllMerge, "cat runs>cats run very far"),
    ] {
        let options = AlignOptions { merge, ..AlignOptions::default() };
        assert_eq!(shown("the cat runs", "the cats run very far", options), expected);
    }
}

#[test]
fn a_lemma_outweighs_characters() {
    let word = |form, lemma| WordView { form, lemma: Some(lemma), upos: Some("VERB") };
    let options = AlignOptions { merge: Merge::AllSplit, ..AlignOptions::default() };
    let replaced =
        |changes: Vec<Change>| changes.into_iter().find(|change| change.operation() == "R");
    let by_form = align(["goes"], ["went", "sets"], options).unwrap();
    let by_lemma = align([word("goes", "go")], [word("went", "go"), word("sets", "set")], options);
    assert_eq!(replaced(by_lemma.unwrap()).unwrap().target, 0..1);
    assert_eq!(replaced(by_form).unwrap().target, 1..2);
}

#[test]
fn long_lines_are_aligned_or_refused() {
    let numbered = |prefix: &str, len| Vec::from_iter((0..len).map(|n| format!("{prefix}{n}")));
    let options = AlignOptions::default();
    let source = numbered("w", 20_000);
    let mut target = source.clone();
    target.swap(19_998, 19_999);
    target.remove(5);
    let changes = align(&source, &target, options).unwrap();
    assert_eq!(
        Vec::from_iter(changes.iter().map(|change| change.source.clone())),
        [5..6, 19_998..20_000]
    );

    let stutter = ["it", "is"].into_iter().chain(["so", "very"].repeat(2_500)).chain(["good"]);
    let changes = align(["it", "is", "good"], stutter, options).unwrap();
    assert_eq!(changes, [Change { source: 2..2, target: 2..5_002 }]);

    let refusal = align(&source, &numbered("x", 10_000), options).unwrap_err();
    assert_eq!((refusal.source_words, refusal.target_words), (20_000, 10_000));
    assert!(align(&numbered("w", MAX_ALIGNED_TOKENS + 1), ["w"], options).is_err());
}

fn levenshtein(source: &[String], target: &[String]) -> usize {
    let mut row = Vec::from_iter(0..=target.len());
    for old in source {
        let above = row.clone();
        row[0] += 1;
        for (j, new) in target.iter().enumerate() {
            row[j + 1] = (above[j] + usize::from(old != new)).min(above[j + 1].min(row[j]) + 1);
        }
    }
    row[target.len()]
}

fn words() -> impl Strategy<Value = Vec<String>> {
    let vocabulary =
        &["a", "A", "the", "cat", "cats", "'s", ",", ".", "to", "go", "-", "猫", "İ"][..];
    prop::collection::vec(prop::sample::select(vocabulary).prop_map(String::from), 0..60)
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn applying_the_edits_gives_the_correction(source in words(), target in words()) {
        let pairs = [Pair { source, targets: vec![target], location: None }];
        for costs in [Costs::Linguistic, Costs::Levenshtein] {
            for merge in [Merge::Rules, Merge::AllSplit, Merge::AllMerge, Merge::AllEqual] {
                let aligned = Aligner { options: AlignOptions { costs, merge }, parser: None }.align(&pairs)?;
                prop_assert_eq!(&aligned.sentences[0].corrected(Annotator(0))?, &pairs[0].targets[0]);
            }
        }
    }

    #[test]
    fn the_band_holds_a_cheapest_path(source in words(), target in words()) {
        let options = AlignOptions { costs: Costs::Levenshtein, merge: Merge::AllSplit };
        prop_assert_eq!(align(&source, &target, options)?.len(), levenshtein(&source, &target));
    }
}

/// Records what it is asked, and hangs each word on the one before.
#[derive(Default)]
struct Recorder(RefCell<Vec<String>>);

impl Parser for Recorder {
    fn parse(&self, sentences: &[Vec<&str>]) -> Result<Vec<Parse>, ud_syntax::Error> {
        self.0.borrow_mut().extend(sentences.iter().map(|words| words.join(" ")));
        let word = |(index, form): (usize, &&str)| Word { head: Some(index), ..Word::new(*form) };
        let sentence = |words: &Vec<_>| Sentence::new(words.iter().enumerate().map(word).collect());
        Ok(sentences.iter().map(|words| Ok(Tree::try_from(sentence(words))?)).collect())
    }
}

#[test]
fn only_changed_sentences_are_parsed_and_each_once() {
    let long = "x ".repeat(MAX_PARSED_TOKENS + 1);
    let pairs = [
        Pair::new("fine", ["fine", "fine", "fine"], Cut::AtSpaces),
        Pair::new("he go", ["he ’s going", "he went", "he went"], Cut::AtSpaces),
        Pair::new("x", [&long], Cut::AtSpaces),
    ];
    let parser = Normalizing(Recorder::default());
    let aligned = Aligner { parser: Some(&parser), ..Aligner::default() }.align(&pairs).unwrap();
    assert_eq!(parser.0.0.take(), ["he go", "he 's going", "he went", "x"]);
    assert_eq!(aligned.unparsed, 1);
    assert!(aligned.parses.parse(&[vec!["he", "’s", "going"]]).unwrap()[0].is_ok());
}

#[test]
fn raw_text_keeps_its_spelling_and_quotes_are_no_edit() {
    let pair = Pair::new("I don’t - “go”. Café", ["I don't — \"go\". Cafe\u{301}"], Cut::Raw);
    assert_eq!(pair.source, ["I", "do", "n’t", "-", "“", "go", "”", ".", "Café"]);
    assert_eq!(pair.targets[0], ["I", "do", "n’t", "—", "“", "go", "”", ".", "Café"]);
}

fn read(source: &str, targets: &[&str]) -> Result<Vec<Pair>, PairError> {
    let targets = targets.iter().map(|text| Lines::from_reader(text.as_bytes(), "target"));
    PairReader::new(Lines::from_reader(source.as_bytes(), "source"), targets, Cut::AtSpaces)
        .collect()
}

#[test]
fn blank_lines_count_only_before_text() {
    let clean = read("a\n\n\nb\n", &["a\n\nc\n\n"]).unwrap();
    assert_eq!(Vec::from_iter(clean.iter().map(|pair| pair.targets[0].len())), [1, 0, 1, 0]);
    assert_eq!(read("\u{feff}a\r\n\r\n\r\nb\r\n\r\n\r\n \r\n", &["a\n\nc\n\n\n"]).unwrap(), clean);
}

#[test]
fn unequal_files_give_both_counts() {
    for (source, second, counts) in [("a\nb\n", "a\nb\n\nc\n\n", (2, 4)), ("a\nb", "", (2, 0))] {
        let Err(PairError::UnequalLength { source_lines, target_lines, .. }) =
            read(source, &[source, second])
        else {
            panic!("{second:?} was accepted")
        };
        assert_eq!((source_lines, target_lines), counts);
    }
}
