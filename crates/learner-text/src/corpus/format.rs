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
    /// A [document](crate::BeaDocument) of raw text with its edits on each line.
    BeaJson,
    /// A [document](crate::TaggedDocument) with inline tags: UCLEE XML, or plain text.
    Uclee,
}

impl CorpusFormat {
    /// Token TSV for `.tsv`, BEA JSON for `.json` and `.jsonl`, UCLEE for `.era` and `.xml`, in
    /// either case, and else M2.
    pub fn of(path: impl AsRef<Path>) -> Self {
        match path.as_ref().extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("tsv") => Self::Tsv,
            Some("json" | "jsonl") => Self::BeaJson,
            Some("era" | "xml") => Self::Uclee,
            _ => Self::M2,
        }
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::M2 => "m2",
            Self::Tsv => "tsv",
            Self::BeaJson => "json",
            Self::Uclee => "era",
        }
    }

    /// The format that holds this one's sentences once they are tokenised.
    pub(super) fn tokenized(self) -> Self {
        if self == Self::Tsv { self } else { Self::M2 }
    }
}

impl fmt::Display for CorpusFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::M2 => "M2",
            Self::Tsv => "token TSV",
            Self::BeaJson => "BEA JSON",
            Self::Uclee => "UCLEE",
        })
    }
}
