use crate::{Flag, Labels, Position, Scores, Span, Thresholds, TokenizedSentence};

/// What a detector found in a text.
#[derive(Clone, Debug)]
pub struct Report {
    sentences: Vec<CheckedSentence>,
}

impl Report {
    pub(crate) fn new(sentences: Vec<CheckedSentence>) -> Self {
        Self { sentences }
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
    text: TokenizedSentence,
    scores: Scores,
    flags: Vec<Flag>,
}

impl CheckedSentence {
    pub(crate) fn new(text: TokenizedSentence, scores: Scores, thresholds: Thresholds) -> Self {
        let span = |position| match position {
            Position::Word(index) => text.tokens()[index].span(),
            Position::Gap(index) => Span { start: text.gap(index), end: text.gap(index) },
        };
        let flags = (scores.iter())
            .filter(|&(position, &score)| score >= thresholds.at(position))
            .map(|(position, &score)| Flag { position, span: span(position), score })
            .collect();
        Self { text, scores, flags }
    }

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

    /// The flags as a label for each word and gap.
    pub fn labels(&self) -> Labels {
        let mut labels = self.scores.map(|_, _| false);
        self.flags.iter().for_each(|flag| labels[flag.position] = true);
        labels
    }
}
