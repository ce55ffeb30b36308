//! Users' text that stays text in a terminal or a spreadsheet.
//!
//! ```
//! use safe_text::{printable, spreadsheet_cell};
//!
//! assert_eq!(printable("red\u{1b}[31m"), "red\u{fffd}[31m");
//! assert_eq!(spreadsheet_cell(" =1+1"), "' =1+1");
//! assert_eq!(spreadsheet_cell("R:NOUN->VERB"), "R:NOUN->VERB");
//! ```

use std::borrow::Cow;

/// Text that a terminal shows and does not obey: each control character becomes U+FFFD.
pub fn printable(text: &str) -> Cow<'_, str> {
    let commands =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.contains(commands) { text.replace(commands, "\u{fffd}").into() } else { text.into() }
}

/// [Printable](printable) text that a spreadsheet shows and does not run as a formula.
pub fn spreadsheet_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}
