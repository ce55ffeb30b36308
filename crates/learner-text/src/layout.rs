//! Which line endings are only hard wrapping, and which end a paragraph, a title or a list item.
//!
//! A wrapper ends a line only when the next word does not fit. The width that it had to fit is
//! taken from the lines around, and the words on both sides of the ending settle what is left.

use std::collections::VecDeque;

use crate::outline::{End, Outline, Start, WIDEST_WRAP};

/// How many lines before and after a line are compared with it.
const NEIGHBOURS: usize = 4;

/// Lines that are all narrower than this are an address or a list.
const NARROWEST_WRAP: usize = 18;

/// Below this width, one full line is no sign of wrapping.
const USUAL_WRAP: usize = 35;

/// Holds lines back until it is known whether their paragraph goes on.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// Each line with its outline, which a blank line lacks.
    waiting: VecDeque<(String, Option<Outline>)>,
    /// The last lines that were given out, back to a blank one.
    behind: VecDeque<Outline>,
    /// How the open paragraph started, if one is open.
    paragraph: Option<Start>,
    finished: bool,
}

/// A line as typed, with its ending.
#[derive(Debug)]
pub(crate) struct Line {
    pub text: String,
    pub ends_paragraph: bool,
}

impl Layout {
    pub fn push(&mut self, line: &str) {
        self.waiting.push_back((line.to_owned(), Outline::of(line)));
    }

    pub fn finish(&mut self) {
        self.finished = true;
    }

    /// The next line, once enough of those after it have come.
    pub fn pop(&mut self) -> Option<Line> {
        let ahead = self.waiting.iter().take(NEIGHBOURS + 1).map_while(|(_, outline)| *outline);
        let in_block = ahead.clone().count();
        if in_block == self.waiting.len() && in_block <= NEIGHBOURS && !self.finished {
            return None;
        }
        let wrapped = in_block > 1 && {
            let lines: Vec<_> = self.behind.iter().copied().chain(ahead).collect();
            is_wrapped(&lines, self.behind.len(), self.paragraph)
        };
        let (text, outline) = self.waiting.pop_front()?;
        self.paragraph = self.paragraph.or(outline.map(|line| line.start)).filter(|_| wrapped);
        match outline {
            Some(line) => self.behind.push_back(line),
            None => self.behind.clear(),
        }
        if self.behind.len() > NEIGHBOURS {
            self.behind.pop_front();
        }
        Some(Line { text, ends_paragraph: !wrapped })
    }
}

/// Whether the paragraph of `lines[at]` goes on in the line after it. If it began on an earlier
/// line, `paragraph` says how.
fn is_wrapped(lines: &[Outline], at: usize, paragraph: Option<Start>) -> bool {
    let (line, next) = (&lines[at], &lines[at + 1]);
    let widths = lines.iter().filter(|line| !line.is_one_word).map(|line| line.width);
    let margin = widths.max().unwrap_or(0);
    let reach = |line: &Outline, next: &Outline| line.width + 1 + next.first_word_width;
    // Proportional fonts, and wrappers that balance their lines, stop short of the margin.
    let is_full = |line, next| margin <= WIDEST_WRAP && reach(line, next) * 8 > margin * 7;
    let full = is_full(line, next);
    let overflows = reach(line, next) > margin;
    let short = reach(line, next) * 2 <= margin;
    let stop_follows = lines[at + 1..].iter().any(|line| line.has_stop);
    let signs = lines.array_windows().enumerate().map(|(index, [line, next])| match next.start {
        _ if index == at || line.end == End::Stop || !is_full(line, next) => 0,
        Start::Dependent | Start::Lowercase => 2,
        // Text in capitals, or in a script without them, shows wrapping only by its even lines.
        Start::Other if stop_follows => 1,
        _ => 0,
    });
    let others_wrap = margin >= NARROWEST_WRAP && signs.sum::<usize>() >= 2;
    let first = paragraph.unwrap_or(line.start);

    match (line.end, next.start) {
        (_, Start::Bullet) => false,
        (End::Colon, Start::Marker) => false,
        (_, Start::Marker) => {
            overflows && others_wrap && !matches!(first, Start::Bullet | Start::Marker)
        }
        // The sentence rules decide, as they would after a space.
        (End::Stop, next) => full || matches!(next, Start::Dependent | Start::Lowercase),
        (_, Start::Dependent) | (End::Unfinished, Start::Lowercase) => true,
        (End::Unfinished, Start::Other) => !short,
        (End::Colon, Start::Lowercase) => full && margin >= NARROWEST_WRAP,
        (_, Start::Lowercase) => {
            let listed =
                margin < NARROWEST_WRAP && (line.is_one_word || line.start == Start::Lowercase);
            let stands_alone = margin > WIDEST_WRAP || short || listed;
            paragraph.is_some() || !stands_alone
        }
        (_, Start::Opener) => overflows && others_wrap,
        (_, Start::Other) => full && (others_wrap || margin >= USUAL_WRAP && stop_follows),
    }
}
