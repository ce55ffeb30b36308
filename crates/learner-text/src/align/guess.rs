//! Stand-ins for the tags and lemmas of words that no parser has seen.
//!
//! Punctuation and numbers are known in any script, and function words and endings in English.
//! Every other word passes for a content word.

use super::word::Tag;

/// The likeliest part of speech of a word in lower case.
pub fn tag(word: &str) -> Tag {
    match word {
        "a" | "an" | "the" | "this" | "these" | "those" | "some" | "any" | "no" | "every"
        | "each" | "all" | "both" | "another" | "either" | "neither" => Tag::Determiner,
        "of" | "in" | "on" | "at" | "for" | "with" | "by" | "from" | "about" | "into" | "onto"
        | "over" | "under" | "through" | "during" | "between" | "among" | "after" | "before"
        | "without" | "within" | "against" | "towards" | "toward" | "around" | "across" | "up"
        | "down" | "out" | "off" | "than" | "like" | "as" | "upon" | "throughout" | "despite" => {
            Tag::Adposition
        }
        "i" | "you" | "he" | "she" | "it" | "we" | "they" | "me" | "him" | "her" | "us"
        | "them" | "my" | "your" | "his" | "its" | "our" | "their" | "mine" | "yours" | "who"
        | "whom" | "whose" | "which" | "what" | "there" | "myself" | "yourself" | "himself"
        | "herself" | "itself" | "ourselves" | "themselves" | "something" | "anything"
        | "nothing" | "everything" | "someone" | "anyone" | "everyone" | "somebody" | "anybody"
        | "nobody" | "everybody" => Tag::Pronoun,
        "be" | "am" | "is" | "are" | "was" | "were" | "been" | "being" | "have" | "has" | "had"
        | "do" | "does" | "did" | "will" | "would" | "can" | "could" | "shall" | "should"
        | "may" | "might" | "must" | "'m" | "'re" | "'ve" | "'ll" | "'d" | "ca" | "wo" => {
            Tag::Auxiliary
        }
        "to" | "not" | "n't" | "'s" | "’s" | "'" => Tag::Particle,
        "and" | "or" | "but" | "nor" => Tag::Conjunction,
        "that" | "if" | "because" | "although" | "though" | "while" | "whether" | "since"
        | "unless" | "until" | "whereas" => Tag::Subordinator,
        "very" | "so" | "too" | "also" | "just" | "then" | "now" | "here" | "always" | "never"
        | "often" | "even" | "still" | "more" | "most" | "when" | "where" | "why" | "how"
        | "however" | "well" | "again" | "already" => Tag::Adverb,
        _ if !word.contains(char::is_alphanumeric) => Tag::Punctuation,
        _ if !word.contains(char::is_alphabetic) => Tag::Number,
        _ if word.len() > 4 && word.ends_with("ly") => Tag::Adverb,
        _ => Tag::Content,
    }
}

/// What a word in lower case probably shares with its other inflections.
pub fn stem(word: &str) -> &str {
    match word {
        "am" | "is" | "are" | "was" | "were" | "been" | "being" | "'m" | "'re" => "be",
        "has" | "had" | "'ve" => "hav",
        "does" | "did" | "done" | "doing" => "do",
        "an" => "a",
        "n't" => "not",
        _ => ["ing", "ies", "ied", "ed", "es", "s", "e", "y"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2))
            .unwrap_or(word),
    }
}
