//! Turns as sentences of tokens, and the way between tokens and bytes.

use std::ops::Range;

use bart_features::{Encoder, Pieces};
use learner_text::{Tag, TokenizedSentence, split};

use crate::{Error, Turn};

/// How many [spelling](Sentence::spelling) values a word has.
pub const SPELLING_COLUMNS: usize = 6;

/// The sentences of some turns. The encoder sees one at a time, as it did for the detector.
pub struct Sentences {
    pub all: Vec<Sentence>,
    pub pieces: Vec<Pieces>,
}

pub struct Sentence {
    /// Its turn's index.
    pub turn: usize,
    cut: TokenizedSentence,
    /// Where the sentence before it ends, or 0.
    after: usize,
    ends_turn: bool,
}

impl Sentences {
    pub fn of(turns: &[Turn], encoder: &Encoder) -> Result<Self, Error> {
        let (mut all, mut pieces) = (Vec::new(), Vec::new());
        for (index, turn) in turns.iter().enumerate() {
            let (sentences, mut after) = (split(turn.text()), 0);
            let count = sentences.len();
            for (number, cut) in (1..).zip(sentences) {
                pieces.push(encoder.tokenizer().pieces(cut.tokens()).map_err(|e| turn.blame(e))?);
                let end = cut.span().bytes().end;
                all.push(Sentence { turn: index, cut, after, ends_turn: number == count });
                after = end;
            }
        }
        Ok(Self { all, pieces })
    }
}

impl Sentence {
    pub fn len(&self) -> usize {
        self.cut.tokens().len()
    }

    /// The bytes of some words in the turn, or where the gap is if there are none.
    pub fn bytes(&self, words: &Range<usize>) -> Range<usize> {
        let end = if words.end == 0 { self.after } else { self.cut.gap(words.end).bytes };
        if words.is_empty() {
            end..end
        } else {
            self.cut.tokens()[words.start].span().bytes().start..end
        }
    }

    /// The words that a tag touches here, or its gap. An omission between two sentences opens the
    /// second, since the first has its full stop.
    pub fn words(&self, tag: &Tag) -> Option<Range<usize>> {
        let tokens = self.cut.tokens();
        let start = tokens.partition_point(|token| token.span().bytes().end <= tag.span.start);
        if tag.is_omission() {
            let is_here = tag.span.start >= self.after && (start < self.len() || self.ends_turn);
            return is_here.then_some(start..start);
        }
        let end = tokens.partition_point(|token| token.span().bytes().start < tag.span.end);
        (start < end).then_some(start..end)
    }

    /// What the encoder is not shown or shows dimly: each word's case, place and spacing.
    pub fn spelling(&self) -> impl Iterator<Item = [bool; SPELLING_COLUMNS]> {
        let tokens = self.cut.tokens();
        tokens.iter().enumerate().map(move |(index, token)| {
            let (text, bytes) = (token.text(), token.span().bytes());
            let is_lower = text.starts_with(char::is_lowercase);
            [
                is_lower && index == 0,
                is_lower,
                text.starts_with(char::is_uppercase),
                text.chars().filter(|c| c.is_uppercase()).count() > 1,
                index > 0 && tokens[index - 1].span().bytes().end == bytes.start,
                tokens.get(index + 1).is_some_and(|next| next.span().bytes().start == bytes.end),
            ]
        })
    }
}
