//! The most that a correction system can have found of each type.

use std::collections::BTreeMap;

use super::{Sercl, Survey};

/// How many syntactic errors a reference has, and how many such changes a system makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RecallBound {
    /// The reference's edits.
    pub reference: u64,
    /// The system's, right or wrong.
    pub system: u64,
}

impl RecallBound {
    /// The system's recall if all its edits were right. It passes 1 where the system makes more
    /// than the reference, and is `None` where the reference has none.
    pub fn ratio(self) -> Option<f64> {
        (self.reference > 0).then(|| self.system as f64 / self.reference as f64)
    }
}

/// A [`RecallBound`] for each type of syntactic error. No edit is matched, so a correction that is
/// valid and differs from the reference's costs the system nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecallBounds {
    by_type: BTreeMap<String, RecallBound>,
}

impl RecallBounds {
    /// Compares two surveys of the same sentences.
    pub fn new(reference: &Survey, system: &Survey, scheme: Sercl) -> Self {
        let mut by_type = BTreeMap::<_, RecallBound>::new();
        for (name, count) in reference.syntactic(scheme).types(scheme) {
            by_type.entry(name).or_default().reference = count;
        }
        for (name, count) in system.syntactic(scheme).types(scheme) {
            by_type.entry(name).or_default().system = count;
        }
        Self { by_type }
    }

    /// One type's counts, which are zero if neither has it.
    pub fn get(&self, error_type: &str) -> RecallBound {
        self.by_type.get(error_type).copied().unwrap_or_default()
    }

    /// Every type, the reference's commonest first.
    pub fn by_type(&self) -> Vec<(&str, RecallBound)> {
        let mut types = Vec::from_iter(self.by_type.iter().map(|(name, &bound)| (&**name, bound)));
        types.sort_by_key(|(_, bound)| std::cmp::Reverse(bound.reference));
        types
    }

    /// The counts over all types.
    pub fn total(&self) -> RecallBound {
        self.by_type.values().fold(RecallBound::default(), |total, bound| RecallBound {
            reference: total.reference + bound.reference,
            system: total.system + bound.system,
        })
    }
}
