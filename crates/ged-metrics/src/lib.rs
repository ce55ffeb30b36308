#![doc = include_str!("../README.md")]

mod additive;
mod beta;
mod bootstrap;
mod breakdown;
mod calibration;
mod counts;
mod curve;
mod detection;
mod edit;
mod edit_scorer;
mod error;
mod holm;
mod resample;
mod summary;
mod tags;
mod threshold;

pub use beta::Beta;
pub use bootstrap::{Bootstrap, Comparison, Difference, Interval};
pub use breakdown::Breakdown;
pub use calibration::{Calibration, CalibrationBin};
pub use counts::{Counts, Scores};
pub use curve::PrecisionRecallCurve;
pub use detection::{Decisions, DetectionCounts, FalseAlarms, View};
pub use edit::{Corrections, Edit, EditMode, EditOptions, EditSize, Tier};
pub use edit_scorer::{EditScorer, Explanation, Pairing};
pub use error::Error;
pub use holm::holm;
pub use summary::Summary;
pub use tags::{SpanTag, TagCounts};
pub use threshold::{OperatingPoint, Score, ThresholdSearch};
