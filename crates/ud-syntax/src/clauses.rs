//! Finite subordinate clauses.

use crate::{Tree, Word};

impl Tree {
    /// The word that makes a clause finite: the first auxiliary or copula of `head` that has
    /// `VerbForm=Fin`, or else `head` itself if it has.
    pub fn finite_verb(&self, head: usize) -> Option<usize> {
        let words = self.words();
        let children = self.children(head).iter().copied();
        let auxiliaries =
            children.filter(|&child| matches!(words[child].base_relation(), "aux" | "cop"));
        let is_finite = |word: &Word| word.feature("VerbForm") == Some("Fin");
        auxiliaries.chain([head]).find(|&word| words.get(word).is_some_and(is_finite))
    }

    /// Whether the word heads a finite `advcl`, `acl:relcl`, `ccomp` or `csubj` of any subtype.
    pub fn heads_finite_subordinate_clause(&self, word: usize) -> bool {
        let is_subordinate = |word: &Word| {
            matches!(&*word.relation, "advcl" | "acl:relcl" | "ccomp")
                || word.base_relation() == "csubj"
        };
        self.words().get(word).is_some_and(is_subordinate) && self.finite_verb(word).is_some()
    }

    /// Whether any word [heads one](Self::heads_finite_subordinate_clause).
    pub fn has_finite_subordinate_clause(&self) -> bool {
        (0..self.words().len()).any(|word| self.heads_finite_subordinate_clause(word))
    }

    /// For each word, how many finite subordinate clauses it lies in.
    pub fn clause_depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.words().len()];
        for &word in self.top_down() {
            let above = self.head(word).map_or(0, |head| depths[head]);
            depths[word] = above + usize::from(self.heads_finite_subordinate_clause(word));
        }
        depths
    }
}
