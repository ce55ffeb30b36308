//! Which line endings are only hard wrapping, and which end a paragraph, a title or a list item.

use std::collections::VecDeque;

use crate::normalize::is_blank;

/// Lines that wait to learn whether their paragraph goes on.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    waiting: VecDeque<String>,
    ended: bool,
}

/// A line as typed, with its ending.
#[derive(Debug)]
pub(crate) struct Line {
    pub text: String,
    pub ends_paragraph: bool,
}

impl Layout {
    pub fn push(&mut self, line: &str) {
        self.waiting.push_back(line.to_owned());
    }

    pub fn finish(&mut self) {
        self.ended = true;
    }

    /// The next line, once enough of those after it have come.
    pub fn pop(&mut self) -> Option<Line> {
        if self.waiting.len() < 2 && !self.ended {
            return None;
        }
        let text = self.waiting.pop_front()?;
        let wrapped = self.waiting.front().is_some_and(|next| next.starts_with(char::is_lowercase));
        Some(Line { ends_paragraph: !wrapped || text.chars().all(is_blank), text })
    }
}
