//! A flagged sentence as a person reads it.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer as Snippets, Snippet};
use anstream::{AutoStream, ColorChoice};
use ged_detector::{CheckedSentence, Flag, FlagKind, Span, TokenizedSentence};

use super::{Out, Renderer, Written};
use crate::input::Origin;
use crate::io::printable;

/// Lines break near this many characters, so that a terminal does not part words from their marks.
const WIDTH: usize = 72;

pub struct Diagnostics(Snippets);

impl Diagnostics {
    pub fn new() -> Self {
        let colours = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
        let style = if colours { Snippets::styled() } else { Snippets::plain() };
        Self(style.term_width(usize::from(u16::MAX)))
    }
}

impl Renderer for Diagnostics {
    fn sentence(&mut self, out: Out<'_>, origin: &Origin, sentence: CheckedSentence) -> Written {
        write(out, origin, &sentence, &self.0)
    }
}

fn write(out: Out<'_>, origin: &Origin, sentence: &CheckedSentence, style: &Snippets) -> Written {
    let Some(first) = sentence.flags().first() else { return Ok(()) };
    let (shown, words) = lay_out(sentence);
    let marks = sentence.errors().map(|flags| {
        let (first, last) = (&flags[0], &flags[flags.len() - 1]);
        let span = match first.kind() {
            FlagKind::Word => words[first.index()].start..words[last.index()].end,
            FlagKind::Gap => {
                let at = first.index().checked_sub(1).map_or(0, |before| words[before].end);
                at..at
            }
        };
        let score = flags.iter().map(Flag::score).fold(0.0, f32::max);
        let name =
            first.error_type().map(|name| format!("{}, ", printable(name))).unwrap_or_default();
        AnnotationKind::Primary.span(span).label(format!("{} ({name}{score:.2})", first.message()))
    });

    let place = printable(&place_of(first, sentence.text(), origin)).into_owned();
    let snippet = Snippet::source(&shown).line_numbering(false).fold(false).annotations(marks);
    let group = Group::with_title(Level::WARNING.no_name().primary_title(place)).element(snippet);
    Ok(writeln!(out, "{}\n", style.render(&[group]))?)
}

/// The flag's line and column, where the file holds the sentence as text.
fn place_of(flag: &Flag, text: &TokenizedSentence, origin: &Origin) -> String {
    let before = text.typed_span(Span { start: text.span().start, end: flag.span().start });
    let (Some(line), Some(column), Some(before)) = (origin.line, origin.column, before) else {
        return origin.line.map_or_else(|| origin.name(), |line| origin.place(line, None));
    };
    let before = before.replace("\r\n", "\n");
    let lines: Vec<_> = before.split(['\r', '\n']).collect();
    let (breaks, last) = (lines.len() - 1, lines[lines.len() - 1].chars().count());
    origin.place(line + breaks, Some(last + if breaks == 0 { column } else { 1 }))
}

/// The sentence wrapped anew, with each token's bytes in it.
fn lay_out(sentence: &CheckedSentence) -> (String, Vec<std::ops::Range<usize>>) {
    let text = sentence.text();
    let (mut shown, mut words) = (String::new(), Vec::new());
    let (mut column, mut typed_end) = (0, text.span().start);
    for token in text.tokens() {
        let word = text.typed_token(token).replace(['\t', '\r', '\n'], " ");
        let word = printable(&word);
        let length = word.chars().count();
        // Markdown's markup between two tokens is no space.
        let between = text.typed_span(Span { start: typed_end, end: token.span().start });
        if between.is_some_and(|between| between.contains(|c: char| !c.is_ascii_graphic())) {
            let fits = column + 1 + length <= WIDTH;
            shown.push(if fits { ' ' } else { '\n' });
            column = if fits { column + 1 } else { 0 };
        }
        words.push(shown.len()..shown.len() + word.len());
        shown.push_str(&word);
        (column, typed_end) = (column + length, token.span().end);
    }
    (shown, words)
}
