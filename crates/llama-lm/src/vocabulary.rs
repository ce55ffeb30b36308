//! The bytes that each token stands for. A token may hold part of a character.

use std::collections::HashMap;

use tokenizers::Tokenizer;

/// Empty for a special token, and for a number that the tokenizer does not use.
pub fn token_bytes(tokenizer: &Tokenizer, size: u32) -> Vec<Box<[u8]>> {
    let added = tokenizer.get_added_tokens_decoder();
    let decoder = serde_json::to_string(&tokenizer.get_decoder()).unwrap_or_default();
    let alphabet = decoder.contains("\"ByteLevel\"").then(byte_alphabet);
    let bytes = |token| match (added.get(&token), tokenizer.id_to_token(token), &alphabet) {
        (Some(added), ..) if added.special => Vec::new(),
        (Some(added), ..) => added.content.clone().into_bytes(),
        (None, None, _) => Vec::new(),
        (None, Some(spelling), Some(alphabet)) => {
            spelling.chars().filter_map(|letter| alphabet.get(&letter).copied()).collect()
        }
        (None, Some(spelling), None) => sentence_piece_bytes(&spelling),
    };
    (0..size).map(|token| bytes(token).into()).collect()
}

/// Byte-level vocabularies spell a visible Latin-1 byte as itself, and the rest from U+0100 on.
fn byte_alphabet() -> HashMap<char, u8> {
    let mut stand_ins = '\u{100}'..;
    let mut letter = |byte| match byte {
        b'!'..=b'~' | 0xa1..=0xac | 0xae..=0xff => Some(char::from(byte)),
        _ => stand_ins.next(),
    };
    (0..=u8::MAX).filter_map(|byte| Some((letter(byte)?, byte))).collect()
}

/// SentencePiece spells a space as `▁`, and a lone byte as `<0x0A>`.
fn sentence_piece_bytes(spelling: &str) -> Vec<u8> {
    let digits = spelling.strip_prefix("<0x").and_then(|rest| rest.strip_suffix('>'));
    match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
        Some(byte) => vec![byte],
        None => spelling.replace('▁', " ").into_bytes(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_vocabulary_spell_spaces_and_bytes() {
        let alphabet = byte_alphabet();
        assert_eq!((alphabet.len(), alphabet[&'Ġ'], alphabet[&'Ċ']), (256, b' ', b'\n'));
        assert_eq!(sentence_piece_bytes("▁café"), " café".as_bytes());
        assert_eq!(sentence_piece_bytes("<0xE2>"), [0xe2]);
    }
}
