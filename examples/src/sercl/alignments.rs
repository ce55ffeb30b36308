//! TLE's word alignments. The paper counts edits, and these show what counting tokens would give.

use std::path::Path;

use text_input::Lines;
use ud_syntax::Sentence;

use super::tle;

/// What becomes of single tokens in TLE train.
#[derive(Default)]
pub struct AlignedTokens {
    pub added: usize,
    pub deleted: usize,
    pub retagged: usize,
    /// Lines that belong to no sentence.
    pub stray_lines: usize,
    /// Sentences whose line does not name each of their words.
    pub damaged: usize,
}

/// A word of each sentence, by its number from 1; `None` for `X`, which is no word.
type Link = [Option<usize>; 2];

pub fn count(data: &Path) -> anyhow::Result<AlignedTokens> {
    let pairs = tle::pairs(data, "train")?;
    let lines = read(&data.join("tle/en_esl-ud-train.conllu.align"))?;
    let (mut lines, mut tokens) = (&lines[..], AlignedTokens::default());
    for (done, pair) in pairs.iter().enumerate() {
        if let [first, second, ..] = lines
            && lines.len() > pairs.len() - done
            && !fits(first, pair)
            && fits(second, pair)
        {
            tokens.stray_lines += 1;
            lines = &lines[1..];
        }
        let Some(links) = lines.split_off_first().filter(|links| fits(links, pair)) else {
            tokens.damaged += 1;
            continue;
        };
        let tag = |side: usize, number: usize| &pair[side].words()[number - 1].upos;
        for link in links {
            match *link {
                [None, _] => tokens.added += 1,
                [_, None] => tokens.deleted += 1,
                [Some(from), Some(to)] => {
                    tokens.retagged += usize::from(tag(0, from) != tag(1, to))
                }
            }
        }
    }
    Ok(tokens)
}

fn read(path: &Path) -> anyhow::Result<Vec<Vec<Link>>> {
    let (mut lines, mut read) = (Lines::from_path(path)?, Vec::new());
    while let Some(line) = lines.next_line()? {
        let ends = line.text().split_whitespace().filter_map(|link| link.split_once('-'));
        read.push(ends.map(|(from, to)| [from.parse().ok(), to.parse().ok()]).collect());
    }
    Ok(read)
}

/// Whether the links name each word of both sentences once.
fn fits(links: &[Link], pair: &[Sentence; 2]) -> bool {
    pair.iter().enumerate().all(|(side, sentence)| {
        let mut numbers = Vec::from_iter(links.iter().filter_map(|link| link[side]));
        numbers.sort_unstable();
        numbers.into_iter().eq(1..=sentence.words().len())
    })
}
