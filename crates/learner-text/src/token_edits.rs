//! Edits of raw text, moved onto the tokens that the splitter cuts.

use std::ops::Range;

use m2_labels::{Annotator, Edit, Sentence};

use crate::{BeaDocument, CharacterEdit, Token, TokenizedSentence, split};

/// The type of an error that is marked and left uncorrected.
const UNCORRECTED: &str = "UNK";

impl BeaDocument {
    /// The sentences that [`split`] cuts from the text, with the edits on their tokens.
    ///
    /// The edits have no say in where tokens and sentences end, so a model sees what it would see
    /// of raw text. An edit that cuts a word grows to the whole word, and one that crosses a
    /// sentence break becomes an edit in each sentence. A nested edit is kept beside the outer one.
    /// Tokens that a correction repeats at either end are not part of its edit.
    /// An annotator who left a sentence alone gets a `noop` there.
    ///
    /// An edit without a correction has the type `UNK`. Any other has the corpus's own code, or
    /// failing that its operation: `M`, `R` or `U`.
    ///
    /// ```
    /// use learner_text::BeaDocument;
    /// use m2_labels::{Annotator, Edit};
    /// use text_input::Lines;
    ///
    /// let json = r#"{"id": "e1", "text": "Hi. He flys.", "edits": [[0, [[9, 10, "ie"]]]]}"#;
    /// let documents = BeaDocument::read_lines(Lines::from_reader(json.as_bytes(), "a.json"))?;
    /// assert_eq!(documents[0].sentences()[1].edits(), [Edit::new(1..2, "R", "flies", Annotator(0))]);
    /// # Ok::<(), text_input::Error>(())
    /// ```
    pub fn sentences(&self) -> Vec<Sentence> {
        let cut = split(&self.text);
        let text = Text::new(&self.text, &cut);
        let mut edits = vec![Vec::new(); cut.len()];
        for change in text.changes(&self.edits) {
            for (sentence, edit) in text.pieces(&change) {
                edits[sentence].push(edit);
            }
        }
        cut.iter().zip(edits).map(|(cut, edits)| annotated(cut, edits, &self.annotators)).collect()
    }
}

fn annotated(cut: &TokenizedSentence, mut edits: Vec<Edit>, everyone: &[Annotator]) -> Sentence {
    let place = |edit: &Edit| edit.span().map(|span| (span.start, span.end));
    // A `noop` sorts last, and stays only where its annotator has nothing before it.
    edits.extend(everyone.iter().copied().map(Edit::noop));
    edits.sort_by_key(|edit| (edit.annotator(), edit.span().is_none(), place(edit)));
    edits.dedup_by(|next, last| next.span().is_none() && next.annotator() == last.annotator());
    let mut sentence = Sentence::new(cut.tokens().iter().map(Token::text));
    for edit in edits {
        sentence.push(edit).expect("a piece lies inside its sentence");
    }
    sentence
}

/// An edit of whole tokens, which are numbered through the document.
struct Change<'a> {
    edit: &'a CharacterEdit,
    tokens: Range<usize>,
    correction: Option<Vec<String>>,
}

/// A document's characters, tokens and sentences.
struct Text<'a> {
    characters: Vec<char>,
    tokens: Vec<&'a Token>,
    sentences: Vec<Range<usize>>,
}

impl<'a> Text<'a> {
    fn new(text: &str, cut: &'a [TokenizedSentence]) -> Self {
        let (mut tokens, mut sentences) = (Vec::new(), Vec::new());
        for sentence in cut {
            sentences.push(tokens.len()..tokens.len() + sentence.tokens().len());
            tokens.extend(sentence.tokens());
        }
        Self { characters: text.chars().collect(), tokens, sentences }
    }

