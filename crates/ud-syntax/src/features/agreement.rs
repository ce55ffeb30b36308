use crate::{SyntaxFeature, Tree, Value};

/// Whether an English subject and its finite verb agree in number. Both words get the value.
pub struct Agreement;

impl SyntaxFeature for Agreement {
    fn name(&self) -> &str {
        "agreement"
    }

    fn columns(&self) -> Vec<&str> {
        vec!["none", "agrees", "disagrees"]
    }

    fn values(&self, tree: &Tree) -> Vec<Value<'_>> {
        let mut values = vec![Value::Category("none"); tree.words().len()];
        for head in 0..values.len() {
            let Some(verb) = tree.finite_verb(head).or(bare_verb(tree, head)) else { continue };
            let is_subject =
                |word: &&usize| matches!(&*tree.words()[**word].relation, "nsubj" | "nsubj:pass");
            let Some(&subject) = tree.children(head).iter().find(is_subject) else { continue };
            if let Some(agrees) = agrees(tree, subject, verb) {
                values[subject] = Value::Category(if agrees { "agrees" } else { "disagrees" });
                values[verb] = values[subject].clone();
            }
        }
        values
    }
}

/// A tagger may take the verb of `he go` for an infinitive, though it has no `to` or auxiliary.
fn bare_verb(tree: &Tree, head: usize) -> Option<usize> {
    let words = tree.words();
    let mut children = tree.children(head).iter().map(|&child| &words[child]);
    let is_marked = children.any(|child| child.base_relation() == "aux" || child.form == "to");
    (words[head].feature("VerbForm") == Some("Inf") && !is_marked).then_some(head)
}

/// `None` where either word does not show its number.
fn agrees(tree: &Tree, subject: usize, verb: usize) -> Option<bool> {
    let words = tree.words();
    let is_joined = tree.children(subject).iter().any(|&child| words[child].relation == "conj");
    let (subject, verb) = (&words[subject], &words[verb]);
    let is_you = subject.feature("Person") == Some("2");
    let is_singular = !is_you && !is_joined && subject.feature("Number")? == "Sing";
    let is_i = is_singular && subject.feature("Person") == Some("1");

    // The verb's spelling decides, since a tagger copies its Number from the subject.
    match &*verb.form.to_lowercase() {
        "am" | "'m" => Some(is_i),
        "was" => Some(is_singular),
        "are" | "'re" | "were" => Some(!is_singular),
        _ if verb.feature("Tense") != Some("Pres") && verb.feature("VerbForm") != Some("Inf") => {
            None
        }
        form => Some((form.ends_with('s') && !form.ends_with("ss")) == (is_singular && !is_i)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::shown;

    const PRESENT: &str = "Tense=Pres|VerbForm=Fin";

    #[test]
    fn a_present_verb_must_match_its_subject() {
        for (subject, verb, expected) in [
            ("She Number=Sing|Person=3", "go", "disagrees disagrees"),
            ("She Number=Sing|Person=3", "goes", "agrees agrees"),
            ("I Number=Sing|Person=1", "guess", "agrees agrees"),
            ("You Person=2", "is", "disagrees disagrees"),
            ("Who _", "knows", "none none"),
        ] {
            let words = format!("{subject} 2 nsubj, {verb} {PRESENT} 0 root");
            assert_eq!(shown(&Agreement, &words), expected, "{words}");
        }
    }

    #[test]
    fn a_bare_infinitive_counts_as_present() {
        let bare = "he Number=Sing 2 nsubj, go VerbForm=Inf 0 root";
        assert_eq!(shown(&Agreement, bare), "disagrees disagrees");
        assert_eq!(shown(&Agreement, &format!("{bare}, can VerbForm=Fin 2 aux")), "none none none");
    }

    #[test]
    fn joined_subjects_are_plural_and_the_copula_carries_the_number() {
        let words = format!(
            "Ann Number=Sing 5 nsubj, and _ 3 cc, Bo _ 1 conj, is {PRESENT} 5 cop, late _ 0 root"
        );
        assert_eq!(shown(&Agreement, &words), "disagrees none none disagrees none");
    }
}
