//! Scores for grammatical error detection and correction.

mod additive;
mod beta;
mod counts;
mod detection;
mod error;
mod threshold;

pub use beta::Beta;
pub use counts::{Counts, Scores};
pub use detection::{Decisions, DetectionCounts, FalseAlarms};
pub use error::Error;
pub use threshold::{OperatingPoint, Score, ThresholdSearch};
