/// Why a corpus could not be audited.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A split's share is not above 0 and below 1.
    #[error("expected a share above 0 and below 1, found {0}")]
    Share(f64),
    /// There are too few different sentences to leave some on each side of a split.
    #[error("too few different sentences to split in two: found {sentences} in all")]
    TooLittle {
        /// How many sentences there are, repeats included.
        sentences: usize,
    },
    /// One group wrote everything, and a split keeps groups whole.
    #[error("cannot split by writer: expected two groups or more, found one")]
    OneGroup,
}
