//! What a study tells its user while it works, on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use model_runtime::Progress;

/// Unlike `eprintln!`, this does not stop a long study when nobody is listening.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Does some work, and says how long it took.
pub fn timed<T>(what: impl Display, work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    let start = Instant::now();
    work().inspect(|_| note(format_args!("{what}: {:.1} s", start.elapsed().as_secs_f64())))
}

/// A bar, on a terminal only.
pub fn bar() -> Progress {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    Progress::new(move |step| {
        if bar.message() != step.task {
            bar.reset();
            bar.set_message(step.task.to_owned());
        }
        bar.set_length(step.total);
        bar.set_position(step.done);
        if step.done >= step.total {
            bar.finish_and_clear();
        }
    })
}
