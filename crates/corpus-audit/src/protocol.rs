use m2_labels::Annotator;
use serde::{Serialize, Serializer};

use crate::{Audit, Error, Partition, Similarity, Split};

/// The partitions as they were released.
#[derive(Clone, Debug)]
pub struct Corpora {
    /// What a model is fitted to.
    pub train: Partition,
    /// What selects among models.
    pub dev: Dev,
    /// What scores the chosen model.
    pub test: Option<Partition>,
}

/// Where the development data comes from.
#[derive(Clone, Debug)]
pub enum Dev {
    /// There is none.
    None,
    /// It was released as such.
    Given(Partition),
    /// This share of the training sentences is held out, under the name `dev`.
    HeldOut(f64),
}

/// The side that loses its sentence when the test set overlaps with another partition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TestOverlap {
    /// The test set. A model that is already trained can then be scored on what remains.
    #[default]
    TrimTest,
    /// The other. The test set stays whole, so its scores compare with published ones.
    KeepTest,
}

/// What becomes of near duplicates between partitions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NearDuplicates {
    /// They stay, and are counted and listed.
    #[default]
    Report,
    /// They go, from the same side as exact ones.
    Remove,
}

/// The rules of an audit. A removed sentence is charged to the first that it breaks.
///
/// 1. Training loses the groups of development, then its sources, then its own repeats.
/// 2. If development is split, `tuning` loses the sources of `internal`.
/// 3. The test set loses the groups, and then the sources, that remain in any other partition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Protocol {
    /// Splits development by group into `internal`, with this share of it, and `tuning`.
    pub internal_share: Option<f64>,
    /// The seed of every split.
    pub seed: u64,
    /// Which side gives way in the third step.
    pub test_overlap: TestOverlap,
    /// Whether near duplicates are removed, after everything else.
    pub near_duplicates: NearDuplicates,
    /// What counts as one.
    pub similarity: Similarity,
    /// Whose labels are counted.
    #[serde(serialize_with = "number")]
    pub annotator: Annotator,
}

impl Protocol {
    /// Applies the rules, checks that nothing is shared, and counts what remains.
    pub fn apply(&self, corpora: Corpora) -> Result<Audit, Error> {
        let Corpora { mut train, dev, test } = corpora;
        let split = |share| Split { share, at_most: None, seed: self.seed };
        let dev = match dev {
            Dev::None if self.internal_share.is_some() => return Err(Error::NoDevelopmentSet),
            Dev::None => None,
            Dev::Given(dev) => Some(dev),
            Dev::HeldOut(share) => Some(train.split_off("dev", &split(share))?),
        };
        remove_overlap(&mut train, dev.as_slice());
        train.remove_repeats();

        let mut partitions = vec![train];
        match (dev, self.internal_share) {
            (Some(mut tuning), Some(share)) => {
                // Another seed, or a held-out set would be cut along the order that chose it.
                let internal =
                    tuning.split_off("internal", &Split { seed: !self.seed, ..split(share) })?;
                tuning.name = "tuning".to_owned();
                tuning.remove_sources_of(&internal);
                partitions.extend([tuning, internal]);
            }
            (dev, _) => partitions.extend(dev),
        }

        // From here on, a partition gives way to each one after it.
        let trimmed_test = match (test, self.test_overlap) {
            (Some(mut test), TestOverlap::TrimTest) => {
                remove_overlap(&mut test, &partitions);
                partitions.insert(0, test);
                1
            }
            (test, _) => {
                partitions.iter_mut().for_each(|other| remove_overlap(other, test.as_slice()));
                partitions.extend(test);
                0
            }
        };
        if self.near_duplicates == NearDuplicates::Remove {
            remove_near_duplicates(&mut partitions, self.similarity);
        }
        partitions.rotate_left(trimmed_test);
        Audit::new(partitions, self)
    }
}

fn remove_overlap(partition: &mut Partition, others: &[Partition]) {
    others.iter().for_each(|other| partition.remove_groups_of(other));
    others.iter().for_each(|other| partition.remove_sources_of(other));
}

/// From the last to the first, so that no sentence gives way to one that is itself removed.
fn remove_near_duplicates(partitions: &mut [Partition], at_least: Similarity) {
    if let Some((first, rest)) = partitions.split_first_mut() {
        remove_near_duplicates(rest, at_least);
        rest.iter().for_each(|other| first.remove_near_duplicates_of(other, at_least));
    }
}

fn number<S: Serializer>(annotator: &Annotator, serializer: S) -> Result<S::Ok, S::Error> {
    annotator.0.serialize(serializer)
}
