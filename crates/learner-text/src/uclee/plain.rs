//! Plain text with inline tags, where a learner's `<` and `&` need no escape.

use std::collections::HashSet;

use quick_xml::escape::unescape;

use super::markup::{is_code, is_name_character, is_tag_name};

/// The longest escape is `&#x10FFFF;`.
const LONGEST_ESCAPE: usize = 10;

/// The line as XML content: every `<`, `>` and `&` that is not markup is escaped.
pub(super) fn as_xml(line: &str) -> String {
    let closed: HashSet<_> = line.split("</").skip(1).map(leading_name).collect();
    let mut opened = HashSet::new();
    let (mut xml, mut rest) = (String::with_capacity(line.len()), line);
    // The quotation mark that is open inside a tag, or a space between attributes.
    let mut in_tag = None;
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        match (c, in_tag) {
            ('&', _) if !starts_with_escape(rest) => xml.push_str("&amp;"),
            ('<', None) if starts_tag(after, &closed, &mut opened) => {
                in_tag = Some(' ');
                xml.push(c);
            }
            ('<', None | Some('"' | '\'')) => xml.push_str("&lt;"),
            ('\u{a0}', Some(' ')) => xml.push(' '),
            ('>', None) => xml.push_str("&gt;"),
            _ => {
                in_tag = match (c, in_tag) {
                    ('>', Some(' ')) => None,
                    ('"' | '\'', Some(' ')) => Some(c),
                    (_, Some(quote)) if c == quote => Some(' '),
                    _ => in_tag,
                };
                xml.push(c);
            }
        }
        rest = after;
    }
    xml
}

fn leading_name(text: &str) -> &str {
    &text[..text.find(|c| !is_name_character(c)).unwrap_or(text.len())]
}

/// Whether what follows a `<` is meant as a tag, well written or not: it has `corr`, or a name in
/// capitals that the line closes.
fn starts_tag<'a>(after: &'a str, closed: &HashSet<&str>, opened: &mut HashSet<&'a str>) -> bool {
    if let Some(name) = after.strip_prefix('/').map(leading_name) {
        return is_code(name) || opened.contains(name);
    }
    let name = leading_name(after);
    let value = after[name.len()..].trim_start().strip_prefix("corr");
    let corrects = value.is_some_and(|value| value.trim_start().starts_with('='));
    let is_tag = is_tag_name(name) && corrects || is_code(name) && closed.contains(name);
    if is_tag {
        opened.insert(name);
    }
    is_tag
}

fn starts_with_escape(text: &str) -> bool {
    let end = text.bytes().take(LONGEST_ESCAPE).position(|byte| byte == b';');
    end.is_some_and(|end| unescape(&text[..=end]).is_ok())
}
