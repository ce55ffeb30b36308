//! Whether a text is plainly not in a language. Even a beginner cannot write a language without its
//! commonest words, so a text that has almost none of them is in another.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use m2_labels::Position;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{TokenizedSentence, normalize};

/// A text is foreign when fewer than one in this many of its words are common ones.
const RAREST: usize = 12;

/// How many common words are learned, and from how many words at least.
const COMMON_WORDS: usize = 300;
const FEWEST_TO_LEARN_FROM: usize = 5000;

/// A language is learned only if it disowns less than one in this many stretches of its own text.
const MOST_DISOWNED: usize = 200;

static ENGLISH: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("english.txt").split_whitespace().collect());

/// Common English words that are common in other languages too, and so say nothing.
const AMBIGUOUS: &[&str] =
    &["a", "am", "an", "as", "do", "for", "he", "i", "in", "me", "no", "on", "so", "to", "us"];

/// A language, as far as is needed to tell that a text is not in it.
///
/// ```
/// use learner_text::{Language, split};
///
/// let english = Language::english();
/// assert!(english.disowns(&split("Ich wohne seit zwei Jahren hier und gehe jeden Tag gern schwimmen.")));
/// assert!(!english.disowns(&split("Me no undarstand wat is he sayd yesterdey in skool.")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Language(Words);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Words {
    English,
    /// Hashes, so that a model holds none of its corpus's words.
    CommonWords(BTreeSet<u32>),
}

/// Judges a text that comes a sentence at a time.
#[derive(Clone, Debug)]
pub struct LanguageCheck<'a> {
    language: &'a Language,
    words: usize,
    common: usize,
}

impl Language {
    /// English.
    pub fn english() -> Self {
        Self(Words::English)
    }

    /// The language of a corpus's sentences. `None` if they are too few or too mixed to tell.
    pub fn learn<'a>(sentences: impl Iterator<Item = &'a [String]> + Clone) -> Option<Self> {
        let words = || sentences.clone().flatten().map(|token| normalize(token));
        let mut counts = HashMap::<u32, usize>::new();
        for word in words().filter(|word| is_plain_word(word)) {
            *counts.entry(hash(&word.to_lowercase())).or_default() += 1;
        }
        if counts.values().sum::<usize>() < FEWEST_TO_LEARN_FROM {
            return None;
        }
        let mut ranked: Vec<_> = counts.into_iter().collect();
        ranked.sort_unstable_by_key(|&(word, count)| (Reverse(count), word));
        let common = ranked.into_iter().take(COMMON_WORDS).map(|(word, _)| word).collect();

        [Self::english(), Self(Words::CommonWords(common))].into_iter().find(|language| {
            let (mut check, mut stretches, mut disowned) = (language.check(), 0, 0);
            for word in words() {
                check.add_word(&word);
                if check.words == language.fewest_words() {
                    disowned += usize::from(check.is_foreign());
                    (check, stretches) = (language.check(), stretches + 1);
                }
            }
            disowned * MOST_DISOWNED < stretches
        })
    }

    /// Whether this is [`english`](Self::english).
    pub fn is_english(&self) -> bool {
        self.0 == Words::English
    }

    /// Whether a text is plainly in another language. A very short one never is.
    pub fn disowns<'a>(&self, text: impl IntoIterator<Item = &'a TokenizedSentence>) -> bool {
        let mut check = self.check();
        text.into_iter().for_each(|sentence| check.add(sentence));
        check.is_foreign()
    }

    /// Starts to judge a text that is too long to hold.
    pub fn check(&self) -> LanguageCheck<'_> {
        LanguageCheck { language: self, words: 0, common: 0 }
    }

    /// A language with many inflections spreads its text over more words, and takes longer to tell.
    fn fewest_words(&self) -> usize {
        if self.is_english() { 8 } else { 30 }
    }
}

impl LanguageCheck<'_> {
    /// Counts the text's next sentence.
    pub fn add(&mut self, sentence: &TokenizedSentence) {
        for (index, token) in sentence.tokens().iter().enumerate() {
            if !sentence.is_exempt(Position::Word(index)) {
                self.add_word(token.text());
            }
        }
    }

    /// Whether the sentences so far are plainly in another language.
    pub fn is_foreign(&self) -> bool {
        self.words >= self.language.fewest_words() && self.common * RAREST < self.words
    }

    fn add_word(&mut self, token: &str) {
        let word = token.to_lowercase();
        let is_common = match &self.language.0 {
            Words::English if AMBIGUOUS.contains(&&*word) => return,
            Words::English => ENGLISH.contains(&*word),
            Words::CommonWords(hashes) => hashes.contains(&hash(&word)),
        };
        self.common += usize::from(is_common);
        self.words += usize::from(is_common || is_plain_word(token));
    }
}

/// Not a number, a mark, a link or a possible name, which all languages share.
fn is_plain_word(token: &str) -> bool {
    let may_be_name = token.starts_with(char::is_uppercase) && token.contains(char::is_lowercase);
    token.starts_with(char::is_alphabetic)
        && !token.contains(|c: char| c.is_ascii() && !c.is_ascii_alphabetic() && c != '\'')
        && !may_be_name
}

fn hash(word: &str) -> u32 {
    xxh3_64(word.as_bytes()) as u32
}
