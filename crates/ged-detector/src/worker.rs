//! The one thread that owns a detector's tensors. It batches whatever is waiting, with no timer.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use bart_features::PieceTokenizer;

use crate::scorer::{Input, Scored, Scorer};
use crate::{DetectorModel, Error, LoadOptions, TokenizedSentence};

/// A batch closes at this many pieces: enough for long runs of equal length, and about a second.
pub const BATCH_PIECES: usize = 8192;

type Answer = Result<Scored, Error>;

/// Stops the thread when dropped, and waits for it: libtorch must not run while a process exits.
pub struct Worker {
    pub queue: Queue,
    stopping: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

/// Hands sentences to the thread. Callers cut their own pieces, so that it does nothing but compute.
#[derive(Clone)]
pub struct Queue {
    tokenizer: Option<PieceTokenizer>,
    /// The jobs of one call arrive together, so that they share a batch.
    jobs: Sender<Vec<Job>>,
}

struct Job {
    input: Input,
    answer: mpsc::SyncSender<Answer>,
}

/// A sentence's scores, once the thread has come to it.
pub struct Pending {
    receiver: Receiver<Answer>,
    arrived: Option<Answer>,
}

impl Worker {
    pub fn start(model: &DetectorModel, options: &LoadOptions) -> Result<Self, Error> {
        let (model, options) = (model.clone(), options.clone());
        let ((jobs, waiting), (report, loaded)) = (mpsc::channel(), mpsc::channel());
        let stopping = Arc::new(AtomicBool::new(false));
        let stop = Arc::clone(&stopping);
        // It loads there too, because each thread that touches libtorch keeps memory of its own.
        let run = move || match Scorer::load(&model, &options) {
            Ok(scorer) => {
                drop(model);
                let _ = report.send(Ok(scorer.tokenizer().cloned()));
                serve(&scorer, &waiting, &stop);
            }
            Err(error) => drop(report.send(Err(error))),
        };
        let thread =
            thread::Builder::new().name("ged-detector".into()).spawn(run).map_err(Error::Thread)?;
        let tokenizer = loaded.recv().map_err(|_| stopped())??;
        Ok(Self { queue: Queue { tokenizer, jobs }, stopping, thread: Some(thread) })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stopping.store(true, Ordering::Relaxed);
        let _ = self.queue.jobs.send(Vec::new());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(scorer: &Scorer, calls: &Receiver<Vec<Job>>, stopping: &AtomicBool) {
    let mut waiting = VecDeque::new();
    loop {
        if waiting.is_empty() {
            let Ok(call) = calls.recv() else { return };
            waiting.extend(call);
        }
        waiting.extend(calls.try_iter().flatten());
        if stopping.load(Ordering::Relaxed) {
            return;
        }
        let (mut sentences, mut answers, mut size) = (Vec::new(), Vec::new(), 0);
        while size < BATCH_PIECES
            && let Some(job) = waiting.pop_front()
        {
            size += job.input.size();
            sentences.push(job.input);
            answers.push(job.answer);
        }
        // A caller that has gone no longer wants its answer.
        match score(scorer, sentences) {
            Ok(scores) => {
                answers.iter().zip(scores).for_each(|(to, scores)| drop(to.send(Ok(scores))))
            }
            Err(cause) => {
                answers.iter().for_each(|to| drop(to.send(Err(Error::Inference(cause.clone())))))
            }
        }
    }
}

/// `tch` panics when a device runs out of memory. That fails one batch, and not the detector.
fn score(scorer: &Scorer, sentences: Vec<Input>) -> Result<Vec<Scored>, Arc<str>> {
    match panic::catch_unwind(AssertUnwindSafe(|| scorer.score(sentences))) {
        Ok(Ok(scores)) => Ok(scores),
        Ok(Err(Error::Inference(cause))) => Err(cause),
        Ok(Err(error)) => Err(error.to_string().into()),
        Err(panic) => {
            Err(panic.downcast_ref::<String>().map_or("libtorch failed", |text| text).into())
        }
    }
}

fn stopped() -> Error {
    Error::Inference("its thread has stopped".into())
}

impl Queue {
    pub fn prepare(&self, text: TokenizedSentence) -> Result<Input, Error> {
        Input::new(text, self.tokenizer.as_ref())
    }

    pub fn submit(&self, sentences: impl IntoIterator<Item = Input>) -> Vec<Pending> {
        let job = |input| {
            let (answer, receiver) = mpsc::sync_channel(1);
            (Job { input, answer }, Pending { receiver, arrived: None })
        };
        let (jobs, pending) = sentences.into_iter().map(job).unzip();
        // If the thread has stopped, waiting says so.
        let _ = self.jobs.send(jobs);
        pending
    }
}

impl Pending {
    pub fn is_ready(&mut self) -> bool {
        self.arrived = self.arrived.take().or_else(|| self.receiver.try_recv().ok());
        self.arrived.is_some()
    }

    pub fn wait(self) -> Answer {
        self.arrived.unwrap_or_else(|| self.receiver.recv().map_err(|_| stopped())?)
    }
}
