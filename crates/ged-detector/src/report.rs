use crate::{Flag, Labels, Language, Scores, TokenizedSentence};

/// What a detector found in a text.
#[derive(Clone, Debug)]
pub struct Report {
    sentences: Vec<CheckedSentence>,
    is_foreign: bool,
}

impl Report {
    pub(crate) fn new(sentences: Vec<CheckedSentence>, language: Option<&Language>) -> Self {
        let text = sentences.iter().map(CheckedSentence::text);
        Self { is_foreign: language.is_some_and(|language| language.disowns(text)), sentences }
    }

    /// Whether the text is plainly not in the model's language, so that its flags mean little.
    pub fn is_foreign(&self) -> bool {
        self.is_foreign
    }

    /// Every flag, in reading order.
    pub fn flags(&self) -> impl Iterator<Item = &Flag> {
        self.sentences.iter().flat_map(CheckedSentence::flags)
    }

    /// Every sentence, flagged or not, with its scores.
    pub fn sentences(&self) -> &[CheckedSentence] {
        &self.sentences
    }
}

/// One sentence, with a score for each of its words and gaps.
#[derive(Clone, Debug)]
pub struct CheckedSentence {
    pub(crate) text: TokenizedSentence,
    pub(crate) scores: Scores,
    pub(crate) flags: Vec<Flag>,
    pub(crate) syntax_unknown: bool,
}

impl CheckedSentence {
    /// The sentence's tokens, and where they were typed.
    pub fn text(&self) -> &TokenizedSentence {
        &self.text
    }

    /// The n words' scores and the n + 1 gaps'.
    pub fn scores(&self) -> &Scores {
        &self.scores
    }

    /// The flags, in reading order.
    pub fn flags(&self) -> &[Flag] {
        &self.flags
    }

    /// The flags in runs, where the neighbouring words of one error are one run.
    pub fn errors(&self) -> impl Iterator<Item = &[Flag]> {
        self.flags.chunk_by(Flag::runs_into)
    }

    /// Whether the model uses syntax, and had no tree of this sentence.
    pub fn syntax_unknown(&self) -> bool {
        self.syntax_unknown
    }

    /// The flags as a label for each word and gap.
    pub fn labels(&self) -> Labels {
        let mut labels = self.scores.map(|_, _| false);
        self.flags.iter().for_each(|flag| labels[flag.position] = true);
        labels
    }
}
