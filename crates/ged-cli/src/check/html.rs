//! One self-contained page for a teacher. It has no script, and its policy would run none.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Seek, Write};
use std::mem;

use ged_detector::{CheckedSentence, Flag, FlagKind, Span, TokenizedSentence};
use safe_text::html;
use tempfile::SpooledTempFile;

use super::{Out, Renderer, Written, count};
use crate::input::Origin;

const STYLE: &str = include_str!("page.css");

/// How many errors have each message and type.
type Counts = BTreeMap<(String, String), usize>;

/// The counts go first on the page and are known last, so the rest waits until the end.
pub struct Page {
    essays: Spool,
    index: Spool,
    notes: Spool,
    counts: Counts,
    finished: usize,
    essay: Essay,
}

#[derive(Default)]
struct Essay {
    /// What opens its section, until that is written.
    opening: Option<String>,
    /// Absent where the input is tokens, whose sentences are shown one a line.
    text: Option<String>,
    /// How many bytes of the text are written.
    shown: usize,
    words: usize,
    errors: usize,
    counts: Counts,
    failure: Option<String>,
}

/// HTML that waits in memory while it is small, and then in a temporary file.
struct Spool(BufWriter<SpooledTempFile>);

impl Spool {
    fn new() -> Self {
        Self(BufWriter::new(tempfile::spooled_tempfile(4 << 20)))
    }

    fn drain_into(&mut self, out: Out<'_>) -> io::Result<()> {
        let mut waiting = mem::replace(self, Self::new()).0.into_inner()?;
        waiting.rewind()?;
        io::copy(&mut waiting, out).map(drop)
    }
}

impl Page {
    pub fn new() -> Self {
        let [essays, index, notes] = [(); 3].map(|()| Spool::new());
        Self { essays, index, notes, counts: Counts::new(), finished: 0, essay: Essay::default() }
    }
}

impl Renderer for Page {
    fn start(&mut self, origin: &Origin, text: Option<String>) {
        let (number, title) = (self.finished + 1, title(origin));
        let opening = format!(
            r#"<section class="essay" id="e{number}"><h2>{title}</h2><div><div class="text">"#
        );
        self.essay = Essay { opening: Some(opening), text, ..Essay::default() };
    }

    fn sentence(&mut self, _: Out<'_>, _: &Origin, sentence: CheckedSentence) -> Written {
        let (essay, body, text) = (&mut self.essay, &mut self.essays.0, sentence.text());
        write!(body, "{}", essay.opening.take().unwrap_or_default())?;
        let (typed, base) = match &essay.text {
            Some(whole) => (whole.as_str(), 0),
            None => (text.typed(), text.span().start.bytes),
        };
        let words =
            text.tokens().iter().filter(|token| token.text().starts_with(char::is_alphanumeric));
        essay.words += words.count();
        for flags in sentence.errors() {
            let (first, last) = (&flags[0], &flags[flags.len() - 1]);
            let (start, end) = (first.bytes().start - base, last.bytes().end - base);
            essay.errors += 1;
            let (number, note) = (essay.errors, format!("e{}-{}", self.finished + 1, essay.errors));
            let (message, name) =
                (html(&first.message()), html(first.error_type().unwrap_or_default()));
            write!(
                body,
                r#"{}<mark class="{}" tabindex="0" aria-describedby="{note}" data-message="{message}">{}<sup data-number="{number}"></sup></mark>"#,
                html(&typed[essay.shown..start]),
                if first.kind() == FlagKind::Gap { "gap" } else { "word" },
                html(&typed[start..end]),
            )?;
            essay.shown = end;
            writeln!(
                self.notes.0,
                r#"<li id="{note}"><b><bdi>{}</bdi></b>: {message} <small>{name} {:.0}%</small></li>"#,
                html(&quotation(text, first, last)),
                100.0 * flags.iter().map(Flag::score).fold(0.0, f32::max),
            )?;
            *essay.counts.entry((message, name)).or_default() += 1;
        }
        if essay.text.is_none() {
            writeln!(body, "{}", html(&typed[mem::take(&mut essay.shown)..]))?;
        }
        Ok(())
    }

    fn error(&mut self, _: Out<'_>, _: &Origin, error: String) -> Written {
        self.essay.failure.get_or_insert(error);
        Ok(())
    }

