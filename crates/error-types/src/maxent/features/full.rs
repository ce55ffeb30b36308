//! The default features.
//!
//! Tag sets are mostly defined by how the two sides compare ("the same lemma, and both nouns"). A
//! linear model cannot compare, so the comparisons and their conjunctions are features.

use ud_syntax::Word;

use super::characters::Spelling;
use super::{Depth, Sink, View, core, neighbor, syntax};
use crate::maxent::key::{Key, combine, combine_set, key};
use crate::maxent::token::{Tags, lowercase};
use crate::{EditInContext, Side};

/// Edits of more words than this are alike in size.
const LONG: usize = 4;

#[derive(Clone, Copy)]
struct Token {
    lower: Key,
    /// Its analysis, or failing that its usual one.
    tags: Tags,
    /// Its usual tag and classes, which tell where the analysis is open to doubt.
    usual: Key,
    is_seen: bool,
}

type Attribute = fn(&Token) -> Key;

const WORDS: [Attribute; 2] = [|token| token.lower, |token| token.tags.lemma];
const TAGS: [Attribute; 5] = [
    |token| token.tags.upos,
    |token| token.tags.tag,
    |token| token.tags.class,
    |token| token.tags.relation,
    |token| token.usual,
];

impl Token {
    fn new(word: &Word, view: View<'_>) -> Self {
        let lower = key(&lowercase(&word.form));
        let usage = view.lexicon.usage(lower);
        let usual = usage.map_or_else(|| Tags::guess(&word.form), |usage| usage.tags);
        let tags = match view.depth {
            Depth::Forms => usual,
            Depth::Tags => Tags { relation: 0, ..Tags::of(word) },
            Depth::Trees => Tags::of(word),
        };
        let usual = combine([usual.tag, usage.map_or(0, |usage| usage.classes)]);
        Self { lower, tags, usual, is_seen: usage.is_some() }
    }
}

/// The most that the two sides have in common.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Letters,
    Words,
    Lemmas,
    LastLemma,
    FirstLemma,
    Nothing,
}

/// The two sides of an edit, compared.
struct Pair {
    old: Vec<Token>,
    new: Vec<Token>,
    /// Their likeness, whether each is one word, and whether the old one is a real word.
    kind: Key,
}

pub(super) fn extract(whole: &EditInContext<'_>, view: View<'_>, sink: &mut Sink) {
    let edit = core(whole);
    let tokens = |side: Side<'_>| -> Vec<_> {
        side.words().iter().map(|word| Token::new(word, view)).collect()
    };
    let (old, new) = (tokens(edit.source), tokens(edit.corrected));
    let spelling = Spelling::new(&edit);
    let likeness = likeness(&old, &new, &spelling) as Key;
    let familiarity = match (edit.source.words(), &old[..]) {
        ([word], [token]) if spelling.is_alphabetic() => {
            1 + Key::from(token.is_seen) + 2 * Key::from(view.lexicon.lists(&word.form))
        }
        _ => 0,
    };
    let is_single = old.len() <= 1 && new.len() <= 1;
    let kind = combine([likeness, is_single.into(), (familiarity == 1).into()]);
    let sizes = combine([&old, &new].map(|side| side.len().min(LONG) as Key));
    let pair = Pair { old, new, kind };

    sink.add("kind", [kind]);
    sink.add("sizes", [sizes, likeness, familiarity]);
    if edit.source.end != whole.source.end {
        sink.add("case moves", [pair.both(WORDS[0])]);
        sink.add("case moves", []);
    }
    pair.words(sink);
    pair.tags(sink);
    pair.context(&edit, view, sink);
    let (classes, tags) = (pair.both(TAGS[2]), pair.both(TAGS[1]));
    spelling.extract(&edit, [kind, combine([kind, familiarity]), combine([kind, classes])], sink);
    if view.depth > Depth::Forms {
        syntax::morphology(&edit, kind, sink);
    }
    if view.depth == Depth::Trees {
        syntax::dependencies(&edit, [kind, combine([kind, tags]), pair.both(WORDS[0])], sink);
    }
}

fn likeness(old: &[Token], new: &[Token], spelling: &Spelling) -> Likeness {
    let [lower, lemma] = WORDS;
    let sorted = |side: &[Token]| {
        let mut words: Vec<_> = side.iter().map(lower).collect();
        words.sort_unstable();
        words
    };
    match () {
        () if old.is_empty() || new.is_empty() => Likeness::Nothing,
        () if spelling.has_same_letters() => Likeness::Letters,
        () if sorted(old) == sorted(new) => Likeness::Words,
        () if sequence(old, lemma) == sequence(new, lemma) => Likeness::Lemmas,
        () if old.last().map(lemma) == new.last().map(lemma) => Likeness::LastLemma,
        () if old.first().map(lemma) == new.first().map(lemma) => Likeness::FirstLemma,
        () => Likeness::Nothing,
    }
}

