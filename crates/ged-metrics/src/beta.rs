use std::fmt;

use crate::Error;

/// How many times as much an F score values recall as precision.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "f64", into = "f64"))]
pub struct Beta(f64);

impl Beta {
    /// F0.5, which favours precision. Shared tasks report it.
    pub const HALF: Self = Self(0.5);
    /// F1, the harmonic mean of precision and recall.
    pub const ONE: Self = Self(1.0);

    pub(crate) const MAX: f64 = 1e6;

    /// Any beta from 0, where F is precision, to a million, where it is recall.
    pub fn new(beta: f64) -> Result<Self, Error> {
        if (0.0..=Self::MAX).contains(&beta) { Ok(Self(beta)) } else { Err(Error::Beta(beta)) }
    }

    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }

    pub(crate) fn squared(self) -> f64 {
        self.0 * self.0
    }
}

impl TryFrom<f64> for Beta {
    type Error = Error;

    fn try_from(beta: f64) -> Result<Self, Error> {
        Self::new(beta)
    }
}

impl From<Beta> for f64 {
    fn from(beta: Beta) -> Self {
        beta.0
    }
}

impl fmt::Display for Beta {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
