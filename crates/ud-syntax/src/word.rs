/// One word: a line of CoNLL-U less its ID. A column that the file leaves as `_` holds `_`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// The word as written.
    pub form: String,
    /// Its dictionary form.
    pub lemma: String,
    /// Its universal part of speech, such as `NOUN`.
    pub upos: String,
    /// Its part of speech in the treebank's own tag set.
    pub xpos: String,
    /// Its morphological features, such as `Number=Sing|Person=3`.
    pub features: String,
    /// The HEAD column: its head's number counted from 1, 0 for the root, or `None` for `_`.
    pub head: Option<usize>,
    /// Its relation to its head, such as `nsubj:pass`.
    pub relation: String,
    /// The enhanced dependencies.
    pub deps: String,
    /// Anything else, such as `SpaceAfter=No`.
    pub misc: String,
}

impl Word {
    /// A word with no annotation.
    pub fn new(form: impl Into<String>) -> Self {
        let [lemma, upos, xpos, features, relation, deps, misc] = ["_"; 7].map(String::from);
        Self { form: form.into(), lemma, upos, xpos, features, head: None, relation, deps, misc }
    }

    /// The value of a morphological feature: `Sing` for `Number`, say.
    pub fn feature(&self, name: &str) -> Option<&str> {
        self.features.split('|').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// The relation without its subtype: `nsubj` for `nsubj:pass`.
    pub fn base_relation(&self) -> &str {
        self.relation.split_once(':').map_or(&self.relation, |(base, _)| base)
    }

    /// Adds `name=value` to the MISC column, in place of any value that `name` had.
    pub fn set_misc(&mut self, name: &str, value: &str) {
        let is_other = |item: &&str| *item != "_" && item.split('=').next() != Some(name);
        let new = format!("{name}={value}");
        let items: Vec<_> = self.misc.split('|').filter(is_other).chain([&*new]).collect();
        self.misc = items.join("|");
    }
}
