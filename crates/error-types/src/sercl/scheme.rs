//! The names of SErCl's types.

use super::{FeatureChange, NO_WORD, Representatives};
use crate::{EditInContext, Operation};

/// The category of an edit in a sentence that has no parse.
const UNPARSED: &str = "UNPARSED";

/// Which label of an edit's [`Representatives`] gives its type.
///
/// Like ERRANT's, a type starts with `M:`, `U:` or `R:`, so scores group by operation and category.
///
/// | Edit | `Pos` | `Relation` | `Feature` |
/// |---|---|---|---|
/// | → *a* | `M:DET` | `M:det` | `M:DET` |
/// | *to* → | `U:ADP` | `U:case` | `U:ADP` |
/// | *quick* → *quickly* | `R:ADJ->ADV` | `R:advmod` | `R:ADJ->ADV` |
/// | *dog* → *dogs* | `R:NOUN` | `R:obj` | `R:NOUN:Number=Sing->Plur` |
///
/// ```
/// use error_types::{Analysis, Sercl};
/// use m2_labels::{Annotator, Edit, Sentence};
/// use ud_syntax::{Reader, StoredParses};
///
/// let conllu = "1\tRun\t_\tVERB\t_\t_\t0\troot\t_\t_\n2\tquick\t_\tADJ\t_\t_\t1\tadvmod\t_\t_\n\n\
///               1\tRun\t_\tVERB\t_\t_\t0\troot\t_\t_\n2\tquickly\t_\tADV\t_\t_\t1\tadvmod\t_\t_\n";
/// let parses: StoredParses =
///     Reader::from_reader(conllu.as_bytes(), "both.conllu").collect::<Result<_, _>>()?;
/// let mut sentence = Sentence::new(["Run", "quick"]);
/// sentence.push(Edit::new(1..2, "R", "quickly", Annotator(0)))?;
///
/// let analysis = Analysis::new([&sentence], Some(&parses))?;
/// let edit = analysis.edits().next().unwrap().context;
/// assert_eq!(Sercl::Pos.error_type(&edit), "R:ADJ->ADV");
/// assert_eq!(Sercl::Relation.error_type(&edit), "R:advmod");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sercl {
    /// The universal part of speech.
    Pos,
    /// The relation to the head, without its subtype.
    Relation,
    /// The part of speech and, where it stays, the morphological features that change, joined by
    /// `+`. Features that only one word has (`_` on the other) count only if no others change.
    Feature,
}

impl Sercl {
    /// The edit's type, which is always valid in M2. Without a parse its category is `UNPARSED`.
    pub fn error_type(self, edit: &EditInContext<'_>) -> String {
        match Representatives::of(edit) {
            Some(words) => self.type_of(&words),
            None => format!("{}:{UNPARSED}", letter(edit.operation())),
        }
    }

    /// The type of the edit that these words stand for.
    pub fn type_of(self, words: &Representatives) -> String {
        let category = match self.labels(words) {
            (NO_WORD, label) | (label, NO_WORD) => label.to_owned(),
            (source, corrected) if source != corrected => format!("{source}->{corrected}"),
            (label, _) => match &self.features(words)[..] {
                [] => label.to_owned(),
                changes => {
                    format!("{label}:{}", Vec::from_iter(changes.iter().map(name)).join("+"))
                }
            },
        };
        // A CoNLL-U file may hold any label, even M2's separator.
        let breaks_m2 = |c: char| c == '|' || c.is_whitespace() || c.is_control();
        format!("{}:{}", letter(words.operation()), category.replace(breaks_m2, "_"))
    }

    /// Whether the edit is a syntactic error in this scheme: it adds, removes or changes a label.
    pub fn is_syntactic(self, words: &Representatives) -> bool {
        let (source, corrected) = self.labels(words);
        source != corrected || !self.features(words).is_empty()
    }

    fn labels(self, words: &Representatives) -> (&str, &str) {
        match self {
            Self::Pos | Self::Feature => words.pos(),
            Self::Relation => words.relation(),
        }
    }

    fn features(self, words: &Representatives) -> Vec<FeatureChange<'_>> {
        let mut changes = if self == Self::Feature { words.feature_changes() } else { Vec::new() };
        // A new verb form brings a mood, a tense and a person along, and is still one change.
        if changes.iter().any(FeatureChange::is_on_both) {
            changes.retain(FeatureChange::is_on_both);
        }
        changes
    }
}

fn name(FeatureChange { name, source, corrected }: &FeatureChange<'_>) -> String {
    format!("{name}={}->{}", source.unwrap_or("_"), corrected.unwrap_or("_"))
}

fn letter(operation: Operation) -> char {
    match operation {
        Operation::Insertion => 'M',
        Operation::Deletion => 'U',
        Operation::Replacement => 'R',
    }
}
