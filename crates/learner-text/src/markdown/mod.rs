//! The prose of a Markdown document, with offsets into the document as typed.

mod prose;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use self::prose::{Cursor, Prose};
use crate::TokenizedSentence;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    .union(Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM);

/// Cuts the prose of a Markdown document into sentences and tokens. Offsets point into `text`.
///
/// Markup, link targets and blocks of code or HTML give no tokens. Code, a formula or an image
/// inside a sentence is one token, which a model sees as a name and which is
/// [exempt](TokenizedSentence::is_exempt) from flags.
///
/// ```
/// let text = "# Notes\n\nRun `ls -l` as [the guide](a.html) **say**.";
/// let sentence = learner_text::split_markdown(text).remove(1);
/// let typed: Vec<_> = sentence.tokens().iter().map(|token| &text[token.span().bytes()]).collect();
/// assert_eq!(typed, ["Run", "`ls -l`", "as", "the", "guide", "say", "."]);
/// assert!(sentence.is_exempt(m2_labels::Position::Word(1)));
/// ```
pub fn split_markdown(text: &str) -> Vec<TokenizedSentence> {
    let body = with_line_feeds(text.trim_start_matches('\u{feff}'));
    let mark = text.len() - body.len();
    let mut events = Parser::new_ext(&body, EXTENSIONS).into_offset_iter();
    let (mut prose, mut cursor, mut sentences) = (Prose::default(), Cursor::new(text), Vec::new());
    let (mut items, mut in_html_code) = (0, false);

    while let Some((event, typed)) = events.next() {
        let typed = mark + typed.start..mark + typed.end;
        match event {
            Event::Text(_) if in_html_code => prose.push_code(typed),
            Event::Text(read) => prose.push_text(&read, typed, text),
            Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_) => prose.push_code(typed),
            Event::SoftBreak => prose.push_text(" ", typed, text),
            Event::HardBreak => prose.push_text("\n", typed, text),
            Event::InlineHtml(tag) => match &*html_name(&tag) {
                "br" => prose.push_text("\n", typed, text),
                "code" | "kbd" | "samp" | "tt" | "var" => in_html_code = !tag.starts_with("</"),
                "img" => prose.push_code(typed),
                _ => {}
            },
            Event::Start(
                Tag::Image { .. }
                | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. },
            ) => {
                skip_content(&mut events);
                prose.push_code(typed);
            }
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::MetadataBlock(_)) => {
                skip_content(&mut events);
                prose.finish(&mut cursor, &mut sentences);
                // A sentence may run into the block, and on after it.
                open_last(&mut sentences);
                prose.follow_code();
            }
            Event::Start(tag) if !is_inline(tag.to_end()) => {
                prose.finish(&mut cursor, &mut sentences);
                if matches!(tag, Tag::List(_)) {
                    open_last(&mut sentences);
                }
                items += usize::from(tag == Tag::Item);
            }
            Event::End(tag) if !is_inline(tag) => {
                prose.finish(&mut cursor, &mut sentences);
                if items > 0 || matches!(tag, TagEnd::Heading(_) | TagEnd::TableCell) {
                    open_last(&mut sentences);
                }
                items -= usize::from(tag == TagEnd::Item);
                in_html_code = false;
            }
            Event::Rule => prose.finish(&mut cursor, &mut sentences),
            _ => {}
        }
    }
    sentences
}

/// The parser does not end a line at every lone CR. An LF in its place moves no offset.
fn with_line_feeds(text: &str) -> String {
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}

/// Passes the end of the element that has just started.
fn skip_content<'a, T>(events: &mut impl Iterator<Item = (Event<'a>, T)>) {
    let mut depth = 1;
    while depth > 0 {
        match events.next() {
            Some((Event::Start(_), _)) => depth += 1,
            Some((Event::End(_), _)) | None => depth -= 1,
            Some(_) => {}
        }
    }
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link)
}

fn html_name(tag: &str) -> String {
    let name = tag.trim_start_matches(['<', '/']).chars().take_while(char::is_ascii_alphanumeric);
    name.map(|c| c.to_ascii_lowercase()).collect()
}

/// The last sentence needs no full stop.
fn open_last(sentences: &mut [TokenizedSentence]) {
    if let Some(last) = sentences.last_mut() {
        last.exempt(m2_labels::Position::Gap(last.tokens().len()));
    }
}