    fn changes<'e>(&self, edits: &'e [CharacterEdit]) -> Vec<Change<'e>> {
        let mut edits: Vec<_> = edits.iter().collect();
        edits.sort_by_key(|edit| {
            (edit.annotator, edit.correction.is_none(), edit.characters.start, edit.characters.end)
        });
        let runs = edits.chunk_by(|edit, next| self.share_a_token(edit, next));
        runs.filter_map(|run| self.change(run)).collect()
    }

    /// Corrections to different parts of one token make one edit, since neither is right alone.
    fn share_a_token(&self, edit: &CharacterEdit, next: &CharacterEdit) -> bool {
        edit.annotator == next.annotator
            && edit.correction.is_some() == next.correction.is_some()
            && edit.characters.end <= next.characters.start
            && self.touched(edit).end > self.touched(next).start
    }

    /// The tokens that the edit cuts or covers, or the two words that it joins.
    fn touched(&self, edit: &CharacterEdit) -> Range<usize> {
        let Range { mut start, mut end } = edit.characters;
        let around = self.typed(start.saturating_sub(1)..end.saturating_add(1));
        if let ([before, between @ .., after], Some("")) = (around, edit.correction.as_deref())
            && before.is_alphanumeric()
            && after.is_alphanumeric()
            && start > 0
            && between.iter().all(|c| c.is_whitespace())
            && !between.is_empty()
        {
            (start, end) = (start - 1, end + 1);
        }
        let first = self.tokens.partition_point(|token| token.span.end.chars <= start);
        first..self.tokens.partition_point(|token| token.span.start.chars < end).max(first)
    }

    fn typed(&self, characters: Range<usize>) -> &[char] {
        self.characters.get(characters).unwrap_or_default()
    }

    /// What a run of edits does to whole tokens, less those that stay at either end.
    fn change<'e>(&self, run: &[&'e CharacterEdit]) -> Option<Change<'e>> {
        let edit = run[0];
        let touched = run.iter().map(|edit| self.touched(edit));
        let mut tokens = touched.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
        let mut correction = self.corrected(&tokens, run);
        if let Some(words) = &mut correction {
            let source = || self.tokens[tokens.clone()].iter().map(|token| token.text());
            let before = source().zip(&*words).take_while(|(old, new)| old == new).count();
            words.drain(..before);
            let ends = source().skip(before).rev().zip(words.iter().rev());
            let after = ends.take_while(|(old, new)| old == new).count();
            words.truncate(words.len() - after);
            tokens = tokens.start + before..tokens.end - after;
            if tokens.is_empty() && words.is_empty() {
                return None;
            }
        }
        Some(Change { edit, tokens, correction })
    }

    /// The words that stand for `tokens` once the edits are made.
    fn corrected(&self, tokens: &Range<usize>, run: &[&CharacterEdit]) -> Option<Vec<String>> {
        let covered = &self.tokens[tokens.clone()];
        let mut done = covered.first().map_or(usize::MAX, |first| first.span.start.chars);
        let mut text = String::new();
        for edit in run {
            text.extend(self.typed(done..edit.characters.start));
            text.push_str(edit.correction.as_ref()?);
            done = edit.characters.end;
        }
        text.extend(self.typed(done..covered.last().map_or(0, |last| last.span.end.chars)));
        let cut = split(&text);
        Some(
            cut.iter().flat_map(TokenizedSentence::tokens).map(|word| word.text().into()).collect(),
        )
    }

    /// The change's part in each sentence that it reaches, with that sentence's number.
    fn pieces(&self, change: &Change<'_>) -> Vec<(usize, Edit)> {
        let sentences = match &change.tokens {
            _ if self.tokens.is_empty() => return Vec::new(),
            gap if gap.is_empty() => {
                let sentence = self.sentence_of(gap.start - usize::from(self.follows(change)));
                sentence..=sentence
            }
            tokens => self.sentence_of(tokens.start)..=self.sentence_of(tokens.end - 1),
        };
        let first = *sentences.start();
        let mut rest = change.correction.as_deref();
        let piece = |index: usize| {
            let whole = &self.sentences[index];
            let tokens = change.tokens.start.max(whole.start)..change.tokens.end.min(whole.end);
            // Word for word from the end, so that `. And` → `, and` leaves each its own.
            let words = rest.as_mut().and_then(|rest| {
                let kept = if index == first { 0 } else { rest.len().saturating_sub(tokens.len()) };
                rest.split_off(kept..)
            });
            (index, self.edit(change.edit, tokens, words, whole.start))
        };
        sentences.rev().map(piece).collect()
    }

    fn sentence_of(&self, token: usize) -> usize {
        self.sentences.partition_point(|sentence| sentence.end <= token)
    }

    /// Whether an insertion goes with the token before it, which matters between two sentences:
    /// it stays on its line, and there punctuation ends a sentence while a word starts one.
    fn follows(&self, insertion: &Change<'_>) -> bool {
        let (before, after) = self.tokens.split_at(insertion.tokens.start);
        let (Some(before), Some(after)) = (before.last(), after.first()) else {
            return after.is_empty();
        };
        let at = &insertion.edit.characters;
        let breaks_line = |between| self.typed(between).iter().any(|c| matches!(c, '\n' | '\r'));
        let (left, right) = (before.span.end.chars..at.start, at.start..after.span.start.chars);
        match (breaks_line(left), breaks_line(right.clone())) {
            (false, true) => true,
            (true, false) => false,
            _ => {
                let word = insertion.correction.iter().flatten().next();
                let is_mark = word.is_some_and(|word| !word.starts_with(char::is_alphanumeric));
                is_mark && (!right.is_empty() || before.span.end.chars == at.start)
            }
        }
    }

    fn edit(
        &self,
        edit: &CharacterEdit,
        tokens: Range<usize>,
        words: Option<&[String]>,
        sentence_start: usize,
    ) -> Edit {
        let span = tokens.start - sentence_start..tokens.end - sentence_start;
        let Some(words) = words else {
            // M2 repeats the source where there is no correction.
            let source: Vec<_> = self.tokens[tokens].iter().map(|token| token.text()).collect();
            return Edit::new(span, UNCORRECTED, source.join(" "), edit.annotator);
        };
        let operation = match words {
            _ if span.is_empty() => "M",
            [] => "U",
            _ => "R",
        };
        let error_type = edit.error_type.as_deref().unwrap_or(operation);
        Edit::new(span, error_type, words.join(" "), edit.annotator)
    }
}
