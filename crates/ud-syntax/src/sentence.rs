use std::fmt::{self, Write};

use crate::Word;

/// A block of CoNLL-U. Its words need not form a [`Tree`](crate::Tree).
///
/// It displays as CoNLL-U, with the blank line that ends it. Comments, multiword tokens (`1-2`)
/// and empty nodes (`8.1`) are not words, and are written back where they were read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence {
    pub(crate) comments: Vec<String>,
    pub(crate) words: Vec<Word>,
    /// Multiword tokens and empty nodes, each with the number of words before it.
    pub(crate) other_lines: Vec<(usize, String)>,
}

impl Sentence {
    /// A sentence of these words.
    pub fn new(words: Vec<Word>) -> Self {
        Self { words, ..Self::default() }
    }

    /// The words.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// The words, to annotate.
    pub fn words_mut(&mut self) -> &mut [Word] {
        &mut self.words
    }

    /// The words as written.
    pub fn forms(&self) -> Vec<&str> {
        self.words.iter().map(|word| &*word.form).collect()
    }

    /// The value of the comment `# name = value`.
    pub fn comment(&self, name: &str) -> Option<&str> {
        let mut pairs = self.comments.iter().filter_map(|line| line[1..].split_once('='));
        pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    }

    /// Adds the comment `# name = value`.
    pub fn add_comment(&mut self, name: &str, value: &str) {
        self.comments.push(format!("# {} = {}", Field(name), Field(value)));
    }

    /// Drops the empty nodes and enhanced dependencies, which a new parse makes stale.
    pub fn drop_enhanced(&mut self) {
        self.other_lines
            .retain(|(_, line)| line.split('\t').next().is_some_and(|id| id.contains('-')));
        self.words.iter_mut().for_each(|word| word.deps = "_".into());
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.comments.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        let mut others = self.other_lines.iter().peekable();
        for (index, word) in self.words.iter().enumerate() {
            while let Some((_, line)) = others.next_if(|(before, _)| *before == index) {
                writeln!(f, "{line}")?;
            }
            let Word { form, lemma, upos, xpos, features, head, relation, deps, misc } = word;
            let head = head.map(|head| head.to_string()).unwrap_or_default();
            write!(f, "{}", index + 1)?;
            for field in [form, lemma, upos, xpos, features, &head, relation, deps, misc] {
                write!(f, "\t{}", Field(field))?;
            }
            writeln!(f)?;
        }
        others.try_for_each(|(_, line)| writeln!(f, "{line}"))?;
        writeln!(f)
    }
}

/// Text that stays in its column, whatever it holds.
struct Field<'a>(&'a str);

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = self.0.split(['\t', '\n', '\r']).filter(|part| !part.is_empty());
        f.write_str(parts.next().unwrap_or("_"))?;
        parts.try_for_each(|part| f.write_char(' ').and_then(|()| f.write_str(part)))
    }
}
