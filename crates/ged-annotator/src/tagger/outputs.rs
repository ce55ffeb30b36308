//! From what the network says of words and gaps, to tags on spans and to their loss.

use std::ops::Range;

use model_runtime::values;
use tch::{Kind, Reduction, Tensor};

use crate::Error;

/// The most words under one tag.
pub const LONGEST_SPAN: usize = 8;

/// The logit of each tag before training, on a word or gap and on a phrase.
const PRIORS: [f64; 2] = [-4.0, -6.0];

/// Some words of a batch's sentence, or the gap that an empty range stands at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub sentence: usize,
    pub words: Range<usize>,
}

/// What the network makes of a batch.
pub struct Outputs {
    /// The row of each sentence's first word, and the end of the last sentence.
    pub starts: Vec<usize>,
    /// The logit of an error at each word, and at each gap.
    pub wrong: [Tensor; 2],
    /// What each word adds to each tag's logit: alone, and as a phrase's first, last or any word.
    pub roles: Vec<Tensor>,
    /// What each gap adds.
    pub gap_tags: Tensor,
    /// What each length of phrase adds.
    pub length_tags: Tensor,
}

impl Outputs {
    /// Each place and tag that has at least this confidence.
    pub fn likely(&self, least: f32) -> Result<Vec<(Place, usize, f32)>, Error> {
        let wrong = self.wrong.each_ref().map(|logits| values::<f32>(&logits.sigmoid()));
        let places = self.places(&wrong, least);
        let named = values::<f32>(&self.logits(&places).sigmoid());
        if wrong.iter().flatten().chain(&named).any(|chance| chance.is_nan()) {
            let cause = "a score is not a number, so the weights are damaged";
            return Err(Error::Inference(cause.into()));
        }
        let mut likely = Vec::new();
        for ((place, wrong), named) in places.iter().zip(named.chunks(self.tags())) {
            let confidences = named.iter().map(|named| named * wrong).enumerate();
            let enough = confidences.filter(|(_, confidence)| *confidence >= least);
            likely.extend(enough.map(|(tag, confidence)| (place.clone(), tag, confidence)));
        }
        Ok(likely)
    }

    /// The loss, summed over the batch. Tags are learned only where there is an error.
    pub fn loss(&self, gold: &[(Place, usize)]) -> Tensor {
        let mut wrong = self.wrong.each_ref().map(|logits| vec![0.0; logits.numel()]);
        for (place, _) in gold {
            match self.rows(place) {
                (_, Some(gap)) => wrong[1][gap] = 1.0,
                (words, None) => wrong[0][words].fill(1.0),
            }
        }
        let places = self.places(&wrong, 1.0);
        let mut named = vec![0.0; places.len() * self.tags()];
        for (place, tag) in gold {
            if let Some(row) = places.iter().position(|(known, _)| known == place) {
                named[row * self.tags() + tag] = 1.0;
            }
        }
        let loss = |logits: &Tensor, labels: &[f32]| {
            let labels = on(logits, labels.iter().copied()).view_as(logits);
            logits.binary_cross_entropy_with_logits(&labels, None::<Tensor>, None, Reduction::Sum)
        };
        loss(&self.wrong[0], &wrong[0])
            + loss(&self.wrong[1], &wrong[1])
            + loss(&self.logits(&places), &named)
    }

    fn tags(&self) -> usize {
        self.gap_tags.size()[1] as usize
    }

    /// A place's rows among the words, and its row among the gaps if it is one.
    fn rows(&self, Place { sentence, words }: &Place) -> (Range<usize>, Option<usize>) {
        let start = self.starts[*sentence];
        let rows = start + words.start..start + words.end;
        (rows.clone(), rows.is_empty().then_some(rows.start + sentence))
    }

    /// The gaps and spans that are wrong throughout with at least this chance, and their chances.
    fn places(&self, [words, gaps]: &[Vec<f32>; 2], least: f32) -> Vec<(Place, f32)> {
        let mut places = Vec::new();
        for (sentence, bounds) in self.starts.windows(2).enumerate() {
            let words = &words[bounds[0]..bounds[1]];
            for start in 0..=words.len() {
                let lowest = words[start..].iter().take(LONGEST_SPAN).scan(1.0, |lowest, word| {
                    *lowest = word.min(*lowest);
                    Some(*lowest)
                });
                let chances = [gaps[bounds[0] + sentence + start]].into_iter().chain(lowest);
                let likely = (start..).zip(chances).filter(|(_, chance)| *chance >= least);
                places.extend(
                    likely.map(|(end, chance)| (Place { sentence, words: start..end }, chance)),
                );
            }
        }
        places
    }

    /// A row for each place, with a logit for each tag.
    fn logits(&self, places: &[(Place, f32)]) -> Tensor {
        let by_length = &self.length_tags + PRIORS[1];
        let (alone, gaps) = (&self.roles[0] + PRIORS[0], &self.gap_tags + PRIORS[0]);
        let tables = [&gaps, &alone, &self.roles[1], &self.roles[2], &self.roles[3], &by_length];

        // Each place's logits are a weighted sum of rows of those tables.
        let mut terms: [Vec<(usize, usize, f32)>; 6] = Default::default();
        let [gaps, alone, first, last, any, length] = &mut terms;
        for (index, (place, _)) in places.iter().enumerate() {
            match self.rows(place) {
                (_, Some(gap)) => gaps.push((index, gap, 1.0)),
                (words, None) if words.len() == 1 => alone.push((index, words.start, 1.0)),
                (words, None) => {
                    first.push((index, words.start, 1.0));
                    last.push((index, words.end - 1, 1.0));
                    length.push((index, words.len() - 1, 1.0));
                    let share = 1.0 / words.len() as f32;
                    any.extend(words.map(|word| (index, word, share)));
                }
            }
        }
        let zeros = Tensor::zeros(
            [places.len() as i64, self.tags() as i64],
            (Kind::Float, self.gap_tags.device()),
        );
        tables.into_iter().zip(&terms).fold(zeros, |sum, (table, terms)| {
            let rows = table.index_select(0, &on(table, terms.iter().map(|term| term.1 as i64)));
            let weights = on(table, terms.iter().map(|term| term.2)).unsqueeze(1);
            sum.index_add(0, &on(table, terms.iter().map(|term| term.0 as i64)), &(rows * weights))
        })
    }
}

/// A vector on the device of another tensor.
pub fn on<T: tch::kind::Element>(other: &Tensor, values: impl Iterator<Item = T>) -> Tensor {
    Tensor::from_slice(&values.collect::<Vec<_>>()).to_device(other.device())
}
