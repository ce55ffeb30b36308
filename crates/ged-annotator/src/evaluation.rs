use ged_metrics::{SpanTag, TagCounts};
use learner_text::{Tag, TagSet, TaggedText};
use serde::{Deserialize, Serialize};

use crate::{Faults, Granularity, Turn};

/// How a model's tags compare with a person's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    /// How many turns were scored.
    pub turns: usize,
    /// By tag. A coarse model has none.
    pub fine: Option<TagCounts>,
    /// By category.
    pub coarse: TagCounts,
    /// The corrections that the model offered.
    pub corrections: Corrections,
    /// The rules that a language model's answers broke.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub faults: Option<Faults>,
}

/// How often a model gave a correction, and how often a person gave the same one for the same span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Corrections {
    /// The model's tags that have a correction.
    pub offered: usize,
    /// Those whose correction is a person's too.
    pub right: usize,
}

impl Evaluation {
    /// Scores one prediction for each turn, by a model of this tag set and granularity.
    /// A tag that the set lacks has the category that [`TagSet::found`] gives it.
    pub fn of(
        gold: &[Turn],
        predicted: &[TaggedText],
        tag_set: &TagSet,
        granularity: Granularity,
    ) -> Self {
        let louvain = TagSet::louvain();
        let (mut fine, mut coarse) = (TagCounts::default(), TagCounts::default());
        let mut corrections = Corrections::default();
        for (gold, predicted) in gold.iter().map(Turn::tagged).zip(predicted) {
            fine.add(span_tags(gold), span_tags(predicted));
            let [gold_categories, predicted_categories] = [gold, predicted].map(|tagged| {
                span_tags(tagged).map(|tag| {
                    let set = if tag_set.get(tag.name).is_some() { tag_set } else { &louvain };
                    SpanTag { name: set.category_of(tag.name), ..tag }
                })
            });
            coarse.add(gold_categories, predicted_categories);
            for offer in predicted.tags().iter().filter(|tag| tag.correction.is_some()) {
                let agrees =
                    |tag: &Tag| tag.span == offer.span && tag.correction == offer.correction;
                corrections.offered += 1;
                corrections.right += usize::from(gold.tags().iter().any(agrees));
            }
        }
        let fine = (granularity == Granularity::Fine).then_some(fine);
        Self { turns: gold.len(), fine, coarse, corrections, faults: None }
    }

    /// The counts in the model's own terms: by tag, or for a coarse model by category.
    pub fn finest(&self) -> &TagCounts {
        self.fine.as_ref().unwrap_or(&self.coarse)
    }
}

pub(crate) fn span_tags(tagged: &TaggedText) -> impl Iterator<Item = SpanTag<'_>> {
    let tags = tagged.tags().iter();
    tags.map(|tag| SpanTag { name: &tag.name, text: tagged.covered(tag), span: tag.span.clone() })
}
