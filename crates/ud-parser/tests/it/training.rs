use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use ud_parser::{Epoch, Error, ParserModel, TrainingOptions, train};
use ud_syntax::{Sentence, Tree, Word};

use crate::{encoder, split};

/// Sentences of a subject, a verb and maybe an object.
fn treebank() -> Vec<Tree> {
    let tree = |text| {
        let word = |(form, (head, relation)): (&str, (usize, &str))| Word {
            head: Some(head),
            relation: relation.into(),
            ..Word::new(form)
        };
        let words = split(text).into_iter().zip([(2, "nsubj"), (0, "root"), (2, "obj")]);
        Sentence::new(words.map(word).collect()).try_into().unwrap()
    };
    ["cats chase mice", "birds sing", "we like tea", "", "people sleep"].map(tree).into()
}

fn manifest(model: &ParserModel, folder: &Path) -> String {
    model.save(folder).unwrap();
    fs::read_to_string(folder.join("manifest.json")).unwrap()
}

#[test]
fn an_interrupted_run_ends_with_the_same_model() {
    let (trees, encoder, folder) = (treebank(), encoder(Some(1)), tempfile::tempdir().unwrap());
    let mut options = TrainingOptions { epochs: 5, ..Default::default() };
    let mut epochs = Vec::new();
    let whole = train(&trees, &trees, &encoder, &options, |epoch| epochs.push(epoch)).unwrap();
    assert!(epochs[4].loss < epochs[0].loss / 2.0, "{epochs:?}");
    assert_eq!(whole.development_accuracy().las, 10);

    options.checkpoint = Some(folder.path().join("checkpoint"));
    let interrupt = |epoch: Epoch| assert!(epoch.number < 2, "interrupted");
    panic::catch_unwind(AssertUnwindSafe(|| train(&trees, &trees, &encoder, &options, interrupt)))
        .unwrap_err();
    let other = train(&trees[1..], &trees, &encoder, &options, drop);
    assert!(matches!(other, Err(Error::OtherRun(_))));

    let mut rest = Vec::new();
    let resumed = train(&trees, &trees, &encoder, &options, |epoch| rest.push(epoch)).unwrap();
    assert_eq!(rest, epochs[2..]);
    // A manifest holds the hash of its weights.
    assert_eq!(manifest(&resumed, folder.path()), manifest(&whole, folder.path()));
}

#[test]
fn nothing_to_learn_from_and_bad_options_are_errors() {
    let (trees, encoder, fine) = (treebank(), encoder(Some(1)), TrainingOptions::default);
    let error = |training, options| train(training, &trees, &encoder, &options, drop).unwrap_err();
    assert!(matches!(error(&trees[3..4], fine()), Error::NoSentences("training")));
    assert!(matches!(error(&trees, TrainingOptions { epochs: 0, ..fine() }), Error::BadOption(_)));
    assert!(matches!(
        error(&trees, TrainingOptions { learning_rate: f64::NAN, ..fine() }),
        Error::BadOption(_)
    ));
    assert!(matches!(
        error(&trees, TrainingOptions { layers: vec![2], ..fine() }),
        Error::Encoder(_)
    ));
}

#[test]
fn a_manifest_that_does_not_fit_its_weights_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let text = manifest(&ParserModel::english().unwrap(), folder.path());
    for (good, bad) in [
        ("\"ADJ\",", ""),
        ("\"encoder_width\": 768", "\"encoder_width\": 0"),
        ("\"layers\": [", "\"layers\": [], \"old\": ["),
    ] {
        fs::write(folder.path().join("manifest.json"), text.replacen(good, bad, 1)).unwrap();
        let parser = ParserModel::open(folder.path())
            .and_then(|model| ud_parser::StateParser::new(&model, Default::default()));
        assert!(matches!(parser, Err(Error::Weights(_) | Error::EmptyList(_))), "{good}");
    }
}
