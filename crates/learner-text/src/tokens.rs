//! Where tokens end inside a run of text without spaces. Every rule reads a [`Shape`]'s classes.

use crate::lexicon::{abbreviation, with_lowercase};
use crate::normalize::is_space;
use crate::shape::{
    HIRAGANA, KATAKANA, MAX_TOKEN_CHARS, Shape, is_letter, is_letter_or_digit, is_lower, is_upper,
};
use crate::{Offset, Span, Token};

#[derive(Debug, Default)]
pub(crate) struct Tokenizer {
    shape: Shape,
}

impl Tokenizer {
    /// Adds the tokens of the run that `text` starts with, and returns where it ends. Its first
    /// character is visible, and lies at `start`.
    pub fn read(&mut self, text: &str, start: Offset, tokens: &mut Vec<Token>) -> Offset {
        if let Some(word) = plain_word(text) {
            let end = start.after_ascii(word.len());
            tokens.push(Token { text: word.into(), span: Span { start, end } });
            return end;
        }
        self.shape.read(text, start);
        let run = &self.shape.classes[..];
        let mut done = 0;
        while done < run.len() {
            let len = token_len(run, done);
            let span = self.shape.span(done, done + len);
            let typed = &text[span.start.bytes - start.bytes..span.end.bytes - start.bytes];
            tokens.push(Token::new(typed, span));
            done += len;
        }
        self.shape.span(0, done).end
    }
}

/// Most runs are ASCII letters that no rule cuts, and need no shape.
fn plain_word(text: &str) -> Option<&str> {
    let len = text.bytes().take(MAX_TOKEN_CHARS).take_while(u8::is_ascii_alphabetic).count();
    let (word, rest) = text.split_at(len);
    (rest.chars().next().is_none_or(is_space) && fused_ending(word.as_bytes()) == 0).then_some(word)
}

/// The length of the token at `at`, which is never 0.
fn token_len(run: &[u8], at: usize) -> usize {
    let rest = &run[at..];
    let before = run[..at].last().copied();
    if !is_letter_or_digit(rest[0]) {
        return mark_len(rest, before);
    }
    if let Some(len) = link_len(rest).or_else(|| email_len(rest)) {
        return len;
    }
    let (word, after) = rest.split_at(word_len(rest));
    match after {
        [b'.', b'.', ..] => {}
        [b'.', ..] if takes_stop(word, before) => return word.len() + 1,
        [b'%', ..] if word[word.len() - 1].is_ascii_digit() => return word.len() + 1,
        _ => {}
    }
    word.len() - clitic(word).or_else(|| unit(word)).unwrap_or_else(|| fused_ending(word))
}

fn count(classes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    classes.iter().take_while(|&&class| test(class)).count()
}

/// The length of a token that starts with neither a letter nor a digit.
fn mark_len(rest: &[u8], before: Option<u8>) -> usize {
    let word = &rest[1..][..count(&rest[1..], is_letter_or_digit)];
    match *rest {
        [b'.' | b'-', b'0'..=b'9', ..] if before.is_none() => 1 + word_len(&rest[1..]),
        [mark @ (b'.' | b'-' | b'_' | b'*' | b'=' | b'~' | b'^' | HIRAGANA | KATAKANA), ..] => {
            count(rest, |class| class == mark)
        }
        [b'\'', b'\'', ..] => 2,
        [b'\'', ..] if matches!(word, b"cause" | b"em") && before.is_none() => word.len() + 1,
        [b'\'', ..] if is_clitic(word) && rest.get(word.len() + 1) != Some(&b'\'') => {
            word.len() + 1
        }
        [b':' | b';', b')' | b'(' | b'D' | b'P'] => 2,
        [b':' | b';', b'-', b')' | b'(' | b'D' | b'P'] => 3,
        _ => 1,
    }
}

/// A web address runs to the next space, less the punctuation of the sentence around it.
fn link_len(rest: &[u8]) -> Option<usize> {
    let name = count(rest, is_letter);
    let (scheme, after) = rest.split_at(name);
    if !(after.starts_with(b"://")
        || scheme.eq_ignore_ascii_case(b"www") && after.starts_with(b"."))
    {
        return None;
    }
    let mut open = 0;
    let mut len = name;
    for (index, &class) in rest.iter().enumerate().skip(name) {
        match class {
            b'(' | b'[' => open += 1,
            b')' | b']' if open > 0 => (open, len) = (open - 1, index + 1),
            b'/' | b'=' | b'_' | b'#' => len = index + 1,
            _ if is_letter_or_digit(class) => len = index + 1,
            b')' | b']' | b'"' | b'<' | b'>' | 0x80.. => break,
            _ => {}
        }
    }
    Some(len)
}

