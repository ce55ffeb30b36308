use std::fs;

use ged_detector::{CheckOptions, Detector, Sensitivity, TokenizedSentence};
use ged_heads::Task;
use ged_metrics::{Beta, Counts};
use learner_text::Corpus;
use m2_labels::Annotator;
use safetensors::SafeTensors;

use super::Bench;

fn vector(bench: &Bench, name: &str) -> Vec<f32> {
    let bytes = fs::read(bench.path(&format!("out/predictions/{name}.safetensors"))).unwrap();
    let tensor = SafeTensors::deserialize(&bytes).unwrap().tensor("scores").unwrap();
    tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

#[test]
fn one_command_gives_every_run_and_a_page_that_stands_alone() {
    let bench = Bench::with_corpus();
    assert!(bench.run("--out=out").0.contains("These numbers mean nothing"));
    let (runs, ledger) = (bench.read("out/runs.csv"), bench.ledger("out"));
    assert!(runs.starts_with("condition,task,partition,seed,precision,recall,f1\n"));
    assert_eq!((ledger.len(), runs.lines().count() - 1), (42, 84));
    assert_eq!((bench.count_files("out/predictions"), bench.count_files("out/models")), (84, 21));

    let test = Corpus::from_path(bench.path("corpus/test.m2")).unwrap();
    let gold = test.entries().iter().map(|entry| entry.sentence().unwrap().labels(Annotator(0)));
    for run in &ledger {
        let (condition, seed) = (run["condition"].as_str().unwrap(), &run["seed"]);
        let task: Task = serde_json::from_value(run["task"].clone()).unwrap();
        let sizes = match condition {
            "lexical-local" | "lexical-context" => [262_145; 2],
            "linear" => [822, 1_643],
            "mlp" | "mlp-relation" | "mlp-depth" | "mlp-both" => [105_345, 210_433],
            other => panic!("{other} is no condition of the paper"),
        };
        assert_eq!(run["parameters"], sizes[task as usize]);

        // The row again, from the vector and the corpus itself.
        let threshold = run["threshold"].as_f64().unwrap() as f32;
        let scores = vector(&bench, &format!("{condition}-{seed}-{task}-external"));
        let labels = gold.clone().flat_map(|labels| task.of(&labels).to_vec());
        let counts = Counts::from_pairs(labels.zip(scores.iter().map(|&score| score >= threshold)));
        let (precision, recall, f1) = (counts.precision(), counts.recall(), counts.f(Beta::ONE));
        let row = format!("\n{condition},{task},external,{seed},{precision:?},{recall:?},{f1:?}\n");
        assert!(runs.contains(&row), "{row} is not in\n{runs}");
    }
    let subsets = bench.read("out/subsets.csv");
    for subset in ["1-15 tokens,10,", "16-30 tokens,1,", "31 or more tokens,1,"] {
        assert!(subsets.contains(subset), "{subsets}");
    }

    let page = bench.read("out/report.html");
    assert!(page.contains("These numbers mean nothing") && page.contains("48.84 ± 0.51"));
    assert_eq!(page.matches("<svg").count(), 3);
    assert!(!page.contains("src=") && !page.contains("href=\"http") && !page.contains("<script"));
    for file in ["gold.json", "record.json", "report.html"] {
        assert!(!bench.read(&format!("out/{file}")).contains("lighthouses"), "{file} holds text");
    }
}

#[test]
fn stored_heads_are_detectors_that_give_the_studys_scores() {
    let bench = Bench::with_corpus();
    bench.write("one.toml", "seeds = [37]");
    bench.run("--out=out --spec=one.toml");
    let test = Corpus::from_path(bench.path("corpus/test.m2")).unwrap();
    for condition in ["lexical-context", "linear", "mlp-both"] {
        let folder = bench.path(&format!("out/models/{condition}-37"));
        let sentences =
            test.entries().iter().map(|one| TokenizedSentence::from_tokens(one.tokens()));
        let detector = Detector::open(&folder).unwrap();
        let report = detector.check_sentences(sentences, &CheckOptions::default()).unwrap();
        for task in Task::BOTH {
            let scores = report.sentences().iter().flat_map(|sentence| task.of(sentence.scores()));
            let expected = vector(&bench, &format!("{condition}-37-{task}-external"));
            assert_eq!(scores.clone().count(), expected.len());
            for (found, expected) in scores.zip(expected) {
                assert!((found - expected).abs() < 0.01, "{condition} {task}: {found}, {expected}");
            }
        }

        let model = ged_detector::DetectorModel::open(folder).unwrap();
        let run = bench.ledger("out").into_iter().find(|run| run["condition"] == condition);
        let threshold = run.unwrap()["threshold"].as_f64().unwrap() as f32;
        assert_eq!(model.thresholds().at(Sensitivity::Thorough).word, threshold);
    }
}

#[test]
fn a_cold_run_and_an_interrupted_one_on_cached_features_agree() {
    let bench = Bench::new();
    assert!(bench.run("--out=first").1.contains("encoding train"));
    assert!(!bench.run("--out=out").1.contains("encoding train"));

    // As if killed halfway through the second seed's heads, and then damaged.
    bench.write("out/ledger.json", serde_json::to_vec(&bench.ledger("out")[..26]).unwrap());
    bench.write("out/predictions/lexical-local-71-gap-internal.safetensors", "cut");
    fs::remove_file(bench.path("out/runs.csv")).unwrap();
    bench.fails("--out=out --verify", "error: ");

    let messages = bench.run("--out=out").1;
    let fitted: Vec<_> = messages.lines().filter_map(|line| line.split_once(", seed ")).collect();
    let fitted: Vec<_> = fitted.iter().map(|(what, seed)| (&what[..2], &seed[..2])).collect();
    assert_eq!(fitted, [("le", "71"), ("10", "37"), ("10", "71")]);
    for file in ["runs.csv", "report.html"] {
        assert_eq!(bench.read(&format!("out/{file}")), bench.read(&format!("first/{file}")));
    }
}

#[test]
fn verifying_notices_any_changed_file_and_another_study_is_refused() {
    let bench = Bench::new();
    bench.fails("--out=out --verify", "holds no study");
    bench.run("--out=out");
    for (file, from, to, expected) in [
        ("runs.csv", "linear,gap,external,37,", "linear,gap,external,37,1", "runs.csv:36: found"),
        ("report.html", "<td>", "<td>9", "report.html:"),
        ("specification.toml", "epochs = 10", "epochs = 11", "specification.toml has changed"),
        ("gold.json", "\"group\":1", "\"group\":0", "gold.json has changed"),
        ("ledger.json", "\"fp\": ", "\"fp\": 1", "and the ledger says"),
    ] {
        let (file, before) = (format!("out/{file}"), bench.read(&format!("out/{file}")));
        bench.write(&file, before.replace(&format!("{from}0"), from).replace(from, to));
        bench.fails("--out=out --verify", expected);
        bench.write(&file, before);
    }

    bench.write("short.toml", "epochs = 2");
    bench.fails("--out=out --spec=short.toml", "another study, which differs in specification");
    bench.fails("--out=out --until=audit", "holds a whole study");
    assert!(bench.run("--out=out --verify").0.contains("the 84 prediction vectors of 42 runs"));

    let name = |seed| bench.path(&format!("out/predictions/mlp-{seed}-word-external.safetensors"));
    fs::copy(name(13), name(37)).unwrap();
    bench.fails("--out=out --verify", "mlp-37-word-external.safetensors has changed");
}
