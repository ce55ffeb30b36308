//! Users' text that stays text in a terminal, a spreadsheet or a page.
//!
//! ```
//! use safe_text::{html, printable, spreadsheet_cell};
//!
//! assert_eq!(printable("red\u{1b}[31m"), "red\u{fffd}[31m");
//! assert_eq!(spreadsheet_cell(" =1+1"), "' =1+1");
//! assert_eq!(spreadsheet_cell("R:NOUN->VERB"), "R:NOUN->VERB");
//! assert_eq!(html("<a b=\"&\">\n\u{7}"), "&lt;a b=&quot;&amp;&quot;&gt;\n\u{fffd}");
//! ```

use std::borrow::Cow;

/// Text that a terminal shows and does not obey: each control character becomes U+FFFD.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(commands) { text.replace(commands, "\u{fffd}").into() } else { text.into() }
}

/// [Printable](printable) text that a spreadsheet shows and does not run as a formula.
pub fn spreadsheet_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}

/// [Printable](printable) text, with its tabs and line breaks, for an HTML element or a quoted
/// attribute.
pub fn html(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            '\t' | '\n' | '\r' => escaped.push(c),
            _ if c.is_control() && c.is_whitespace() => escaped.push('\n'),
            _ => escaped.push(if commands(c) { '\u{fffd}' } else { c }),
        }
    }
    escaped
}

fn commands(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
