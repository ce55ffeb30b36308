use crate::{SyntaxFeature, Tree, Value, Word};

/// The word's relation to its head, or else that relation's base.
pub struct Relation;

/// The 36 base relations of the English Web Treebank's training set, and its 9 commonest subtypes.
const RELATIONS: &str = "acl acl:relcl advcl advmod amod appos aux aux:pass case cc ccomp compound \
    compound:prt conj cop csubj dep det discourse dislocated expl fixed flat goeswith iobj list \
    mark nmod nmod:desc nmod:poss nmod:unmarked nsubj nsubj:pass nummod obj obl obl:agent \
    obl:unmarked orphan parataxis punct reparandum root vocative xcomp";

impl SyntaxFeature for Relation {
    fn name(&self) -> &str {
        "relation"
    }

    fn columns(&self) -> Vec<&str> {
        RELATIONS.split(' ').collect()
    }

    fn values(&self, tree: &Tree) -> Vec<Value<'_>> {
        let columns = self.columns();
        let find = |relation: &str| columns.iter().copied().find(|known| *known == relation);
        let category = |word: &Word| find(&word.relation).or_else(|| find(word.base_relation()));
        tree.words()
            .iter()
            .map(|word| category(word).map_or(Value::Unknown, Value::Category))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::shown;

    #[test]
    fn a_relation_falls_back_to_its_base_and_then_to_unknown() {
        let words = "all _ 4 det:predet, my _ 4 nmod:poss, ge _ 4 clf, books _ 0 root";
        assert_eq!(shown(&Relation, words), "det nmod:poss unknown root");
    }
}
