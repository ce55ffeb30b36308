use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A token as the corpora spell it: straight quotes, plain dashes and dots, composed accents, and
/// no invisible marks. Letters keep their case, and a token never becomes empty.
///
/// ```
/// use learner_text::normalize;
///
/// assert_eq!(normalize("n’t"), "n't");
/// assert_eq!(normalize("cafe\u{301}"), "café");
/// ```
pub fn normalize(token: &str) -> Cow<'_, str> {
    if token.bytes().all(|byte| byte.is_ascii() && byte != b'`') {
        return token.into();
    }
    let unchanged = |c| fold(c) == c && spelled_out(c).is_none() && !is_invisible(c);
    if (token.chars().all(unchanged) && is_nfc(token)) || token.chars().all(is_invisible) {
        return token.into();
    }
    let mut plain = String::with_capacity(token.len());
    for c in token.chars().filter(|&c| !is_invisible(c)) {
        match spelled_out(c) {
            Some(text) => plain.push_str(text),
            None => plain.push(fold(c)),
        }
    }
    if plain.is_ascii() { plain.into() } else { plain.nfc().map(fold).collect() }
}

/// The ASCII character that `c` stands for, or `c`.
pub(crate) fn fold(c: char) -> char {
    match c {
        '`' | '´' | '‘' | '’' | '‚' | '‛' | '′' | 'ʼ' | '｀' => '\'',
        '“' | '”' | '„' | '‟' | '″' | '˝' | '¨' | '『' | '』' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '¬' => '-',
        '、' => ',',
        // The full-width forms of East Asian keyboards, in the order of ASCII.
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        _ if !c.is_ascii() && c.is_whitespace() => ' ',
        _ => c,
    }
}

/// The characters that a typesetter joined into `c`.
pub(crate) fn spelled_out(c: char) -> Option<&'static str> {
    Some(match c {
        '…' => "...",
        'ﬀ' => "ff",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        'ﬃ' => "ffi",
        'ﬄ' => "ffl",
        _ => return None,
    })
}

/// Soft hyphens, word joiners, byte-order marks and marks of writing direction.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// White space, the zero-width space and control characters: what lies between tokens.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{200b}'
}

/// Whether `c` shows nothing by itself.
pub(crate) fn is_blank(c: char) -> bool {
    is_space(c) || is_invisible(c)
}
