//! Streaming.

use std::io::{self, Read};

use learner_text::{SentenceReader, TokenizedSentence, split};
use text_input::{Error, Lines};

/// A pipe whose writer has more to say, but not yet.
struct MustNotWait;

impl Read for MustNotWait {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("the reader waited for more input");
    }
}

fn raw(reader: impl Read) -> SentenceReader<impl Read> {
    SentenceReader::raw(Lines::from_reader(reader, "input"))
}

#[test]
fn a_blank_line_flushes_what_came_before() {
    let reader = raw("Title\nOne. And two\n\n".as_bytes().chain(MustNotWait));
    let typed: Vec<_> =
        reader.take(3).map(|sentence| sentence.unwrap().typed().to_owned()).collect();
    assert_eq!(typed, ["Title", "One.", "And two"]);
}

#[test]
fn text_without_blank_lines_comes_out_a_few_lines_late() {
    let text = "Here is one more line.\n".repeat(20);
    assert_eq!(raw(text.as_bytes().chain(MustNotWait)).take(15).flatten().count(), 15);
}

#[test]
fn text_before_a_bad_line_is_not_lost() {
    let items: Vec<_> = raw(&b"One. And two\ncaf\xe9\nThree."[..]).collect();
    let [Ok(_), Ok(second), Err(Error::Encoding(at))] = &items[..] else { panic!("{items:?}") };
    assert_eq!((second.typed(), at.line), ("And two", 2));
}

#[test]
fn utf16_files_have_the_offsets_of_their_text() {
    let text = "Olá 🙂.\r\nBye.";
    let file: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(raw(&file[..]).collect::<Result<Vec<_>, _>>().unwrap(), split(text));
}

#[test]
fn tokenized_lines_and_sentences_stay_aligned() {
    let lines = Lines::from_reader(" I  don’t.\tGo \r\n\nHi . Bye .".as_bytes(), "input");
    let sentences: Vec<_> = SentenceReader::tokenized(lines).map(Result::unwrap).collect();
    let tokens = |sentence: &TokenizedSentence| {
        sentence.tokens().iter().map(|token| token.text()).collect::<Vec<_>>().join("|")
    };
    assert!(sentences.iter().map(tokens).eq(["I|don't.|Go", "", "Hi|.|Bye|."]));
    assert!(sentences.iter().map(TokenizedSentence::line).eq([1, 2, 3]));
}

#[test]
fn a_tokenized_line_that_does_not_decode_costs_no_other() {
    let lines = Lines::from_reader(&b"One\ncaf\xe9\nThree"[..], "input");
    let items: Vec<_> = SentenceReader::tokenized(lines).collect();
    let [Ok(_), Err(Error::Encoding(at)), Ok(last)] = &items[..] else { panic!("{items:?}") };
    assert_eq!((at.line, last.line(), last.span().chars()), (2, 3, 9..14));
}
