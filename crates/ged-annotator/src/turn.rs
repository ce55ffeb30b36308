use std::sync::Arc;

use learner_text::{Passage, Speaker, TaggedDocument, TaggedText};
use text_input::Location;

use crate::Error;

/// What is annotated at once: a learner's turn, paragraph or line. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Turn {
    tagged: Arc<TaggedText>,
    location: Location,
    writer: Arc<str>,
    /// The whole dialogue or essay, in which this turn is number `position`.
    dialogue: Arc<[Utterance]>,
    position: usize,
}

/// Anyone's turn, without its tags: the context of a later one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Utterance {
    /// Who wrote it, unless the learner did.
    pub speaker: Option<String>,
    /// What they wrote.
    pub text: String,
}

impl Turn {
    /// A turn for each of the [learner's passages](TaggedDocument::learner_passages).
    pub fn all(document: &TaggedDocument) -> Vec<Self> {
        let mut turns = Vec::new();
        for passages in document.texts() {
            let dialogue: Arc<[_]> = passages.iter().map(Utterance::of).collect();
            let writer = passages[0].origin().map_or(document.name().into(), |known| known.group);
            let own = passages.iter().enumerate().filter(|(_, passage)| passage.is_learners());
            turns.extend(own.map(|(position, passage)| Self {
                tagged: Arc::new(passage.tagged().clone()),
                location: passage.location().clone(),
                writer: writer.clone(),
                dialogue: dialogue.clone(),
                position,
            }));
        }
        turns
    }

    /// A turn with nothing before it.
    pub fn alone(tagged: TaggedText) -> Self {
        let location = Location { name: "the text".into(), line: 1 };
        let dialogue = Arc::new([Utterance { speaker: None, text: tagged.text().to_owned() }]);
        let writer = location.name.clone();
        Self { tagged: Arc::new(tagged), location, writer, dialogue, position: 0 }
    }

    /// The text, as a model sees it.
    pub fn text(&self) -> &str {
        self.tagged.text()
    }

    /// The text with the tags that it came with.
    pub fn tagged(&self) -> &TaggedText {
        &self.tagged
    }

    /// Everyone's earlier turns in its dialogue or essay, oldest first.
    pub fn preceding(&self) -> &[Utterance] {
        &self.dialogue[..self.position]
    }

    /// Where it starts.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The `id` of its `<text>`, or else a name made from its file's.
    pub fn writer(&self) -> &str {
        &self.writer
    }

    /// A name that sets it apart from its writer's other turns.
    pub fn name(&self) -> String {
        format!("{}#{}", self.writer, self.position)
    }

    pub(crate) fn with_tagged(&self, tagged: TaggedText) -> Self {
        Self { tagged: Arc::new(tagged), ..self.clone() }
    }

    /// Fails if it has a model's tags, which say nothing of what is right.
    pub(crate) fn check_is_gold(&self) -> Result<(), Error> {
        let is_draft = self.tagged.tags().iter().any(learner_text::Tag::is_draft);
        if is_draft { Err(Error::Draft(self.location.clone())) } else { Ok(()) }
    }

    /// Names this turn in an error about it.
    pub(crate) fn blame(&self, error: impl Into<Error>) -> Error {
        Error::Turn { location: self.location.clone(), source: Box::new(error.into()) }
    }
}

impl Utterance {
    fn of(passage: &Passage) -> Self {
        let speaker = match passage.speaker() {
            Speaker::Learner => None,
            Speaker::Other(name) => Some(name.to_owned()),
        };
        Self { speaker, text: passage.tagged().text().to_owned() }
    }
}
