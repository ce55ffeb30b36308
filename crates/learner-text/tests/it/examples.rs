//! Each rule of raw text, on text written for it. Sentences are joined by ` | `.

use learner_text::{Token, split};

pub fn cut(text: &str) -> String {
    let sentences = split(text);
    let tokens = |tokens: &[Token]| tokens.iter().map(Token::text).collect::<Vec<_>>().join(" ");
    sentences.iter().map(|sentence| tokens(sentence.tokens())).collect::<Vec<_>>().join(" | ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(cut(text), *expected, "{text:?}");
    }
}

#[test]
fn contractions_are_cut_as_in_the_corpora() {
    check(&[
        ("I don't like John's dog", "I do n't like John 's dog"),
        ("We can't, won't and cannot", "We ca n't , wo n't and can not"),
        ("I'm sure they'll say WE'RE late", "I 'm sure they 'll say WE 'RE late"),
        ("im sure it doesnt", "i m sure it does nt"),
        ("I haven't and she hasn't", "I haven't and she hasn't"),
        ("the girls' bags at six o'clock", "the girls ' bags at six o'clock"),
        ("'dogs' and 'd'", "' dogs ' and ' d '"),
    ]);
}

#[test]
fn numbers_and_addresses_stay_whole() {
    check(&[
        ("It rose 3.5% to $1,200.50 at 10:30.", "It rose 3.5% to $ 1,200.50 at 10:30 ."),
        ("a well-known 5-star inn, 1990-95", "a well - known 5-star inn , 1990 - 95"),
        ("Run 10km by 8a.m. on 3/4/21 at -5", "Run 10 km by 8 a.m. on 3/4/21 at -5"),
        ("Ask Ana.Li+x@my-mail.example. She", "Ask Ana.Li+x@my-mail.example . | She"),
        ("(see https://a.example/B_(c)?d=e.F). Go", "( see https://a.example/B_(c)?d=e.F ) . | Go"),
        ("Try www.Shop.example, or notes.txt", "Try www.Shop.example , or notes.txt"),
        ("Flat No. 5, 12 Elm St. London", "Flat No . 5 , 12 Elm St. London"),
    ]);
}

#[test]
fn abbreviations_make_no_false_break() {
    check(&[
        ("Mr. Li met Prof. J. K. Diaz.", "Mr. Li met Prof. J. K. Diaz ."),
        ("Read a book, e.g. The Hobbit.", "Read a book , e.g. The Hobbit ."),
        ("Buy pens, ink etc. and go.", "Buy pens , ink etc . and go ."),
        ("Buy pens, ink etc. Then go.", "Buy pens , ink etc . | Then go ."),
        ("The U.S. Army left the U.K. It was late.", "The U.S. Army left the U.K. | It was late ."),
        ("1. Mix it. 2. Bake it.", "1 . Mix it . | 2 . Bake it ."),
    ]);
}

#[test]
fn misplaced_spaces_and_capitals_move_no_break() {
    let expected = "We went home . | It was late .";
    for text in
        ["We went home.It was late.", "We went home .It was late .", "We went home . It was late."]
    {
        assert_eq!(cut(text), expected);
    }
    check(&[
        ("I came in 2019.Why?I like it,really", "I came in 2019 . | Why ? | I like it , really"),
        ("i went home. it was late", "i went home . | it was late"),
    ]);
}

#[test]
fn quotes_brackets_and_smileys_stay_with_their_sentence() {
    check(&[
        (r#"He said "Go." "No," I said."#, r#"He said " Go . " | " No , " I said ."#),
        (
            r#""Why?" she asked. "Run!" Tom said."#,
            r#"" Why ? " she asked . | " Run ! " Tom said ."#,
        ),
        (r#"He said " Go . " We went ."#, r#"He said " Go . " | We went ."#),
        (
            "It is big (really!) and old. (I saw it.) Go",
            "It is big ( really ! ) and old . | ( I saw it . ) | Go",
        ),
        ("What?! Great! :) See you! 🙂 Bye", "What ? ! | Great ! :) | See you ! 🙂 | Bye"),
        ("I waited... and waited... Nobody came", "I waited ... and waited ... | Nobody came"),
    ]);
}

#[test]
fn titles_greetings_and_list_items_stand_alone() {
    check(&[
        (
            "My Town\nI live in a small town by the sea.",
            "My Town | I live in a small town by the sea .",
        ),
        (
            "my town\ni live in a small town by the sea.",
            "my town | i live in a small town by the sea .",
        ),
        ("Dear Sam,\nI am well.\nYours,\nKim", "Dear Sam , | I am well . | Yours , | Kim"),
        ("We need:\nbrown bread\nmilk\neggs", "We need : | brown bread | milk | eggs"),
        ("Bring\n- a tent\n• a map\n3) a torch", "Bring | - a tent | • a map | 3 ) a torch"),
        ("12 Elm Road\nLeeds\nEngland", "12 Elm Road | Leeds | England"),
        ("She is teacher\nHe go home\nI like it", "She is teacher | He go home | I like it"),
        ("no stop here\n \t\nnor here", "no stop here | nor here"),
    ]);
    let paragraph = "word ".repeat(40);
    assert_eq!(split(&format!("{paragraph}\n{paragraph}")).len(), 2);
}

#[test]
fn a_wrapped_line_goes_on() {
    for text in [
        "She went\nhome early.",
        "I like\nto walk to school with my friends every day.",
        "I met Mr.\nSmith there.",
        "Last summer my brother and his family visited\nLisbon for a week.",
        "It is a well-\nknown fact.",
        "- a list item that is long enough to be wrapped\n  onto a second line",
        "WE WALKED ALONG THE RIVER AND\nTALKED ABOUT OUR OLD FRIENDS\nUNTIL THE LAST TRAIN HOME HAD\nLEFT THE STATION.",
    ] {
        assert_eq!(cut(text), cut(&text.replace('\n', " ")));
        assert_eq!(split(text).len(), 1, "{text:?}");
    }
}

#[test]
fn other_languages_keep_their_words() {
    check(&[
        ("Он живёт на ул. имени Мира. Это я. Да", "Он живёт на ул . имени Мира . | Это я . | Да"),
        ("Она сказала: «Иди.» Мы ушли.", "Она сказала : « Иди . » | Мы ушли ."),
        ("¿Qué tal? Très bien, l'été.", "¿ Qué tal ? | Très bien , l'été ."),
        ("私はコーヒーがすきです。你好！", "私 は コーヒー がすきです 。 | 你 好 !"),
        ("मैं ठीक हूँ। आप कैसे हैं?", "मैं ठीक हूँ । | आप कैसे हैं ?"),
        ("كيف حالك؟ أنا بخير.", "كيف حالك ؟ | أنا بخير ."),
        ("네. 고맙습니다.", "네 . | 고맙습니다 ."),
        ("hi👩‍👩‍👧🇯🇵ok", "hi 👩‍👩‍👧 🇯🇵 ok"),
    ]);
}

#[test]
fn blank_text_has_no_sentences() {
    for text in ["", "\n\r\n", " \t\u{a0}\u{200b}\u{feff}\u{ad}\0"] {
        assert_eq!(split(text), []);
    }
}
