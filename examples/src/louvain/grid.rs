//! What can be run: a system, on one kind of split, with tags or their categories.

use anyhow::ensure;
use ged_annotator::{DetectorModel, Granularity, LlmOptions, Method, TaggerOptions};
use ged_detector::ResearchModel;

use super::splits::Unit;

pub struct Cell {
    pub system: System,
    pub granularity: Granularity,
    pub unit: Unit,
}

pub enum System {
    /// The encoder tagger, from the English detector.
    Tagger,
    /// A language model with one kind of prompt.
    Llm { name: String, options: LlmOptions },
}

impl Cell {
    pub fn grid() -> Vec<Self> {
        let mut cells = Vec::new();
        for granularity in [Granularity::Fine, Granularity::Coarse] {
            for unit in [Unit::Turns, Unit::Dialogues] {
                cells.push(Self { system: System::Tagger, granularity, unit });
            }
            cells.extend(super::llm::cells(granularity));
        }
        cells
    }

    /// Words joined by dashes, such as `tagger-fine-turns`.
    pub fn name(&self) -> String {
        let system = match &self.system {
            System::Tagger => "tagger",
            System::Llm { name, .. } => name,
        };
        format!("{system}-{:?}-{:?}", self.granularity, self.unit).to_lowercase()
    }

    pub fn method(&self) -> anyhow::Result<Method> {
        Ok(match &self.system {
            System::Llm { options, .. } => Method::Llm(Box::new(options.clone())),
            System::Tagger => {
                let mut options = TaggerOptions::default();
                options.start = Some(DetectorModel::research(ResearchModel::English)?);
                Method::Tagger(Box::new(options))
            }
        })
    }
}

/// The cells whose names have every word of some pattern.
pub fn choose<'a>(grid: &'a [Cell], patterns: &[String]) -> anyhow::Result<Vec<&'a Cell>> {
    let matches = |cell: &Cell, pattern: &str| {
        let name = cell.name();
        pattern == "all" || pattern.split('-').all(|word| name.split('-').any(|own| own == word))
    };
    for pattern in patterns {
        let is_known = grid.iter().any(|cell| matches(cell, pattern));
        ensure!(is_known, "no cell matches {pattern:?}; --list prints their names");
    }
    Ok(grid.iter().filter(|cell| patterns.iter().any(|pattern| matches(cell, pattern))).collect())
}
