//! Our edits beside ERRANT's: those that it wrote for four systems, and those that it finds now.

use std::fmt::Write;
use std::path::Path;

use proptest::collection::vec;
use proptest::sample::select;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::Value;

use super::{edits, untyped};
use crate::{data, file, ged, python, stdout};

fn f_score(hypothesis: &Path, reference: &Path, beta: &str) -> f64 {
    let mut compare = ged();
    compare.args(["compare", "--format=json", "-b", beta, "--hyp"]).arg(hypothesis);
    stdout(compare.arg("--ref").arg(reference)).parse::<Value>().unwrap()["f"].as_f64().unwrap()
}

#[test]
#[ignore = "needs GED_DATA"]
fn without_a_parse_the_systems_keep_their_edits_scores_and_order() {
    let gold = data("wi+locness/m2/ABCN.dev.gold.bea19.m2");
    let mut scores = ["GECToR-XLNet", "Kakao-Brain", "Riken-Tohoku", "UEDIN-MS"].map(|system| {
        let [text, theirs] =
            ["txt", "m2"].map(|kind| data(&format!("system-outputs/{system}.{kind}")));
        let mut command = edits(&data("system-outputs/source.txt"), &[&text]);
        let ours = file(".m2", stdout(command.args(["--tokenized", "--no-parse"])));
        let agreement = f_score(&ours, &theirs, "1");
        assert!(agreement >= 0.97, "{system}: {agreement}");
        let (ours, theirs) = (f_score(&ours, &gold, "0.5"), f_score(&theirs, &gold, "0.5"));
        assert!((ours - theirs).abs() <= 0.005, "{system}: {ours} against {theirs}");
        (ours, theirs)
    });
    scores.sort_by(|one, other| one.1.total_cmp(&other.1));
    assert!(scores.is_sorted_by_key(|(ours, _)| *ours), "{scores:?}");
}

#[cfg(feature = "models")]
#[test]
#[ignore = "needs GED_DATA"]
fn with_the_parser_a_slice_keeps_its_edits() {
    let slice = |name: &str, separator| {
        let text = std::fs::read_to_string(data("system-outputs").join(name)).unwrap();
        file(".txt", String::from_iter(text.split_inclusive(separator).take(200)))
    };
    let (source, target) = (slice("source.txt", "\n"), slice("Riken-Tohoku.txt", "\n"));
    let ours = file(".m2", stdout(edits(&source, &[&target]).arg("--tokenized")));
    let agreement = f_score(&ours, &slice("Riken-Tohoku.m2", "\n\n"), "1");
    assert!(agreement >= 0.95, "{agreement}");
}

/// Prints ERRANT's edits for each set of flags. The words come with their tags, so it needs no model.
const DRIVER: &str = r#"
import sys
from errant.annotator import Annotator
from errant.en import merger
from spacy.tokens import Doc
from spacy.vocab import Vocab
from spacy.attrs import LOWER

vocab = Vocab(lex_attr_getters={LOWER: str.lower})
def doc(block):
    _, words, lemmas, pos, *_ = map(list, zip(*(line.split("\t") for line in block.split("\n"))))
    tags = ["POS" if word == "'s" else "X" for word in words]
    return Doc(vocab, words=words, lemmas=lemmas, pos=pos, tags=tags)
docs = [doc(block) for block in open(sys.argv[1]).read().strip().split("\n\n")]
annotator = Annotator("en", merger=merger)
for flags in sys.argv[2:]:
    for old, new in zip(docs[::2], docs[1::2]):
        print("S", *old)
        for edit in annotator.merge(annotator.align(old, new, "-lev" in flags), flags.split()[1]):
            print(edit.to_m2())
    print(end="\0")
"#;

const WORDS: &str = "a/a/DET the/the/DET The/the/DET cat/cat/NOUN cats/cat/NOUN Cats/cat/NOUN \
    's/'s/PART to/to/PART eat/eat/VERB eating/eat/VERB ate/eat/VERB has/have/AUX in/in/ADP \
    into/into/ADP ,/,/PUNCT -/-/PUNCT we/we/PRON We/we/PRON big/big/ADJ very/very/ADV Ann/Ann/PROPN";

#[test]
#[ignore = "needs errant_compare"]
fn given_the_same_tags_every_mode_finds_errants_edits() {
    let sentence = || vec(select(Vec::from_iter(WORDS.split_whitespace())), 1..14);
    let pairs = vec((sentence(), sentence()).prop_filter("changed", |(old, new)| old != new), 400);
    let pairs = pairs.new_tree(&mut TestRunner::deterministic()).unwrap().current();
    let (mut texts, mut conllu) = ([String::new(), String::new()], String::new());
    for (source, target) in &pairs {
        for (words, text) in [source, target].into_iter().zip(&mut texts) {
            for (head, word) in words.iter().enumerate() {
                write!(text, "{} ", word.split('/').next().unwrap()).unwrap();
                let columns = word.replace('/', "\t");
                writeln!(conllu, "{}\t{columns}\t_\t_\t{head}\tdep\t_\t_", head + 1).unwrap();
            }
            text.push('\n');
            conllu.push('\n');
        }
    }
    let ([source, target], conllu) =
        (texts.map(|text| file(".txt", text)), file(".conllu", conllu));

    let modes = ["rules", "all-split", "all-merge", "all-equal", "rules -lev"]
        .map(|mode| format!("-merge {mode}"));
    let outputs = stdout(python().args(["-c", DRIVER]).arg(&conllu).args(&modes));
    assert_eq!(outputs.matches('\0').count(), modes.len());
    for (flags, theirs) in modes.iter().zip(outputs.split('\0')) {
        let mut command = edits(&source, &[&target]);
        let ours =
            stdout(command.args(flags.split(' ')).args(["--tokenized", "--parses"]).arg(&conllu));
        let [ours, theirs] = [&*ours, theirs].map(|m2| untyped(m2).join("\n"));
        for (ours, theirs) in ours.split("S ").zip(theirs.split("S ")) {
            assert_eq!(ours, theirs, "{flags}");
        }
    }
}
