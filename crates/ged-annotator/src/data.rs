use std::collections::HashSet;

use corpus_audit::{Split, hold_out_groups};
use learner_text::{Tag, TagError, TagSet, TaggedText};
use serde::{Deserialize, Serialize};

use crate::{Error, Turn};

/// With fewer writers, holding one out would cost too much of the data.
const FEWEST_WRITERS: usize = 8;

/// More development turns than this would only be slow.
const MOST_HELD_OUT: usize = 2000;

/// Whether a model gives tags, or only their categories.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Granularity {
    /// The tags of the tag set.
    #[default]
    Fine,
    /// Their categories.
    Coarse,
}

/// Turns to learn from, others that decide thresholds and epochs, and their tag set.
#[derive(Clone, Debug)]
pub struct TrainingData {
    train: Vec<Turn>,
    dev: Vec<Turn>,
    tag_set: TagSet,
    granularity: Granularity,
}

impl TrainingData {
    /// Drops from `train` the turns that `dev` has too: the same text at the same place in the same
    /// writer's dialogue. Without a tag set, it takes the [tags found](TagSet::found).
    ///
    /// It refuses a tag outside the set, a model's tag, and a part without tags.
    pub fn new(mut train: Vec<Turn>, dev: Vec<Turn>, tags: Option<TagSet>) -> Result<Self, Error> {
        let held_out: HashSet<_> = dev.iter().map(|turn| (turn.name(), turn.text())).collect();
        train.retain(|turn| !held_out.contains(&(turn.name(), turn.text())));
        for (part, turns) in [("training", &train), ("development", &dev)] {
            if turns.iter().all(|turn| turn.tagged().tags().is_empty()) {
                return Err(Error::NoTags(part));
            }
        }
        let turns = || train.iter().chain(&dev);
        let tag_set = tags.unwrap_or_else(|| TagSet::found(turns().flat_map(tag_names)));
        for turn in turns() {
            turn.check_is_gold()?;
            if let Some(name) = tag_names(turn).find(|name| tag_set.get(name).is_none()) {
                let location = turn.location().clone();
                return Err(TagError::UnknownTag { location, found: name.to_owned() }.into());
            }
        }
        Ok(Self { train, dev, tag_set, granularity: Granularity::Fine })
    }

    /// Holds out a tenth of the turns: whole writers if there are at least eight, and else turns.
    pub fn hold_out(turns: Vec<Turn>, tags: Option<TagSet>, seed: u64) -> Result<Self, Error> {
        if turns.iter().flat_map(tag_names).next().is_none() {
            return Err(Error::NoTags("training"));
        }
        let writers = turns.iter().map(Turn::writer).collect::<HashSet<_>>().len();
        let group =
            |turn: &Turn| if writers < FEWEST_WRITERS { turn.name() } else { turn.writer().into() };
        let split = Split { at_most: Some(MOST_HELD_OUT), seed, ..Split::default() };
        let (train, dev) = hold_out_groups(turns, group, &split)?;
        Self::new(train, dev, tags)
    }

    /// The same data, with each tag named by its category.
    pub fn coarse(self) -> Result<Self, Error> {
        let rename = |turns: &[Turn]| -> Result<Vec<_>, Error> {
            let one = |turn: &Turn| Ok(turn.with_tagged(coarsened(turn.tagged(), &self.tag_set)?));
            turns.iter().map(one).collect()
        };
        let (train, dev) = (rename(&self.train)?, rename(&self.dev)?);
        Ok(Self { train, dev, granularity: Granularity::Coarse, ..self })
    }

    /// The turns to learn from.
    pub fn train(&self) -> &[Turn] {
        &self.train
    }

    /// The development turns.
    pub fn dev(&self) -> &[Turn] {
        &self.dev
    }

    /// The fine tags with their categories, even where the data is coarse.
    pub fn tag_set(&self) -> &TagSet {
        &self.tag_set
    }

    /// Whether the turns bear tags or categories.
    pub fn granularity(&self) -> Granularity {
        self.granularity
    }
}

impl Granularity {
    /// The names that a model of this granularity may give.
    pub fn of(self, tag_set: &TagSet) -> TagSet {
        match self {
            Self::Fine => tag_set.clone(),
            Self::Coarse => tag_set.coarse(),
        }
    }
}

pub(crate) fn tag_names(turn: &Turn) -> impl Iterator<Item = &str> {
    turn.tagged().tags().iter().map(|tag| &*tag.name)
}

fn coarsened(tagged: &TaggedText, set: &TagSet) -> Result<TaggedText, TagError> {
    tagged.filter_map(|tag| Some(Tag { name: set.category_of(&tag.name).to_owned(), ..tag }))
}

#[cfg(test)]
mod tests {
    use learner_text::TaggedDocument;

    use super::*;

    fn turns(lines: &str, name: &str) -> Vec<Turn> {
        Turn::all(&TaggedDocument::from_bytes(lines.as_bytes(), name).unwrap())
    }

    #[test]
    fn a_development_file_is_not_also_learned() {
        let [one, other] = ["one.txt", "other.txt"].map(|name| turns("<FS>teh</FS>", name));
        let data = TrainingData::new([&one[..], &other].concat(), other, None).unwrap();
        assert!(data.train().iter().map(Turn::writer).eq(["one.txt"]));
    }

    #[test]
    fn only_a_persons_tags_from_the_set_are_learned() {
        let refusal = |lines| {
            let (train, dev) = (turns(lines, "a.txt"), turns("<FS>teh</FS>", "b.txt"));
            TrainingData::new(train, dev, Some(TagSet::found(["FS"]))).unwrap_err()
        };
        assert!(matches!(refusal("plain"), Error::NoTags("training")));
        assert!(matches!(refusal("ok\n<FS by='model'>a</FS>"), Error::Draft(at) if at.line == 2));
        assert!(matches!(refusal("<GA>a</GA>"), Error::Tags(TagError::UnknownTag { .. })));
    }
}
