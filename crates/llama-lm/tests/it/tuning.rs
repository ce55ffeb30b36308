use std::path::Path;

use llama_lm::{
    Batch, Error, LanguageModel, LoadOptions, ModelSource, Tuned, Tuner, TuningOptions,
};

use crate::{TINY, exact, text};

fn epochs() -> Vec<Vec<Batch>> {
    vec![vec![vec![text(1, 30), text(2, 9)], vec![text(3, 2)]]; 3]
}

fn tuner(checkpoint: Option<&Path>) -> Tuner {
    let (checkpoint, runtime) = (checkpoint.map(Path::to_owned), exact());
    let options = TuningOptions { learning_rate: 0.01, checkpoint, runtime, ..Default::default() };
    Tuner::load(&ModelSource::named(TINY), options).unwrap()
}

/// Tunes with the second epoch as the best, and gives the logits of each epoch that ran.
fn tune(checkpoint: Option<&Path>, score_key: u64) -> Result<(Tuned, Vec<Vec<f32>>), Error> {
    let mut logits = Vec::new();
    let tuned = tuner(checkpoint).tune(&epochs(), score_key, |model| {
        logits.push(model.logits(&text(1, 30))?.concat());
        Ok::<_, Error>([0.2, 0.5, 0.5][logits.len() - 1])
    })?;
    Ok((tuned, logits))
}

#[test]
fn the_best_epochs_adapters_are_kept_and_merge_into_the_same_model() {
    let (tuned, logits) = tune(None, 0).unwrap();
    assert_eq!(tuned.best_epoch, 1);
    assert!(tuned.epochs[2].loss < tuned.epochs[0].loss);

    let options =
        LoadOptions { adapters: Some(&tuned.adapters), runtime: exact(), ..Default::default() };
    let merged = LanguageModel::load(&ModelSource::named(TINY), &options).unwrap();
    let merged = merged.logits(&text(1, 30)).unwrap().concat();
    let is_close = |epoch: &Vec<f32>| epoch.iter().zip(&merged).all(|(a, b)| (a - b).abs() < 0.01);
    assert_eq!(Vec::from_iter(logits.iter().map(is_close)), [false, true, false]);
}

#[test]
fn a_checkpoint_keeps_the_best_epoch_and_refuses_another_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let (first, _) = tune(Some(&path), 0).unwrap();
    assert_eq!(tune(Some(&path), 0).unwrap(), (first, vec![]), "no step is taken again");
    assert!(matches!(tune(Some(&path), 1), Err(Error::Runtime(model_runtime::Error::OtherRun(_)))));
}

#[test]
fn nothing_to_learn_from_is_an_error() {
    for epochs in [vec![], vec![vec![]], vec![vec![vec![]]], vec![vec![vec![vec![5]]]]] {
        let tuned = tuner(None).tune(&epochs, 0, |_| Ok::<_, Error>(0.0));
        assert!(matches!(tuned, Err(Error::Options(_))));
    }
}
