use llama_lm::{Constraint, Error, GenerationOptions, Next, likeliest};

use crate::{TINY, at_most, load, text};

#[test]
fn an_answer_does_not_depend_on_its_batch() {
    let model = load(TINY).unwrap();
    // The start and one prompt are each longer than a pass. Two prompts are the start itself.
    let start = text(9, 1100);
    let prompts =
        [0, 0, 3, 40, 1200, 17].map(|length| [&start[..], &text(length, length)].concat());
    let alone = |prompt| model.generate(&[prompt], &at_most(70)).unwrap().remove(0);
    let expected: Vec<_> = prompts.iter().map(alone).collect();
    assert!(expected.iter().any(|answer| answer.len() == 70));
    for options in [
        at_most(70),
        GenerationOptions { batch_size: 2, ..at_most(70) },
        GenerationOptions { batch_size: 0, cache_bytes: 0, ..at_most(70) },
    ] {
        assert_eq!(model.generate(&prompts, &options).unwrap(), expected);
    }
}

/// Forces runs of tokens, and notes what the model predicted before each.
struct Script {
    runs: std::vec::IntoIter<Vec<u32>>,
    seen: Vec<Vec<f32>>,
}

impl Script {
    fn new(runs: &[Vec<u32>]) -> Self {
        Self { runs: Vec::from(runs).into_iter(), seen: Vec::new() }
    }
}

impl Constraint for Script {
    fn next(&mut self, log_probabilities: &[f32]) -> Next {
        self.seen.push(log_probabilities.to_vec());
        self.runs.next().map_or(Next::End, Next::Tokens)
    }
}

#[test]
fn forced_tokens_are_read_as_if_they_were_in_the_prompt() {
    let model = load(TINY).unwrap();
    let (prompt, runs) = (text(1, 5), [text(2, 1), text(3, 4), text(4, 150)]);
    let mut jobs = [(&prompt, Script::new(&runs))];
    assert_eq!(model.generate_with(&mut jobs, &at_most(200)).unwrap(), [runs.concat()]);

    let logits = model.logits(&[prompt.clone(), runs.concat()].concat()).unwrap();
    assert_eq!(jobs[0].1.seen.len(), 4);
    for (seen, row) in jobs[0].1.seen.iter().zip([4, 5, 9, 159]) {
        let total = logits[row].iter().map(|logit| logit.exp()).sum::<f32>().ln();
        assert!(
            seen.iter().zip(&logits[row]).all(|(seen, logit)| (seen - logit + total).abs() < 1e-3)
        );
    }
    let cut = model.generate_with(&mut [(&prompt, Script::new(&runs))], &at_most(3)).unwrap();
    assert_eq!(cut[0], runs.concat()[..3]);
}

#[test]
fn the_likeliest_allowed_token_wins() {
    let values = [-2.0, -1.0, -3.0, -1.0, -2.0];
    assert_eq!(likeliest(&values, |_| true), Some(1));
    assert_eq!(likeliest(&values, |token| token % 2 == 0), Some(0));
    assert_eq!(likeliest(&values, |_| false), None);
    assert_eq!(likeliest(&[f32::NAN], |_| true), None);
}

#[test]
fn bad_prompts_and_bad_choices_are_errors() {
    let model = load(TINY).unwrap();
    let generate = |prompt: Vec<u32>| model.generate(&[prompt], &at_most(9));
    assert!(matches!(generate(vec![]), Err(Error::Length { found: 0, .. })));
    assert!(matches!(generate(text(1, 4097)), Err(Error::Length { limit: 4096, .. })));
    assert!(matches!(generate(vec![5, 384]), Err(Error::UnknownToken { token: 384, .. })));
    let mut jobs = [([5], Script::new(&[vec![999]]))];
    assert!(matches!(model.generate_with(&mut jobs, &at_most(9)), Err(Error::UnknownToken { .. })));
    assert!(model.generate(&Vec::<Vec<u32>>::new(), &at_most(9)).unwrap().is_empty());
    assert_eq!(model.generate(&[[5]], &at_most(0)).unwrap()[0].len(), 0);
}
