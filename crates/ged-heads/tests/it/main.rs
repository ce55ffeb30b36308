//! The paper's recipe, on seeded vectors whose labels follow a known rule.

mod lexical;

use bart_features::WordStates;
use ged_heads::{Design, Examples, Features, Head, Recipe, Task, Trained, train};
use ged_metrics::Beta;
use model_runtime::{Runtime, Weights, seeded, serialize_weights, uniform};

const SENTENCES: usize = 300;
const LENGTH: usize = 10;

/// Words are wrong where their first coordinate is large, or else where their syntax column is 1.
struct Corpus {
    features: Features,
    by_vector: Vec<bool>,
    by_syntax: Vec<bool>,
}

fn corpus(syntax_scale: f32) -> Corpus {
    let runtime = Runtime::default();
    let vectors =
        uniform(&[(SENTENCES * LENGTH) as i64, 8], 1.0, &mut seeded(1, 0), runtime).detach();
    let states = WordStates::from_tensor(&vectors, vec![LENGTH; SENTENCES], runtime).unwrap();
    let by_vector = states.to_array().column(0).iter().map(|&value| value > 0.6).collect();
    let by_syntax: Vec<_> = (0..SENTENCES * LENGTH).map(|word| word % 7 == 0).collect();
    let syntax: Vec<_> = by_syntax.iter().map(|&on| syntax_scale * f32::from(on)).collect();
    Corpus { features: Features::new(states, &syntax, 1).unwrap(), by_vector, by_syntax }
}

fn fit(designs: &[Design], features: &Features, labels: &[bool], seed: u64) -> Vec<Trained> {
    let examples = Examples::new(features, Task::Word, labels.chunks(LENGTH)).unwrap();
    let recipe = Recipe { seed, batch: 128, learning_rate: 0.02, epochs: 15, ..Recipe::default() };
    train(designs, &examples, &examples, &recipe).unwrap()
}

fn f1(trained: &Trained) -> f64 {
    trained.tuned.counts.f(Beta::ONE)
}

#[test]
fn heads_learn_and_keep_their_first_best_epoch() {
    let Corpus { features, by_vector, .. } = corpus(1.0);
    for trained in fit(&[Design::linear(), Design::mlp()], &features, &by_vector, 13) {
        assert!(f1(&trained) > 0.95, "{trained:?}");
        let scores: Vec<_> =
            trained.history.iter().map(|point| point.counts.f(Beta::ONE)).collect();
        assert!(scores[..trained.epoch - 1].iter().all(|&earlier| earlier < f1(&trained)));
        assert!(scores.iter().all(|&any| any <= f1(&trained)));

        let flags = trained
            .head
            .scores(&features)
            .unwrap()
            .into_iter()
            .map(|score| score >= trained.tuned.threshold);
        let counts = ged_metrics::Counts::from_pairs(by_vector.iter().copied().zip(flags));
        assert_eq!(counts, trained.tuned.counts);
    }
}

#[test]
fn an_unseen_column_trains_as_a_column_of_zeros() {
    let (Corpus { features, by_syntax, .. }, zeroed) = (corpus(1.0), corpus(0.0).features);
    let both = fit(&[Design::mlp(), Design::mlp().seeing([false])], &features, &by_syntax, 13);
    assert!(f1(&both[0]) == 1.0 && f1(&both[1]) < 0.4);

    let blind = fit(&[Design::mlp()], &zeroed, &by_syntax, 13);
    assert_eq!(both[1].head.scores(&features).unwrap(), blind[0].head.scores(&zeroed).unwrap());
}

#[test]
fn the_seed_alone_decides_the_head() {
    let Corpus { features, by_vector, .. } = corpus(1.0);
    let scores = |seed| {
        fit(&[Design::mlp()], &features, &by_vector, seed)[0].head.scores(&features).unwrap()
    };
    assert_eq!(scores(37), scores(37));
    assert_ne!(scores(37), scores(71));
}

#[test]
fn the_papers_heads_have_its_sizes_and_survive_saving() {
    let runtime = Runtime::default();
    let vectors = uniform(&[2, 768], 1.0, &mut seeded(1, 0), runtime).detach();
    let features =
        Features::without_syntax(WordStates::from_tensor(&vectors, vec![2], runtime).unwrap());
    for (task, sizes) in [(Task::Word, [822, 105_345]), (Task::Gap, [1_643, 210_433])] {
        let examples =
            Examples::new(&features, task, [&[true, false, true][..task.decisions(2)]]).unwrap();
        let trained =
            train(&[Design::linear(), Design::mlp()], &examples, &examples, &Recipe::default());
        for (Trained { head, .. }, size) in trained.unwrap().into_iter().zip(sizes) {
            assert_eq!(head.parameter_count(), size);
            let bytes = serialize_weights(head.parameters()).unwrap();
            let loaded =
                Head::load(head.shape(), &Weights::from_bytes(&bytes, "head", runtime).unwrap())
                    .unwrap();
            let pairs =
                head.scores(&features).unwrap().into_iter().zip(loaded.scores(&features).unwrap());
            assert!(pairs.into_iter().all(|(saved, loaded)| (saved - loaded).abs() < 2e-3));
            assert!(loaded.scores(&corpus(1.0).features).is_err(), "another layout");
        }
    }
}
