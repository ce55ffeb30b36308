//! Lemmas as short edits of the word, so that a classifier can choose them.

use serde::{Deserialize, Serialize};

/// The most characters that a rule may remove and add, all told.
const MAX_EDIT: usize = 10;

/// Longer words are addresses and the like. The limit bounds the search for the stem.
const MAX_WORD: usize = 64;

/// Changes a word's case, and then replaces its start and its end. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LemmaRule(Casing, Swap, Swap);

/// What is removed, and what is added in its place.
type Swap = (String, String);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Casing {
    #[default]
    Same,
    Lower,
    Capital,
}

/// A word in each [`Casing`].
pub struct Casings([String; 3]);

impl Casings {
    pub fn new(form: &str) -> Self {
        let lower = form.to_lowercase();
        let mut letters = lower.chars();
        let capital =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        Self([form.to_owned(), lower, capital])
    }

    fn get(&self, casing: Casing) -> &str {
        &self.0[casing as usize]
    }
}

impl LemmaRule {
    /// The shortest rule that turns `form` into `lemma`, if it is short enough.
    pub fn between(form: &str, lemma: &str) -> Option<Self> {
        let casings = Casings::new(form);
        let rule = |casing| {
            let (start, end) = swaps(casings.get(casing), lemma)?;
            Some(Self(casing, start, end))
        };
        // Ties go to the first, so that `The` and `the` share a rule.
        let rules = [Casing::Lower, Casing::Same, Casing::Capital].into_iter().filter_map(rule);
        rules.min_by_key(Self::size).filter(|rule| rule.size() <= MAX_EDIT)
    }

    /// Whether the word has what the rule removes, and something would be left.
    pub fn fits(&self, word: &Casings) -> bool {
        self.parts(word).is_some_and(|parts| parts != [""; 3])
    }

    pub fn apply(&self, word: &Casings) -> Option<String> {
        self.parts(word).map(|parts| parts.concat())
    }

    fn parts<'a>(&'a self, word: &'a Casings) -> Option<[&'a str; 3]> {
        let Self(casing, start, end) = self;
        let stem = word.get(*casing).strip_suffix(&end.0)?.strip_prefix(&start.0)?;
        Some([&start.1, stem, &end.1])
    }

    fn size(&self) -> usize {
        let Self(_, start, end) = self;
        [&start.0, &start.1, &end.0, &end.1].iter().map(|part| part.chars().count()).sum()
    }
}

/// What differs before and after the longest stretch that the two share.
fn swaps(form: &str, lemma: &str) -> Option<(Swap, Swap)> {
    if form == lemma {
        return Some(Default::default());
    }
    let [form, lemma] = [form, lemma].map(|text| text.chars().collect::<Vec<_>>());
    if form.len().max(lemma.len()) > MAX_WORD {
        return None;
    }
    let (mut stem, mut in_form, mut in_lemma) = (0, 0, 0);
    for (i, j) in (0..form.len()).flat_map(|i| (0..lemma.len()).map(move |j| (i, j))) {
        let shared = form[i..].iter().zip(&lemma[j..]).take_while(|(a, b)| a == b).count();
        if shared > stem {
            (stem, in_form, in_lemma) = (shared, i, j);
        }
    }
    let swap = |old: &[char], new: &[char]| (old.iter().collect(), new.iter().collect());
    Some((
        swap(&form[..in_form], &lemma[..in_lemma]),
        swap(&form[in_form + stem..], &lemma[in_lemma + stem..]),
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_rule_carries_over_to_the_words_that_it_fits() {
        for (form, lemma, other, expected) in [
            ("cities", "city", "Ladies", Some("lady")),
            ("cities", "city", "cats", None),
            ("gemacht", "machen", "gesagt", Some("sagen")),
            ("книги", "книга", "Руки", Some("рука")),
            ("LONDON", "London", "PARIS", Some("Paris")),
        ] {
            let rule = LemmaRule::between(form, lemma).unwrap();
            assert_eq!(rule.apply(&Casings::new(other)).as_deref(), expected);
        }
        assert!(!LemmaRule::between("cats", "cat").unwrap().fits(&Casings::new("s")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_rule_gives_the_lemma_that_it_came_from(form in "[abAßİΣя]{1,4}", lemma in "[abAßİΣя]{1,4}") {
            let rule = LemmaRule::between(&form, &lemma).unwrap();
            prop_assert_eq!(rule.apply(&Casings::new(&form)), Some(lemma));
        }
    }
}
