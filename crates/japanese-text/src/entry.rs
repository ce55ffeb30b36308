//! A dictionary's entry, in the terms of Universal Dependencies.

/// The fields after a word's cost. Both dictionaries start with four of tags and two of conjugation.
pub struct Entry<'a> {
    fields: Vec<&'a str>,
}

const CONJUGATION: [(&str, usize); 2] = [("ConjForm", 5), ("ConjType", 4)];

/// IPADIC has no more fields than this, and UniDic has at least 17.
const IPADIC_FIELDS: usize = 9;

impl<'a> Entry<'a> {
    pub fn new(feature: &'a str) -> Self {
        Self { fields: feature.split(',').collect() }
    }

    /// The base form, which an unknown word lacks.
    pub fn lemma(&self) -> Option<&'a str> {
        if self.fields.len() <= IPADIC_FIELDS {
            return self.field(6);
        }
        // UniDic glosses some lemmas, as in `パン-pao`.
        self.field(7)?.split('-').next().filter(|lemma| !lemma.is_empty())
    }

    /// The dictionary's own tag, such as `助詞-格助詞`.
    pub fn xpos(&self) -> String {
        (0..4).filter_map(|index| self.field(index)).collect::<Vec<_>>().join("-")
    }

    /// The FEATS column: how the word conjugates, and into which form.
    pub fn features(&self) -> String {
        let given = CONJUGATION.map(|(name, index)| Some(format!("{name}={}", self.field(index)?)));
        given
            .into_iter()
            .flatten()
            .reduce(|all, next| all + "|" + &next)
            .unwrap_or_else(|| "_".into())
    }

    pub fn upos(&self) -> &'static str {
        let [class, subclass] = [0, 1].map(|index| self.field(index).unwrap_or_default());
        match (class, subclass) {
            ("名詞", "固有名詞") => "PROPN",
            ("名詞", "数" | "数詞") => "NUM",
            ("名詞", "代名詞") | ("代名詞", _) => "PRON",
            ("助動詞", _) | ("動詞" | "形容詞", "非自立" | "接尾") | ("形状詞", "助動詞語幹") => {
                "AUX"
            }
            ("形容詞" | "形状詞", _) | ("名詞", "形容動詞語幹") => "ADJ",
            ("名詞" | "接頭詞" | "接頭辞" | "接尾辞", _) => "NOUN",
            ("動詞", _) => "VERB",
            ("副詞", _) => "ADV",
            ("連体詞", _) => "DET",
            ("接続詞", _) => "CCONJ",
            ("助詞", "接続助詞" | "準体助詞") => "SCONJ",
            ("助詞", "終助詞" | "副助詞／並立助詞／終助詞") => "PART",
            ("助詞", _) => "ADP",
            ("感動詞" | "フィラー", _) => "INTJ",
            ("記号" | "補助記号", "句点" | "読点" | "括弧開" | "括弧閉") => "PUNCT",
            ("記号" | "補助記号", _) => "SYM",
            _ => "X",
        }
    }

    fn field(&self, index: usize) -> Option<&'a str> {
        self.fields.get(index).copied().filter(|field| !matches!(*field, "" | "*"))
    }
}
