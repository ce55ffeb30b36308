//! The words and marks that the rules know.

/// An abbreviation, whose full stop is part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Abbreviation {
    /// Something always follows it: `Mr.`, `e.g.`
    Leading,
    /// It may end a sentence: `Ltd.`, `p.m.`
    Other,
}

/// What kind of abbreviation `word` is when a full stop follows.
pub(crate) fn abbreviation(word: &[u8]) -> Option<Abbreviation> {
    match word {
        b"Mr" | b"Mrs" | b"Ms" | b"Mx" | b"Messrs" | b"Dr" | b"Prof" | b"Rev" | b"Gen" | b"Gov"
        | b"Sen" | b"Capt" | b"Col" | b"Lt" | b"Sgt" | b"Mt" | b"mr" | b"mrs" | b"MR" | b"MRS"
        | b"DR" | b"e.g" | b"E.g" | b"eg" | b"i.e" | b"I.e" | b"ie" | b"cf" | b"vs" | b"viz"
        | b"P.S" | b"p.s" | b"PS" | b"Drs" => Some(Abbreviation::Leading),
        b"St" | b"Rd" | b"Ave" | b"Jr" | b"Sr" | b"Co" | b"Corp" | b"Inc" | b"Ltd" | b"Bros"
        | b"Dept" | b"Ph.D" | b"Jan" | b"Feb" | b"Mar" | b"Apr" | b"Jun" | b"Jul" | b"Aug"
        | b"Sep" | b"Sept" | b"Oct" | b"Nov" | b"Dec" | b"approx" | b"pp" | b"Fig" | b"Vol" => {
            Some(Abbreviation::Other)
        }
        _ => None,
    }
}

/// Calls `test` on the lower-case form of a short word. No word that the rules know is long.
pub(crate) fn with_lowercase<T: Default>(word: &[u8], test: impl FnOnce(&[u8]) -> T) -> T {
    let mut buffer = [0; 12];
    let Some(lowercase) = buffer.get_mut(..word.len()) else { return T::default() };
    lowercase.copy_from_slice(word);
    lowercase.make_ascii_lowercase();
    test(lowercase)
}

/// Whether `word` is common at the start of a sentence and is no name, so that its capital letter
/// speaks for a sentence break.
#[rustfmt::skip]
pub(crate) fn opens_sentences(word: &str) -> bool {
    matches!(word,
        "A" | "An" | "The" | "This" | "That" | "These" | "Those" | "There" | "Here" | "He" | "She"
        | "It" | "We" | "You" | "They" | "My" | "His" | "Her" | "Its" | "Our" | "Your" | "Their"
        | "And" | "But" | "Or" | "So" | "If" | "As" | "Because" | "Although" | "While" | "Since"
        | "When" | "Where" | "What" | "Why" | "Who" | "How" | "In" | "On" | "At" | "For" | "From"
        | "To" | "By" | "With" | "After" | "Before" | "Then" | "Now" | "Today" | "Nowadays"
        | "Also" | "However" | "Moreover" | "Furthermore" | "Therefore" | "Finally" | "Firstly"
        | "Secondly" | "Some" | "Many" | "Most" | "All" | "Every" | "Each" | "Another" | "People"
        | "Do" | "Does" | "Did" | "Is" | "Are" | "Can" | "Could" | "Would" | "Please" | "Thank"
        | "Thanks" | "Yes" | "Well" | "Maybe" | "Sometimes" | "Dear" | "Yours" | "Best" | "Regards")
}

/// Whether `word` needs more after it, so that no title or sentence ends with it.
#[rustfmt::skip]
pub(crate) fn leans_forward(word: &str) -> bool {
    matches!(word,
        "a" | "an" | "the" | "my" | "our" | "your" | "their" | "its" | "and" | "or" | "but" | "of"
        | "to" | "in" | "on" | "at" | "by" | "for" | "from" | "with" | "as" | "than" | "that"
        | "because" | "if" | "when" | "which" | "who" | "where" | "is" | "are" | "was" | "were"
        | "I" | "we" | "he" | "she" | "they")
        || word.strip_suffix('.').and_then(|short| abbreviation(short.as_bytes()))
            == Some(Abbreviation::Leading)
}

/// Whether `word` needs something before it, so that no paragraph or list item starts with it.
#[rustfmt::skip]
pub(crate) fn leans_back(word: &str) -> bool {
    matches!(word,
        "and" | "or" | "but" | "of" | "to" | "with" | "than" | "that" | "which" | "because" | "is"
        | "are" | "was" | "were")
}

/// Whether a full stop after `word` may only shorten it. The corpora keep that stop apart.
#[rustfmt::skip]
pub(crate) fn may_be_shortened(word: &str) -> bool {
    let is_short_and_foreign = !word.is_ascii() && word.chars().nth(3).is_none();
    is_short_and_foreign || with_lowercase(word.as_bytes(), |word| matches!(word,
        b"etc" | b"ect" | b"al" | b"no" | b"nr" | b"tel" | b"ext" | b"min" | b"mins" | b"max"
        | b"hr" | b"hrs" | b"sec" | b"km" | b"kg" | b"cm" | b"ft" | b"lb" | b"lbs" | b"oz" | b"sq"
        | b"ca" | b"esp" | b"incl" | b"govt" | b"fig" | b"vol" | b"ch" | b"ed" | b"eds" | b"ref"
        | b"apt" | b"rs" | b"mon" | b"tue" | b"wed" | b"thu" | b"fri"))
}

/// Whether `word` is a verb that ties a quotation to its speaker.
#[rustfmt::skip]
pub(crate) fn reports_speech(word: &str) -> bool {
    matches!(word,
        "said" | "says" | "asked" | "asks" | "answered" | "replied" | "shouted" | "screamed"
        | "yelled" | "cried" | "whispered" | "exclaimed" | "wondered" | "added")
}

/// Whether `word` can number a list item: `7`, `2.1`, `b`, `iv`.
pub(crate) fn numbers_items(word: &str) -> bool {
    let digits =
        |part: &str| matches!(part.len(), 1 | 2) && part.bytes().all(|b| b.is_ascii_digit());
    let roman = |numerals: &[u8]| word.len() < 5 && word.bytes().all(|b| numerals.contains(&b));
    match word.as_bytes() {
        [] => false,
        [only] => only.is_ascii_alphanumeric(),
        _ => word.split('.').all(digits) || roman(b"ivx") || roman(b"IVX"),
    }
}

/// Whether the normalised `c` ends sentences in some script.
#[rustfmt::skip]
pub(crate) fn is_stop(c: char) -> bool {
    matches!(c,
        '.' | '!' | '?' | '。' | '｡' | '؟' | '۔' | '।' | '॥' | '։' | '።' | '။' | '។' | '‽' | '‼' | '⁉')
}

/// Whether the normalised `c` can close a quotation or a bracket.
pub(crate) fn is_closer(c: char) -> bool {
    matches!(c, '"' | '\'' | ')' | ']' | '}' | '»' | '›' | '」' | '】' | '》')
}
