//! How much a row's label says about the column's.

use super::ConfusionMatrix;

impl ConfusionMatrix {
    /// Cramér's V, uncorrected: 0 if rows and columns are independent, and 1 if one decides the
    /// other. It needs two rows and two columns.
    pub fn cramers_v(&self) -> Option<f64> {
        let (rows, columns) = (self.row_totals(), self.column_totals());
        let freedom = rows.len().min(columns.len()).checked_sub(1).filter(|&count| count > 0)?;
        // χ² / n = Σ count² / (row total × column total) − 1, to which empty cells add nothing.
        let terms = self.cells().map(|(row, column, count)| {
            (count as f64).powi(2) / (rows[row] as f64 * columns[column] as f64)
        });
        Some(((terms.sum::<f64>() - 1.0) / freedom as f64).clamp(0.0, 1.0).sqrt())
    }

    /// The share of a row that lies in its `top` largest cells, averaged over the rows whose total
    /// is at least `minimum`, if there are any.
    pub fn overlap(&self, top: usize, minimum: u64) -> Option<f64> {
        let shares = Vec::from_iter(self.rows.values().filter_map(|row| {
            let mut counts = Vec::from_iter(row.values().copied());
            counts.sort_unstable();
            let (total, largest): (u64, u64) =
                (counts.iter().sum(), counts.iter().rev().take(top).sum());
            (total >= minimum).then(|| largest as f64 / total as f64)
        }));
        (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
    }
}