fn sequence(tokens: &[Token], attribute: Attribute) -> Key {
    combine(tokens.iter().map(attribute))
}

impl Pair {
    fn both(&self, attribute: Attribute) -> Key {
        combine([sequence(&self.old, attribute), sequence(&self.new, attribute)])
    }

    /// The words of each side whose lemma the other lacks.
    fn differences(&self) -> [Vec<Token>; 2] {
        let only = |side: &[Token], other: &[Token]| {
            let mut lemmas: Vec<_> = other.iter().map(WORDS[1]).collect();
            lemmas.sort_unstable();
            let is_own = |token: &&Token| lemmas.binary_search(&token.tags.lemma).is_err();
            side.iter().filter(is_own).copied().collect()
        };
        [only(&self.old, &self.new), only(&self.new, &self.old)]
    }

    fn words(&self, sink: &mut Sink) {
        let differences = self.differences();
        for (name, attribute) in (0..).zip(WORDS) {
            let [old, new] = [&self.old, &self.new].map(|side| sequence(side, attribute));
            sink.add("old words", [name, old]);
            sink.add("new words", [name, new]);
            sink.add("word pair", [name, old, new]);
            sink.add("word pair either way", [name, old.min(new), old.max(new)]);
            for token in self.old.iter().chain(&self.new) {
                sink.add("word", [name, attribute(token), self.kind]);
            }
            let own = differences.iter().flatten().map(attribute);
            sink.add("differing words", [name, self.kind, combine_set(own)]);
        }
        let class = TAGS[2];
        sink.add(
            "old words, new tags",
            [sequence(&self.old, WORDS[0]), sequence(&self.new, class)],
        );
        sink.add(
            "old tags, new words",
            [sequence(&self.old, class), sequence(&self.new, WORDS[0])],
        );
    }

    fn tags(&self, sink: &mut Sink) {
        let (kind, differences) = (self.kind, self.differences());
        let all = || self.old.iter().chain(&self.new);
        for (name, attribute) in (0..).zip(TAGS) {
            let [old, new] = [&self.old, &self.new].map(|side| sequence(side, attribute));
            sink.add("tag pair", [name, old, new]);
            sink.add("tag pair by kind", [name, kind, old, new]);
            sink.add("old tags", [name, kind, old]);
            sink.add("new tags", [name, kind, new]);
            sink.add("same tags", [name, kind, (old == new).into()]);
            sink.add("tag set", [name, kind, combine_set(all().map(attribute))]);
            if self.old.len() > 1 || self.new.len() > 1 {
                all().for_each(|token| sink.add("tag", [name, attribute(token)]));
                let end = |token: Option<&Token>| token.map_or(0, attribute);
                sink.add("first tags", [name, kind, end(self.old.first()), end(self.new.first())]);
                sink.add("last tags", [name, kind, end(self.old.last()), end(self.new.last())]);
                let own = differences.iter().flatten().map(attribute);
                sink.add("differing tags", [name, kind, combine_set(own)]);
                let first = all().next().map(attribute);
                let is_uniform = all().all(|token| Some(attribute(token)) == first);
                sink.add("one tag", [name, kind, is_uniform.into()]);
            }
        }
        let classes = combine_set(all().map(TAGS[2]));
        sink.add("class and relation sets", [kind, classes, combine_set(all().map(TAGS[3]))]);
        sink.add("words and tags", [self.both(WORDS[0]), self.both(TAGS[1]), self.both(TAGS[3])]);
    }

    /// The neighbours in the corrected sentence, whose other errors are gone.
    fn context(&self, edit: &EditInContext<'_>, view: View<'_>, sink: &mut Sink) {
        let tokens = [-2, -1, 1, 2]
            .map(|offset| neighbor(edit.corrected, offset).map(|word| Token::new(word, view)));
        let around = |attribute: Attribute| tokens.map(|token| token.as_ref().map_or(0, attribute));
        let (words, tags) = (around(WORDS[0]), around(TAGS[1]));
        let (own_words, own_tags) = (self.both(WORDS[0]), combine([self.kind, self.both(TAGS[1])]));
        for (place, (word, tag)) in (0..).zip(words.into_iter().zip(tags)) {
            sink.add("near tag", [place, self.kind, tag]);
            if matches!(place, 1 | 2) {
                sink.add("near word", [place, self.kind, word]);
                sink.add("near word by words", [place, own_words, word]);
                sink.add("near word by tags", [place, own_tags, word]);
                sink.add("near tag by words", [place, own_words, tag]);
                sink.add("near tag by tags", [place, own_tags, tag]);
            }
        }
        sink.add("tags around", [own_words, tags[1], tags[2]]);
        sink.add("tags before", [own_tags, tags[0], tags[1]]);
        sink.add("tags after", [own_words, tags[2], tags[3]]);
    }
}
