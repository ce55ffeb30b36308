//! The bootstrap's inner loop: draws groups with replacement and sums two systems' counts.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;

use crate::Counts;

/// Two systems' counts on the same groups, side by side so that one draw serves both.
pub(crate) struct PairedGroups {
    rows: Vec<[u64; 6]>,
    /// A random word is a fraction in base n, and each of its leading digits is one draw.
    digits: usize,
    /// n to the power of `digits`.
    outcomes: u64,
    /// How many words must be rejected for every outcome to be equally likely (Lemire's method).
    surplus: u64,
}

impl PairedGroups {
    /// Both lists must have the same length, of two or more.
    pub(crate) fn new(first: &[Counts], second: &[Counts]) -> Self {
        let row = |(a, b): (&Counts, &Counts)| [a.tp, a.fp, a.fn_, b.tp, b.fp, b.fn_];
        let rows: Vec<_> = first.iter().zip(second).map(row).collect();
        // Three spare bits keep rejections rare.
        let digits = (u64::MAX >> 3).ilog(rows.len() as u64);
        let outcomes = (rows.len() as u64).pow(digits);
        let surplus = outcomes.wrapping_neg() % outcomes;
        Self { rows, digits: digits as usize, outcomes, surplus }
    }

    /// Each system's sum over as many draws as there are groups.
    pub(crate) fn resample(&self, rng: &mut ChaCha8Rng) -> [Counts; 2] {
        let rows = &self.rows[..];
        let mut sums = [0; 6];
        let mut wanted = rows.len();
        while wanted > 0 {
            let mut fraction = rng.next_u64();
            if fraction.wrapping_mul(self.outcomes) < self.surplus {
                continue;
            }
            let draws = wanted.min(self.digits);
            for _ in 0..draws {
                let shifted = u128::from(fraction) * rows.len() as u128;
                fraction = shifted as u64;
                let row = &rows[(shifted >> 64) as usize];
                sums = std::array::from_fn(|lane| sums[lane] + row[lane]);
            }
            wanted -= draws;
        }
        [Counts::new(sums[0], sums[1], sums[2]), Counts::new(sums[3], sums[4], sums[5])]
    }
}