    fn end(&mut self, _: Out<'_>, origin: &Origin, warning: Option<&str>) -> Written {
        let Essay { opening, text, shown, words, errors, counts, failure } =
            mem::take(&mut self.essay);
        if origin.record.is_some() && origin.id().is_none() && text.as_deref() == Some("") {
            // A blank line or row is nobody's essay.
            return Ok(());
        }
        self.finished += 1;
        let (body, rest) = (&mut self.essays.0, html(&text.unwrap_or_default()[shown..]));
        writeln!(body, "{}{rest}</div><aside>", opening.unwrap_or_default())?;
        let problems = [("not fully checked", failure.as_deref()), ("another language?", warning)];
        let mut remarks = String::new();
        for (remark, problem) in problems {
            let Some(problem) = problem else { continue };
            writeln!(body, r#"<p class="problem"><b>{remark}</b><br>{}</p>"#, html(problem))?;
            remarks += &format!(r#" <small class="problem">{remark}</small>"#);
        }
        let types = ranked(&counts).filter(|(_, name, _)| !name.is_empty());
        let types: Vec<_> = types.map(|(_, name, times)| format!("{name}&nbsp;{times}")).collect();
        let total = format!("{} in {}", count(errors, "likely error"), count(words, "word"));
        writeln!(body, "<p>{total}<br><small>{}</small></p><ol>", types.join(", "))?;
        self.notes.drain_into(body)?;
        writeln!(body, "</ol></aside></div></section>")?;
        writeln!(
            self.index.0,
            r##"<tr><td><a href="#e{}">{}</a>{remarks}</td><td>{words}</td><td>{errors}</td></tr>"##,
            self.finished,
            title(origin),
        )?;
        counts.into_iter().for_each(|(kind, times)| *self.counts.entry(kind).or_default() += times);
        Ok(())
    }

    fn finish(&mut self, out: Out<'_>) -> Written {
        let errors = count(self.counts.values().sum(), "likely error");
        let title = format!("{errors} in {}", count(self.finished, "essay"));
        writeln!(
            out,
            r#"<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}</style></head><body><main>
<h1>{title}</h1>
<p>A model made these marks: some will be wrong, and it misses errors too. A highlight is a word to
check, a caret is a gap, and a percentage says how sure the model is. Point at a mark, or reach it
with Tab, to read its message.</p>
<div class="overview"><section><h2>By type</h2>
<table id="types"><thead><tr><th>Message</th><th>Type</th><th>Errors</th></tr></thead><tbody>"#
        )?;
        for (message, name, times) in ranked(&self.counts) {
            writeln!(
                out,
                "<tr><td>{message}</td><td><small>{name}</small></td><td>{times}</td></tr>"
            )?;
        }
        writeln!(
            out,
            r#"</tbody></table></section><nav><h2>By essay</h2>
<table><thead><tr><th>Essay</th><th>Words</th><th>Errors</th></tr></thead><tbody>"#
        )?;
        self.index.drain_into(out)?;
        writeln!(out, "</tbody></table></nav></div>")?;
        self.essays.drain_into(out)?;
        Ok(writeln!(out, "</main></body></html>")?)
    }
}

/// The essay's id, or else where it was read, as HTML.
fn title(origin: &Origin) -> String {
    html(&origin.id().map_or_else(|| origin.name(), ToString::to_string))
}

/// The flagged words, or the words around a gap.
fn quotation(text: &TokenizedSentence, first: &Flag, last: &Flag) -> String {
    let word = |index: Option<usize>| Some(text.typed_token(text.tokens().get(index?)?));
    let quoted = match first.kind() {
        FlagKind::Word => {
            vec![text.typed_span(Span { start: first.span().start, end: last.span().end })]
        }
        FlagKind::Gap => {
            vec![word(first.index().checked_sub(1)), Some("^"), word(Some(first.index()))]
        }
    };
    quoted.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Each message with its type and count, the most frequent first.
fn ranked(counts: &Counts) -> impl Iterator<Item = (&str, &str, usize)> {
    let mut rows: Vec<_> =
        counts.iter().map(|((message, name), &times)| (&**message, &**name, times)).collect();
    rows.sort_by_key(|&(_, _, times)| Reverse(times));
    rows.into_iter()
}
