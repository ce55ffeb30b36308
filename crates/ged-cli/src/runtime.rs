//! The arguments of every command that runs a model, and its progress on standard error.

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use ged_detector::{Device, Precision, Progress, Runtime, Step, Unit};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::io;

/// How often a log, which cannot redraw a bar, gets a line about long work.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
#[command(next_help_heading = "Hardware")]
pub struct Args {
    /// cpu, cuda, cuda:N or mps [default: an NVIDIA GPU if there is one, else cpu]
    #[arg(long)]
    device: Option<Device>,
    /// f32, bf16 or int8 [default: the fastest that the processor has; f32 on a GPU]
    #[arg(long)]
    precision: Option<Precision>,
    /// The most threads to compute on [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Args {
    /// Sets the process's thread count, and checks that the device is there.
    pub fn start(&self) -> anyhow::Result<Runtime> {
        ged_detector::set_threads(self.threads);
        Ok(Runtime::new(self.device, self.precision)?)
    }
}

/// A bar on a terminal, and an occasional line anywhere else.
pub fn progress() -> Progress {
    let current = Mutex::new(None::<Meter>);
    Progress::new(move |step| {
        let Ok(mut current) = current.lock() else { return };
        current.take_if(|meter| meter.bar.message() != step.task);
        current.get_or_insert_with(|| Meter::new(step)).show(step);
        current.take_if(|_| step.done >= step.total);
    })
}

struct Meter {
    bar: ProgressBar,
    logged: Instant,
}

impl Meter {
    fn new(step: Step<'_>) -> Self {
        let template = match step.unit {
            Unit::Bytes => "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left",
            Unit::Items => "{msg} {wide_bar} {percent}%, {eta} left",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::new(step.total).with_style(style).with_message(step.task.to_owned());
        // A resumed run starts part-way, which says nothing about its speed.
        bar.set_position(step.done);
        bar.reset_eta();
        Self { bar, logged: Instant::now() }
    }

    fn show(&mut self, step: Step<'_>) {
        self.bar.set_position(step.done);
        if self.logged.elapsed() >= LOG_INTERVAL && !std::io::stderr().is_terminal() {
            self.logged = Instant::now();
            let (percent, left) =
                (100 * step.done / step.total.max(1), HumanDuration(self.bar.eta()));
            io::note(format_args!("{}: {percent}%, {left} left", step.task));
        }
    }
}
