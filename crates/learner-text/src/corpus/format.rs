use std::fmt;
use std::path::Path;

/// A format of annotated sentences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CorpusFormat {
    /// Sentences with edits.
    #[default]
    M2,
    /// A token and its folded label on each line, as MultiGED has it.
    Tsv,
}

impl CorpusFormat {
    /// Token TSV for a name that ends in `.tsv`, in either case, and M2 for any other.
    pub fn of(path: impl AsRef<Path>) -> Self {
        match path.as_ref().extension() {
            Some(extension) if extension.eq_ignore_ascii_case(Self::Tsv.extension()) => Self::Tsv,
            _ => Self::M2,
        }
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::M2 => "m2",
            Self::Tsv => "tsv",
        }
    }
}

impl fmt::Display for CorpusFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::M2 => "M2",
            Self::Tsv => "token TSV",
        })
    }
}
