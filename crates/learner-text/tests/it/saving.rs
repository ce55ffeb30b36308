//! However a text was saved or typed, its tokens and sentences are the same.

use crate::examples::cut;

const ESSAY: &str = "A Week Away

Dear Renée,

I'm sorry that I didn't write sooner - we were in São Paulo with Mr. Okafor and I had no time. \
\"It's a well-known café,\" he said, \"but it isn't cheap...\" We paid 12.50 for two coffees, e.g. \
one more than in London or in New York. Can you believe it? The photos are at \
https://photos.example/albums/our-long-week-in-brazil/all and I think Zoë's are the finest.

Next year I want to visit Kraków, Prague and Vienna with Anna, Tom and Maria.If you can come, tell \
me before 3 May. I hope that you and Jean-Luc are well!

Love,

Inés
";

fn wrap(text: &str, width: usize) -> String {
    let mut wrapped = String::new();
    for line in text.lines() {
        let mut used = 0;
        for word in line.split(' ') {
            let len = word.chars().count();
            if used > 0 {
                let fits = used + 1 + len <= width;
                wrapped.push(if fits { ' ' } else { '\n' });
                used = if fits { used + 1 } else { 0 };
            }
            wrapped.push_str(word);
            used += len;
        }
        wrapped.push('\n');
    }
    wrapped
}

#[test]
fn typography_changes_nothing() {
    let clean = cut(ESSAY);
    assert_eq!(clean.matches(" | ").count(), 11);
    for changes in [
        &[("'", "’"), (" \"", " “"), ("\"", "”"), ("...", "…"), (" - ", " – ")][..],
        &[("'", "´"), (" - ", "—"), ("fi", "ﬁ"), (", ", "，"), ("? ", "？")],
        &[("é", "e\u{301}"), ("ã", "a\u{303}"), ("ë", "e\u{308}"), ("ó", "o\u{301}")],
        &[("A Week", "\u{feff}A Week"), ("sooner", "soon\u{ad}er"), ("Tom", "\u{200e}Tom")],
        &[(" ", "\u{a0}")],
        &[(" ", "\t")],
        &[(" ", "  ")],
        &[("\n", "\r\n")],
        &[("\n", "\r")],
        &[("\n\n", "\n")],
    ] {
        let saved =
            changes.iter().fold(ESSAY.to_owned(), |text, (from, to)| text.replace(from, to));
        assert_eq!(cut(&saved), clean, "{changes:?}");
    }
}

#[test]
fn hard_wrapping_changes_nothing() {
    let clean = cut(ESSAY);
    for text in [ESSAY, &ESSAY.replace("\n\n", "\n")] {
        for width in 30..=140 {
            let wrapped = wrap(text, width);
            assert_eq!(cut(&wrapped), clean, "{wrapped}");
            assert_eq!(cut(&wrapped.replace('\n', " \r\n")), clean, "{wrapped}");
        }
    }
}
