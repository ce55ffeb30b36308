//! What alignment knows about a word.

use std::borrow::Cow;
use std::collections::HashMap;

use ud_syntax::Word;

use super::{MAX_ALIGNED_TOKENS, TooCostly, guess};

/// Words are compared by this many of their first characters, so that a bit can stand for each.
const COMPARED_CHARS: usize = u32::BITS as usize;

/// A word to [`align`](super::align). What is absent is guessed from the form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordView<'a> {
    /// The word as written.
    pub form: &'a str,
    /// Its dictionary form.
    pub lemma: Option<&'a str>,
    /// Its universal part of speech, such as `NOUN`.
    pub upos: Option<&'a str>,
}

impl<'a> From<&'a str> for WordView<'a> {
    fn from(form: &'a str) -> Self {
        Self { form, lemma: None, upos: None }
    }
}

impl<'a> From<&&'a str> for WordView<'a> {
    fn from(form: &&'a str) -> Self {
        Self::from(*form)
    }
}

impl<'a> From<&'a String> for WordView<'a> {
    fn from(form: &'a String) -> Self {
        Self::from(form.as_str())
    }
}

impl<'a> From<&'a Word> for WordView<'a> {
    fn from(word: &'a Word) -> Self {
        let given = |column: &'a String| Some(column.as_str()).filter(|text| *text != "_");
        Self { form: &word.form, lemma: given(&word.lemma), upos: given(&word.upos) }
    }
}

/// The parts of speech, as finely as costs and merging tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Adjective,
    Adposition,
    Adverb,
    Auxiliary,
    Conjunction,
    /// A noun, a verb or an adjective, where nothing says which.
    Content,
    Determiner,
    Name,
    Noun,
    Number,
    Other,
    Particle,
    Pronoun,
    Punctuation,
    Subordinator,
    Verb,
}

impl Tag {
    fn of(upos: &str) -> Self {
        match upos {
            "ADJ" => Self::Adjective,
            "ADP" => Self::Adposition,
            "ADV" => Self::Adverb,
            "AUX" => Self::Auxiliary,
            "CCONJ" | "CONJ" => Self::Conjunction,
            "DET" => Self::Determiner,
            "NOUN" => Self::Noun,
            "NUM" => Self::Number,
            "PART" => Self::Particle,
            "PRON" => Self::Pronoun,
            "PROPN" => Self::Name,
            "PUNCT" => Self::Punctuation,
            "SCONJ" => Self::Subordinator,
            "VERB" => Self::Verb,
            _ => Self::Other,
        }
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Adjective | Self::Adverb | Self::Content | Self::Noun | Self::Verb)
    }
}

/// A word made ready for many comparisons. Equal numbers stand for equal strings.
pub struct Prepared<'a> {
    pub form: &'a str,
    pub lower: Cow<'a, str>,
    pub form_id: u32,
    pub lower_id: u32,
    pub lemma_id: u32,
    pub tag: Tag,
    /// Its first characters, each as a number below [`Sides::alphabet`].
    pub letters: Vec<u32>,
}

impl Prepared<'_> {
    pub fn is_possessive(&self) -> bool {
        self.tag == Tag::Particle && matches!(&*self.lower, "'s" | "'" | "’s" | "’" | "s")
    }

    pub fn is_punctuation(&self) -> bool {
        self.tag == Tag::Punctuation
            || matches!(self.form.as_bytes(), [c] if c.is_ascii_punctuation())
    }

    pub fn is_capitalised(&self) -> bool {
        self.form.starts_with(char::is_uppercase)
    }
}

/// A sentence and its correction, less the words that both end with.
pub struct Sides<'a> {
    pub source: Vec<Prepared<'a>>,
    pub target: Vec<Prepared<'a>>,
    pub alphabet: usize,
    /// The error for this pair, with its whole lengths.
    pub refusal: TooCostly,
}

impl<'a> Sides<'a> {
    pub fn new(
        source: impl Iterator<Item = WordView<'a>>,
        target: impl Iterator<Item = WordView<'a>>,
    ) -> Result<Self, TooCostly> {
        let (mut source, mut target): (Vec<_>, Vec<_>) = (source.collect(), target.collect());
        let refusal = TooCostly { source_words: source.len(), target_words: target.len() };
        // The path is traced from the end and always takes a match, so this changes no result.
        while source.last().zip(target.last()).is_some_and(|(old, new)| old.form == new.form) {
            source.pop();
            target.pop();
        }
        if source.len().max(target.len()) > MAX_ALIGNED_TOKENS {
            return Err(refusal);
        }
        let strings = HashMap::with_capacity(2 * source.len());
        let mut numbering = Numbering { strings, letters: HashMap::new() };
        let [source, target] = [source, target]
            .map(|words| words.into_iter().map(|word| numbering.prepare(word)).collect());
        Ok(Self { source, target, alphabet: ASCII + numbering.letters.len(), refusal })
    }
}

const ASCII: usize = 128;

struct Numbering<'a> {
    strings: HashMap<Cow<'a, str>, u32>,
    /// The characters beyond ASCII.
    letters: HashMap<char, u32>,
}

impl<'a> Numbering<'a> {
    fn prepare(&mut self, WordView { form, lemma, upos }: WordView<'a>) -> Prepared<'a> {
        let is_lower = form.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        let lower: Cow<'_, str> = if is_lower { form.into() } else { form.to_lowercase().into() };
        let form_id = self.string(form.into());
        let lemma = lemma.map_or_else(|| guess::stem(&lower).to_owned().into(), Cow::from);
        Prepared {
            form,
            form_id,
            lower_id: if is_lower { form_id } else { self.string(lower.clone()) },
            lemma_id: self.string(lemma),
            tag: upos.map_or_else(|| guess::tag(&lower), Tag::of),
            letters: form.chars().take(COMPARED_CHARS).map(|c| self.letter(c)).collect(),
            lower,
        }
    }

    fn string(&mut self, text: Cow<'a, str>) -> u32 {
        let next = self.strings.len() as u32;
        *self.strings.entry(text).or_insert(next)
    }

    fn letter(&mut self, c: char) -> u32 {
        let next = (ASCII + self.letters.len()) as u32;
        if c.is_ascii() { c.into() } else { *self.letters.entry(c).or_insert(next) }
    }
}
