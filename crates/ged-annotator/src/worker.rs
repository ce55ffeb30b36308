//! The one thread that owns an annotator's tensors, and the seam between it and the methods.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use learner_text::TaggedText;

use crate::llm::Llm;
use crate::model::MethodManifest;
use crate::tagger::Tagger;
use crate::{AnnotatorModel, Error, Faults, LoadOptions, Turn};

/// A method at work.
pub(crate) trait Annotate {
    /// The text of each turn with the method's own tags, each of which has a confidence.
    /// The tags that the turns came with must play no part.
    fn annotate(&self, turns: &[Turn]) -> Answer;
}

fn load(model: &AnnotatorModel, options: &LoadOptions) -> Result<Box<dyn Annotate>, Error> {
    Ok(match &model.0.manifest.method {
        MethodManifest::Tagger(manifest) => Box::new(Tagger::load(manifest, model, options)?),
        MethodManifest::Llm(manifest) => Box::new(Llm::load(manifest, model, options)?),
    })
}

#[derive(Default)]
pub(crate) struct Drafts {
    pub tagged: Vec<TaggedText>,
    /// Only a language model can break the rules.
    pub faults: Option<Faults>,
}

type Answer = Result<Drafts, Error>;
type Call = (Vec<Turn>, Sender<Answer>);

/// Stops the thread when dropped, and waits for it: libtorch must not run while a process exits.
#[derive(Debug)]
pub(crate) struct Worker(Option<(Sender<Call>, JoinHandle<()>)>);

impl Worker {
    pub fn start(model: &AnnotatorModel, options: &LoadOptions) -> Result<Self, Error> {
        let (model, options) = (model.clone(), options.clone());
        let ((calls, waiting), (report, loaded)) = (mpsc::channel::<Call>(), mpsc::channel());
        let run = move || match load(&model, &options) {
            Ok(method) => {
                let _ = report.send(Ok(()));
                for (turns, answer) in waiting {
                    // `tch` panics when a device runs out of memory. That fails one call only.
                    let outcome = panic::catch_unwind(AssertUnwindSafe(|| method.annotate(&turns)));
                    let _ = answer.send(outcome.unwrap_or_else(|panic| {
                        let cause = panic.downcast().map_or("libtorch failed".into(), |text| *text);
                        Err(Error::Inference(cause))
                    }));
                }
            }
            Err(error) => drop(report.send(Err(error))),
        };
        let thread = thread::Builder::new().name("ged-annotator".into()).spawn(run);
        let worker = Self(Some((calls, thread.map_err(Error::Thread)?)));
        loaded.recv().map_err(|_| stopped())?.map(|()| worker)
    }

    pub fn annotate(&self, turns: &[Turn]) -> Answer {
        let (answer, answered) = mpsc::channel();
        let (calls, _) = self.0.as_ref().ok_or_else(stopped)?;
        calls.send((turns.to_vec(), answer)).map_err(|_| stopped())?;
        answered.recv().map_err(|_| stopped())?
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some((calls, thread)) = self.0.take() {
            drop(calls);
            let _ = thread.join();
        }
    }
}

fn stopped() -> Error {
    Error::Inference("its thread has stopped".into())
}
