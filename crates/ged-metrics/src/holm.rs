use crate::Error;
use crate::error::check_probabilities;

/// Holm's step-down correction for testing several things at once. The order is kept.
///
/// ```
/// assert_eq!(ged_metrics::holm(&[0.04, 0.01, 0.03])?, [0.06, 0.03, 0.06]);
/// # Ok::<(), ged_metrics::Error>(())
/// ```
pub fn holm(p_values: &[f64]) -> Result<Vec<f64>, Error> {
    check_probabilities(p_values)?;
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));

    let mut corrected = vec![0.0; p_values.len()];
    let mut floor = 0.0;
    for (rank, index) in order.into_iter().enumerate() {
        floor = ((p_values.len() - rank) as f64 * p_values[index]).clamp(floor, 1.0);
        corrected[index] = floor;
    }
    Ok(corrected)
}
