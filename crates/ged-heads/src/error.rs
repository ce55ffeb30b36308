use crate::Layout;

/// Why a head could not be trained, loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The head's weights are missing or of another shape.
    #[error(transparent)]
    Weights(#[from] model_runtime::Error),
    /// A score was not a number, or there was nothing to choose a threshold on.
    #[error(transparent)]
    Metrics(#[from] ged_metrics::Error),
    /// The features are not laid out as the head expects.
    #[error("expected features laid out as {expected:?}, found {found:?}")]
    Layout {
        /// The head's layout.
        expected: Layout,
        /// The features' layout.
        found: Layout,
    },
    /// There are too many or too few of something.
    #[error("expected {expected} {what}, found {found}")]
    Count {
        /// What was counted.
        what: &'static str,
        /// How many there should be.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// The examples or the recipe cannot give a head.
    #[error("cannot train: {0}")]
    Untrainable(&'static str),
}

pub(crate) fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::Count { what, expected, found }) }
}
