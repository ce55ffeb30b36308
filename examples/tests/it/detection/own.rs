//! Specifications of a user's own, and ablations.

use std::fs;

use super::Bench;

/// For a file in `corpus`.
const CORPORA: &str = r#"
[corpora]
train = ["train.m2", "train.groups"]
dev = ["dev.m2", "dev.groups"]
test = ["test.m2", "test.groups"]
"#;

const RUN: &str = "--spec=corpus/study.toml --out=";

fn bench(settings: &str) -> Bench {
    let bench = Bench::with_corpus();
    bench.write("corpus/study.toml", format!("seeds = [5]\n{settings}\n{CORPORA}"));
    bench
}

#[test]
fn test_labels_select_nothing_and_only_changed_sources_are_encoded_again() {
    let bench = bench("");
    assert!(!bench.run(&format!("{RUN}a")).0.contains("mean nothing"));
    assert!(!bench.read("a/report.html").contains("48.84 ±"), "the paper had other corpora");

    let test = bench.read("corpus/test.m2");
    bench.write("corpus/test.m2", test.replace("A 2 3|||", "A 0 2|||"));
    bench.fails(&format!("{RUN}a"), "inputs");
    assert!(!bench.run(&format!("{RUN}b")).1.contains("encoding"));
    assert_ne!(bench.read("a/runs.csv"), bench.read("b/runs.csv"));
    for (a, b) in bench.ledger("a").iter().zip(bench.ledger("b")) {
        for same in ["/epoch", "/threshold", "/predictions/external/sha256"] {
            assert_eq!(a.pointer(same).unwrap(), b.pointer(same).unwrap());
        }
    }

    bench.write("corpus/test.m2", test.replace("goat", "sheep"));
    let messages = bench.run(&format!("{RUN}c --until=features")).1;
    assert!(messages.contains("encoding external") && !messages.contains("encoding train"));
}

#[test]
fn the_parsers_own_pass_gives_the_parses_of_the_shared_one() {
    let bench = bench("");
    bench.run(&format!("{RUN}out --precision=f32"));
    let cached = fs::read_dir(bench.path("cache")).unwrap().map(|file| file.unwrap().path());
    let parses = cached.filter(|path| path.extension().is_some_and(|kind| kind == "conllu"));
    assert_eq!(parses.map(|path| fs::remove_file(path).unwrap()).count(), 4);
    // Other syntax columns would make it another study, which the folder refuses.
    let messages = bench.run(&format!("{RUN}out --precision=f32")).1;
    assert!(messages.contains("parsing train") && !messages.contains("encoding"));
    bench.fails(&format!("{RUN}out --precision=bf16"), "precision");
}

#[test]
fn given_parses_and_features_are_used_and_a_cycle_falls_back() {
    let bench = bench(
        r#"
        parses = ["parses.conllu"]
        baseline = "plain"
        system = "far"
        conditions = [
            { name = "plain", head = "linear" },
            { name = "far", head = "linear", syntax = ["clause-depth"] },
        ]"#,
    );
    let tree = |words: &str, heads: [usize; 5]| -> String {
        let line = |(id, (word, head))| format!("{id}\t{word}\t_\t_\t_\t_\t{head}\tdep\t_\t_\n");
        (1..).zip(words.split(' ').zip(heads)).map(line).chain(["\n".into()]).collect()
    };
    let (good, cycle) = ([2, 4, 4, 0, 4], [2, 1, 0, 3, 3]);
    let parses =
        tree("The morning was bright .", good) + &tree("My sister paint lighthouses .", cycle);
    bench.write("corpus/parses.conllu", parses);

    let messages = bench.run(&format!("{RUN}out")).1;
    assert!(messages.contains("external: 11 of 12 sentences have unknown syntax (10 with no"));
    assert!(bench.read("out/subsets.csv").contains("\nparser unknown,11,"));
    assert_eq!(bench.ledger("out").len(), 4);
    assert_eq!(bench.ledger("out")[0]["parameters"], 768 + 6 + 1 + 1);
    bench.run("--out=out --verify");
}

#[test]
fn an_ablation_never_opens_the_test_set() {
    let bench = bench("");
    fs::remove_file(bench.path("corpus/test.m2")).unwrap();
    let dev = bench.read("corpus/dev.m2");
    bench.write("corpus/dev.m2", dev.replace("R:VERB:SVA", "=SUM(\u{1b}[2J)"));
    let printed = bench.run(&format!("{RUN}out --ablate=agreement")).0;
    for expected in ["\nword F1 ", "\ngap F1 ", "\nseed 5 ", "\nM:PREP (2) ", "\n'=SUM(\u{fffd}"] {
        assert!(printed.contains(expected), "{expected} is not in\n{printed}");
    }
    let folder = printed.lines().find_map(|line| line.strip_prefix("The tables are in ")).unwrap();
    let intervals = bench.read(&format!("{folder}/intervals.csv"));
    assert_eq!(intervals.lines().filter(|row| row.contains(",internal,5,")).count(), 2);
    assert!(bench.read(&format!("{folder}/types.csv")).contains("\nword,'=SUM("));

    bench.write("corpus/dev.m2", dev);
    assert!(!bench.run(&format!("{RUN}out --ablate=agreement")).0.contains(folder));
    bench.fails(&format!("{RUN}out --ablate=../agreement"), "clause-depth");
}

#[test]
fn a_bad_specification_says_what_is_wrong() {
    let bench = Bench::new();
    for (text, expected) in [
        ("seed = 1", "unknown field `seed`"),
        ("epochs = 3\nseeds = [1, 2", "line 2"),
        ("epochs = \"ten\"", "line 1"),
        ("seeds = [1, 1]", "different seeds"),
        ("batch = 0", "at least 1"),
        ("system = \"mlp-all\"", "no condition is called \"mlp-all\""),
        ("conditions = [{ name = \"../a\", head = \"mlp\" }]", "small letters"),
        ("conditions = [{ name = \"a\", head = \"lexical-local\", syntax = [\"x\"] }]", "syntax"),
        ("encoder = \"no-such-model\"", "no-such-model"),
        ("parses = [\"absent.conllu\"]", "absent.conllu"),
    ] {
        bench.write("bad.toml", text);
        bench.fails("--spec=bad.toml --out=out", expected);
    }

    bench.write("out/specification.toml", "# Mine\nseeds = [1]");
    bench.fails("--spec=out/specification.toml --out=out", "would replace");
    bench.write("own.toml", CORPORA);
    bench.fails("--spec=own.toml --data=. --out=out", "leave out --data");
}
