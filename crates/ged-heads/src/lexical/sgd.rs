//! Logistic regression by averaged SGD, step for step as scikit-learn's `SGDClassifier` fits
//! sparse rows with `loss="log_loss"` and `average=True`.

/// A column of a sparse row, and its value.
pub type Entry = (u32, f32);

/// Every row updates the bias and few update any one weight, so the bias takes smaller steps.
const BIAS_RATE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct Logistic {
    pub weights: Vec<f32>,
    pub bias: f32,
}

impl Logistic {
    pub fn probability(&self, row: &[Entry]) -> f32 {
        let terms = row.iter().map(|&(column, value)| self.weights[column as usize] * value);
        sigmoid((terms.sum::<f32>() + self.bias).into()) as f32
    }
}

/// Step t has the rate 1 / (alpha × (t₀ + t)). The L2 penalty's shrinking then telescopes: the
/// weights are the latest rate times the sum of all descents, so a step touches only its own row.
pub struct AveragedSgd {
    columns: Vec<Column>,
    alpha: f64,
    /// 1 / the next step's rate.
    inverse_rate: f64,
    rate_sum: f64,
    bias: f64,
    bias_sum: f64,
    steps: f64,
}

#[derive(Clone, Copy, Default)]
struct Column {
    descent: f64,
    /// What `descent × rate_sum` counts too much, for the steps before each descent was made.
    excess: f64,
}

impl AveragedSgd {
    pub fn new(dimensions: usize, alpha: f64) -> Self {
        Self {
            columns: vec![Column::default(); dimensions],
            alpha,
            // Bottou's first rate: the size that a weight is expected to reach.
            inverse_rate: alpha.powf(0.25),
            rate_sum: 0.0,
            bias: 0.0,
            bias_sum: 0.0,
            steps: 0.0,
        }
    }

    pub fn step(&mut self, row: &[Entry], label: bool) {
        let term =
            |&(column, value): &Entry| self.columns[column as usize].descent * f64::from(value);
        let logit = row.iter().map(term).sum::<f64>() / (self.inverse_rate - self.alpha);
        let residual = f64::from(label) - sigmoid(logit + self.bias);
        for &(column, value) in row {
            let (column, descent) =
                (&mut self.columns[column as usize], residual * f64::from(value));
            column.descent += descent;
            column.excess += descent * self.rate_sum;
        }
        let rate = self.inverse_rate.recip();
        self.bias += BIAS_RATE * rate * residual;
        self.bias_sum += self.bias;
        self.rate_sum += rate;
        self.inverse_rate += self.alpha;
        self.steps += 1.0;
    }

    /// The mean of the models after each step.
    pub fn average(&self) -> Logistic {
        let mean = |sum: f64| (sum / self.steps) as f32;
        let weight = |column: &Column| mean(column.descent * self.rate_sum - column.excess);
        Logistic { weights: self.columns.iter().map(weight).collect(), bias: mean(self.bias_sum) }
    }
}

fn sigmoid(logit: f64) -> f64 {
    (1.0 + (-logit).exp()).recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those of `SGDClassifier(loss="log_loss", alpha=1e-5, max_iter=10,
    /// tol=None, average=True, shuffle=False)` on these rows as a sparse matrix.
    #[test]
    fn it_fits_what_scikit_learn_fits() {
        let examples: [(&[Entry], bool); 4] = [
            (&[(0, 0.6), (1, -0.8)], true),
            (&[(1, 1.0)], false),
            (&[(0, 0.8), (2, 0.6)], false),
            (&[(1, -0.6), (2, 0.8)], true),
        ];
        let mut sgd = AveragedSgd::new(3, 1e-5);
        (0..10).flat_map(|_| examples).for_each(|(row, label)| sgd.step(row, label));
        let Logistic { weights, bias } = sgd.average();
        let expected = [-8.334_778, -16.806_116, 2.679_613, 0.079_653];
        for (found, expected) in weights.into_iter().chain([bias]).zip(expected) {
            assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
        }
    }
}
