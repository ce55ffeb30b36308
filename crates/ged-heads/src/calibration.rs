//! Platt scaling, so that about 70% of the decisions scored 0.7 are errors.

use crate::{Error, Examples, Head};

/// Pulls the fit towards no change, which matters only on a few examples.
const PRIOR: f64 = 2.0;

impl Head {
    /// Rescales the head's scores to fit held-out examples. Their order stays the same.
    pub fn calibrate(&mut self, examples: &Examples<'_>) -> Result<(), Error> {
        if examples.task != self.shape.task {
            return Err(Error::Untrainable("the examples are for another task"));
        }
        let logit = |score: f32| {
            let score = f64::from(score).clamp(1e-7, 1.0 - 1e-7);
            (score / (1.0 - score)).ln()
        };
        let logits: Vec<_> = self.scores(examples.features)?.into_iter().map(logit).collect();
        let (scale, shift) = fit(&logits, &examples.labels);
        let _ = self.output.weight.detach().g_mul_scalar_(scale);
        let _ = self.output.bias.detach().g_mul_scalar_(scale).g_add_scalar_(shift);
        Ok(())
    }
}

/// The scale and shift of the logits that are likeliest, by Newton's method with short steps.
fn fit(logits: &[f64], labels: &[bool]) -> (f64, f64) {
    let (mut scale, mut shift) = (1.0, 0.0);
    for _ in 0..60 {
        let (mut by_scale, mut by_shift) = (PRIOR * (scale - 1.0), PRIOR * shift);
        let (mut scale_curve, mut cross_curve, mut shift_curve) = (PRIOR, 0.0, PRIOR);
        for (&logit, &label) in logits.iter().zip(labels) {
            let score = 1.0 / (1.0 + f64::exp(-scale * logit - shift));
            let (miss, slope) = (score - f64::from(label), score * (1.0 - score));
            by_scale += miss * logit;
            by_shift += miss;
            scale_curve += slope * logit * logit;
            cross_curve += slope * logit;
            shift_curve += slope;
        }
        let determinant = scale_curve * shift_curve - cross_curve * cross_curve;
        let scale_step = (shift_curve * by_scale - cross_curve * by_shift) / determinant;
        let shift_step = (scale_curve * by_shift - cross_curve * by_scale) / determinant;
        // A full step can overshoot, and the scale must stay positive.
        let share = (0.2 * scale / scale_step.abs()).min(0.5 / shift_step.abs()).min(1.0);
        (scale, shift) = (scale - share * scale_step, shift - share * shift_step);
    }
    (scale, shift)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn it_recovers_the_scale_and_shift_that_made_the_labels() {
        let mut random = model_runtime::seeded(1, 0);
        let logits: Vec<f64> = (0..40_000).map(|_| random.random_range(-12.0..8.0)).collect();
        let draw = |logit: &f64| random.random_bool(1.0 / (1.0 + f64::exp(1.0 - 0.4 * logit)));
        let (scale, shift) = fit(&logits, &logits.iter().map(draw).collect::<Vec<_>>());
        assert!((scale - 0.4).abs() < 0.02 && (shift + 1.0).abs() < 0.05, "{scale} {shift}");
    }

    #[test]
    fn labels_that_say_the_opposite_never_reverse_the_order() {
        assert!(fit(&[-9.0, 9.0].repeat(500), &[true, false].repeat(500)).0 > 0.0);
    }
}
