//! The figures that the paper reports, to show beside ours. Nothing is computed from them.

use std::collections::HashMap;

use super::super::corpora::SourceKind;

/// Rows of printed figures, by table and by the row's name.
#[derive(Default)]
pub struct Paper(HashMap<String, HashMap<String, Vec<String>>>);

impl Paper {
    /// A user's own corpora get none: the paper says nothing of them.
    pub fn beside(source: SourceKind) -> anyhow::Result<Self> {
        Ok(match source {
            SourceKind::Own => Self::default(),
            SourceKind::Releases | SourceKind::Tiny => {
                Self(toml::from_str(include_str!("paper.toml"))?)
            }
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn row(&self, table: &str, row: &str) -> &[String] {
        self.0.get(table).and_then(|table| table.get(row)).map_or(&[], Vec::as_slice)
    }

    /// The `N` numbers in a row's cells from `column` on.
    pub fn numbers<const N: usize>(
        &self,
        table: &str,
        row: &str,
        column: usize,
    ) -> Option<[f64; N]> {
        let cells = self.row(table, row).iter().skip(column);
        let numbers = cells.flat_map(|cell| cell.split([' ', '[', ']', ','])).flat_map(str::parse);
        numbers.take(N).collect::<Vec<_>>().try_into().ok()
    }
}
