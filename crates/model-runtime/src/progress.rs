use std::fmt;
use std::sync::Arc;

/// Hears how far long work has come. The default hears nothing.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Listener>>);

type Listener = dyn Fn(Step<'_>) + Send + Sync;

/// How far one piece of work has come. Its last step has `done` equal to `total`.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// What is being done, such as `encoding`.
    pub task: &'a str,
    /// How much is done.
    pub done: u64,
    /// How much there is.
    pub total: u64,
    /// What `done` and `total` count.
    pub unit: Unit,
}

/// What a [`Step`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Bytes of a download.
    Bytes,
    /// Sentences, batches or the like.
    Items,
}

impl Progress {
    /// Calls `listener` at each step, from whichever thread does the work.
    pub fn new(listener: impl Fn(Step<'_>) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    /// Tells the listener that `done` of `total` items are done.
    pub fn report(&self, task: &str, done: usize, total: usize) {
        self.step(Step { task, done: done as u64, total: total as u64, unit: Unit::Items });
    }

    pub(crate) fn step(&self, step: Step<'_>) {
        if let Some(listener) = &self.0 {
            listener(step);
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}