fn email_len(rest: &[u8]) -> Option<usize> {
    const LONGEST_NAME: usize = 64;
    let in_name = |class| is_letter_or_digit(class) || b"._-+".contains(&class);
    let name = count(&rest[..rest.len().min(LONGEST_NAME)], in_name);
    let host = rest[name..].strip_prefix(b"@").filter(|host| !host.starts_with(b"."))?;
    let last = host[..count(host, in_name)].iter().rposition(|&class| is_letter_or_digit(class))?;
    Some(name + 1 + last + 1)
}

/// Letters and digits, and the single marks between them that do not end a word.
fn word_len(rest: &[u8]) -> usize {
    let mut len = 0;
    loop {
        let part = &rest[len..][..count(&rest[len..], is_letter_or_digit)];
        len += part.len();
        match &rest[len..] {
            [mark, after @ ..] if joins(part, *mark, after) => len += 1,
            _ => return len,
        }
    }
}

/// Whether `mark` keeps what comes `before` and `after` it in one token.
fn joins(before: &[u8], mark: u8, after: &[u8]) -> bool {
    let after = &after[..count(after, is_letter_or_digit)];
    let (Some(&left), Some(&right)) = (before.last(), after.first()) else { return false };
    match mark {
        b'\'' | b'_' | b'&' | b'@' => true,
        b',' | b':' | b'/' => left.is_ascii_digit() && right.is_ascii_digit(),
        b'-' => left.is_ascii_digit() != right.is_ascii_digit(),
        // A capital shows a dropped space. Without one this is as likely the name of a site or file.
        b'.' if is_upper(right) => match after {
            _ if before == b"Ph" => true,
            _ if is_lower(left) => false,
            [_, second, ..] => !is_lower(*second),
            _ => before.len() == 1 || !matches!(right, b'I' | b'A'),
        },
        b'.' => true,
        _ => false,
    }
}

/// Whether a full stop after `word` belongs to it.
fn takes_stop(word: &[u8], before: Option<u8>) -> bool {
    if let &[letter] = word {
        let ends_word = before.is_some_and(|class| is_letter_or_digit(class) || class == b'/');
        return (is_upper(letter) || letter.is_ascii_lowercase()) && !ends_word;
    }
    let is_initial = |part: &[u8]| matches!(*part, [letter] if is_letter(letter));
    word.split(|&class| class == b'.').all(is_initial) || abbreviation(word).is_some()
}

fn is_clitic(letters: &[u8]) -> bool {
    with_lowercase(letters, |letters| matches!(letters, b"s" | b"m" | b"d" | b"ll" | b"re" | b"ve"))
}

/// The length of the `n't`, `'s` or the like that ends `word`.
fn clitic(word: &[u8]) -> Option<usize> {
    let apostrophe = word.iter().rposition(|&class| class == b'\'')?;
    match word.split_at(apostrophe) {
        // The corpora never cut these two, so a model has seen them only whole.
        (b"haven" | b"hasn" | b"Haven" | b"Hasn", b"'t") => None,
        ([.., letter, b'n' | b'N'], [_, b't' | b'T']) if is_letter(*letter) => Some(3),
        (_, ending) => is_clitic(&ending[1..]).then_some(ending.len()),
    }
}

/// The length of the unit in a word such as `10km`.
fn unit(word: &[u8]) -> Option<usize> {
    let number = count(word, |class| class.is_ascii_digit() || b".,".contains(&class));
    let unit = &word[number..];
    let known = matches!(
        unit,
        b"am" | b"pm" | b"a.m" | b"p.m" | b"km" | b"m" | b"cm" | b"mm" | b"kg" | b"g" | b"mph"
    );
    (number > 0 && known).then_some(unit.len())
}

/// The length of the second word in `cannot`, or in a contraction without its apostrophe, or 0.
fn fused_ending(word: &[u8]) -> usize {
    if !matches!(word.last(), Some(b't' | b's' | b'm' | b'e' | b'a')) {
        return 0;
    }
    with_lowercase(word, |word| match word {
        b"cannot" => 3,
        b"dont" | b"doesnt" | b"didnt" | b"cant" | b"couldnt" | b"wont" | b"wouldnt"
        | b"shouldnt" | b"isnt" | b"arent" | b"wasnt" | b"werent" | b"hadnt" | b"aint" | b"ive"
        | b"youre" | b"theyre" | b"gonna" | b"gotta" => 2,
        b"im" | b"hes" | b"shes" | b"thats" | b"whats" => 1,
        _ => 0,
    })
}
