use proptest::prelude::*;
use ud_syntax::{Reader, Sentence, Word};

use crate::{read, seeded};

const FILE: &str = "\
# sent_id = 1
#a comment of any kind
1-2\tCan't\t_\t_\t_\t_\t_\t_\t_\t_
1\tCa\tcan\tAUX\tMD\tVerbForm=Fin\t3\taux\t3:aux\t_
2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_
3\t#\t#\tSYM\t_\t_\t0\troot\t_\tSpaceAfter=No
3.1\tgo\t_\t_\t_\t_\t_\t_\t3:conj\t_

1-2\t_10 000\t_\t_\t_\t_\t_\t_\t_\t_
1\t_\t_\t_\t_\t_\t_\t_\t_\t_
2\t10 000\t_\t_\t_\t_\t_\t_\t_\t_

# sent_id = 3
1\tOh\t_\t_\t_\t_\t0\troot\t_\t_

";

fn written(sentences: &[Sentence]) -> String {
    sentences.iter().map(ToString::to_string).collect()
}

#[test]
fn only_words_are_words_and_the_rest_is_written_back() {
    let sentences = read(FILE).unwrap();
    let forms: Vec<_> = sentences.iter().map(Sentence::forms).collect();
    assert_eq!(forms, [&["Ca", "n't", "#"][..], &["_", "10 000"], &["Oh"]]);
    assert_eq!(sentences[2].comment("sent_id"), Some("3"));
    assert_eq!(written(&sentences), FILE);
}

#[test]
fn a_file_saved_another_way_reads_the_same() {
    for saved in [
        format!("\u{feff}{}", FILE.replace('\n', "\r\n")),
        FILE.trim_end().to_owned(),
        FILE.replace("\n\n", "\n"),
        format!("\n{}", FILE.replace("\n\n", "\n\n \n\t\t\n")),
        FILE.replace("_\n", "_\t \n"),
    ] {
        assert_eq!(written(&read(&saved).unwrap()), FILE, "{saved:?}");
    }
}

#[test]
fn a_broken_line_is_named() {
    for (good, broken, expected) in [
        ("2\tn't\tnot", "2 n't not", "in.conllu:5: expected 10 columns"),
        ("2\tn't", "7\tn't", "in.conllu:5: expected the ID 2, found \"7\""),
        ("3.1\t", "3.x\t", "in.conllu:7: expected an ID such as"),
        ("1-2\tCan", "1-1\tCan", "in.conllu:3: expected an ID such as"),
        ("\t3\taux", "\t-3\taux", "in.conllu:4: expected a number or _ for HEAD"),
        ("\tcan\t", "\t\t", "in.conllu:4: expected a value or _ for LEMMA"),
        ("1\tOh\t_\t_\t_\t_\t0\troot\t_\t_", "", "in.conllu:13: expected a sentence with words"),
    ] {
        let message = read(&FILE.replace(good, broken)).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn the_reader_knows_where_each_sentence_began() {
    let mut reader = Reader::from_reader(FILE.as_bytes(), "in.conllu");
    let lines = std::iter::from_fn(|| reader.next().and_then(|_| Some(reader.location()?.line)));
    assert_eq!(lines.collect::<Vec<_>>(), [1, 9, 13]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_text_breaks_out_of_its_column(forms in prop::collection::vec("[a#_ \t\r\n]{0,4}", 1..5)) {
        let mut sentence = Sentence::new(forms.iter().map(Word::new).collect());
        sentence.add_comment("text", &forms.concat());
        let back = read(&sentence.to_string()).unwrap();
        prop_assert_eq!(back[0].words().len(), forms.len());
        prop_assert_eq!(written(&back), sentence.to_string());
    }

    #[test]
    fn a_damaged_file_is_an_error_or_survives_a_round_trip(at in 0..FILE.len(), new in "[-0-9._#\t\n]{0,2}") {
        if let Ok(sentences) = read(&[&FILE[..at], &new, &FILE[at + 1..]].concat()) {
            prop_assert_eq!(read(&written(&sentences)).unwrap(), sentences);
        }
    }
}
