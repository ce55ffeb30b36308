use crate::{SyntaxFeature, Tree, Value};

/// How many finite subordinate clauses the word lies in.
pub struct ClauseDepth;

const DEPTHS: [&str; 5] = ["0", "1", "2", "3", "4+"];

impl SyntaxFeature for ClauseDepth {
    fn name(&self) -> &str {
        "clause-depth"
    }

    fn columns(&self) -> Vec<&str> {
        DEPTHS.to_vec()
    }

    fn values(&self, tree: &Tree) -> Vec<Value<'_>> {
        let clipped = |depth: usize| Value::Category(DEPTHS[depth.min(DEPTHS.len() - 1)]);
        tree.clause_depths().into_iter().map(clipped).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::shown;

    #[test]
    fn a_finite_copula_makes_a_clause_and_an_infinitive_does_not() {
        let words = "Say VerbForm=Fin 0 root, it _ 4 nsubj, is VerbForm=Fin 4 cop, \
                     here _ 1 ccomp, to _ 6 mark, help VerbForm=Inf 4 advcl";
        assert_eq!(shown(&ClauseDepth, words), "0 1 1 1 1 1");
    }

    #[test]
    fn depth_is_clipped_at_four() {
        let nested: String =
            (1..=5).map(|head| format!(", say VerbForm=Fin {head} ccomp")).collect();
        assert_eq!(shown(&ClauseDepth, &format!("say _ 0 root{nested}")), "0 1 2 3 4+ 4+");
    }
}
