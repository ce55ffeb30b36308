use crate::error::check_count;
use crate::{Error, Features, Task};

/// Features with a label for each decision of one task.
#[derive(Debug)]
pub struct Examples<'a> {
    pub(crate) features: &'a Features,
    pub(crate) task: Task,
    pub(crate) labels: Vec<bool>,
}

impl<'a> Examples<'a> {
    /// Takes each sentence's labels: n for words, n + 1 for gaps.
    pub fn new(
        features: &'a Features,
        task: Task,
        sentences: impl IntoIterator<Item = impl AsRef<[bool]>>,
    ) -> Result<Self, Error> {
        let sentences: Vec<_> = sentences.into_iter().collect();
        check_count("labelled sentences", features.lengths().len(), sentences.len())?;
        let mut labels = Vec::new();
        for (sentence, &words) in sentences.iter().zip(features.lengths()) {
            check_count("labels in a sentence", task.decisions(words), sentence.as_ref().len())?;
            labels.extend(sentence.as_ref());
        }
        Ok(Self { features, task, labels })
    }

    /// Each decision's weight in the loss. Every sentence weighs the same, and the mean is 1.
    pub(crate) fn weights(&self) -> Vec<f32> {
        let sizes = self.features.lengths().iter().map(|&words| self.task.decisions(words));
        let sentences = sizes.clone().filter(|&size| size > 0).count();
        let mean_size = self.labels.len() as f32 / sentences as f32;
        sizes.flat_map(|size| std::iter::repeat_n(mean_size / size as f32, size)).collect()
    }
}

#[cfg(test)]
mod tests {
    use bart_features::WordStates;
    use model_runtime::Runtime;
    use tch::Tensor;

    use super::*;

    #[test]
    fn every_sentence_weighs_the_same() {
        let runtime = Runtime::default();
        let vectors = Tensor::ones([5, 2], runtime.options());
        let features = Features::without_syntax(
            WordStates::from_tensor(&vectors, vec![1, 4], runtime).unwrap(),
        );
        let examples = Examples::new(&features, Task::Word, [&[true][..], &[false; 4]]).unwrap();
        assert_eq!(examples.weights(), [2.5, 0.625, 0.625, 0.625, 0.625]);
        assert!(Examples::new(&features, Task::Gap, [&[true][..], &[false; 4]]).is_err());
    }
}
