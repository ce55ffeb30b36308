use m2_labels::{Annotator, Location};

use super::CorpusFormat;
use crate::TagError;

/// Why a corpus could not be read, joined or labelled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CorpusError {
    /// A file could not be read, or one of its lines is malformed.
    #[error(transparent)]
    Read(#[from] m2_labels::Error),
    /// A file with inline tags could not be read.
    #[error(transparent)]
    Tags(#[from] TagError),
    /// A file still has tags that are marked as a model's, so its labels are nobody's judgement.
    #[error("{0}: expected only a person's tags, found one marked by=\"model\"")]
    Draft(Location),
    /// Token TSV cannot be joined with files of edits, because their labels mean different things.
    #[error(
        "{name}: expected {expected} like the files before it, found {found}; \
         token TSV has no gap labels, so it cannot be joined with files of edits"
    )]
    MixedFormats {
        /// The first file in the other format.
        name: String,
        /// Its format.
        found: CorpusFormat,
        /// The format of the files before it.
        expected: CorpusFormat,
    },
    /// A file has nothing by the annotator whose labels were asked for.
    #[error("{name}: expected annotations by annotator {expected}, found {}", only(found))]
    UnknownAnnotator {
        /// The file.
        name: String,
        /// The annotator asked for.
        expected: Annotator,
        /// Those whom the file has, in ascending order.
        found: Vec<Annotator>,
    },
}

impl From<text_input::Error> for CorpusError {
    fn from(error: text_input::Error) -> Self {
        Self::Read(error.into())
    }
}

fn only(annotators: &[Annotator]) -> String {
    const SHOWN: usize = 10;
    let numbers: Vec<_> = annotators.iter().take(SHOWN).map(Annotator::to_string).collect();
    match annotators.len() {
        0 => "no `A` line at all".to_owned(),
        1..=SHOWN => format!("only those by {}", numbers.join(", ")),
        all => format!("only those by {} and {} others", numbers.join(", "), all - SHOWN),
    }
}
