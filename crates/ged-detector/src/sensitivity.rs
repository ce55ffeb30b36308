use ged_metrics::{Beta, ThresholdSearch};
use serde::{Deserialize, Serialize};

use crate::{Error, Position};

/// How readily a detector flags. Each level's thresholds were chosen on development data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sensitivity {
    /// Few false alarms, and more errors missed: the best F0.25.
    Precise,
    /// The best F0.5.
    #[default]
    Balanced,
    /// As many errors as is sensible, with more false alarms: the best F1.
    Thorough,
}

/// The lowest scores that are flagged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// For words.
    pub word: f32,
    /// For gaps.
    pub gap: f32,
}

/// A model's thresholds at each [`Sensitivity`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThresholdTable {
    precise: Thresholds,
    balanced: Thresholds,
    thorough: Thresholds,
}

impl Thresholds {
    pub(crate) fn at(self, position: Position) -> f32 {
        match position {
            Position::Word(_) => self.word,
            Position::Gap(_) => self.gap,
        }
    }
}

impl ThresholdTable {
    /// Chooses from the development scores of the word head and of any gap head.
    pub fn choose(words: &ThresholdSearch, gaps: Option<&ThresholdSearch>) -> Result<Self, Error> {
        let level = |beta| -> Result<_, Error> {
            let gap =
                gaps.map(|gaps| gaps.best(beta)).transpose()?.map_or(1.0, |best| best.threshold);
            Ok(Thresholds { word: words.best(beta)?.threshold, gap })
        };
        Ok(Self {
            precise: level(Beta::new(0.25)?)?,
            balanced: level(Beta::HALF)?,
            thorough: level(Beta::ONE)?,
        })
    }

    /// The thresholds of one level.
    pub fn at(self, sensitivity: Sensitivity) -> Thresholds {
        match sensitivity {
            Sensitivity::Precise => self.precise,
            Sensitivity::Balanced => self.balanced,
            Sensitivity::Thorough => self.thorough,
        }
    }

    pub(crate) fn is_valid(self) -> bool {
        let levels = [self.precise, self.balanced, self.thorough];
        levels
            .iter()
            .flat_map(|level| [level.word, level.gap])
            .all(|value| value > 0.0 && value <= 1.0)
    }
}

/// The same thresholds at every level.
impl From<Thresholds> for ThresholdTable {
    fn from(all: Thresholds) -> Self {
        Self { precise: all, balanced: all, thorough: all }
    }
}
