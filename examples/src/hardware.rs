//! The arguments of every study that runs a model.

use std::num::NonZeroUsize;

use model_runtime::{Device, Precision, Runtime, set_threads};

#[derive(clap::Args)]
#[command(next_help_heading = "Hardware")]
pub struct Hardware {
    /// cpu, cuda, cuda:N or mps [default: an NVIDIA GPU if there is one, else cpu]
    #[arg(long)]
    device: Option<Device>,
    /// f32, the paper's arithmetic, bf16 or int8 [default: bf16 on a processor that has it, else f32]
    #[arg(long)]
    precision: Option<Precision>,
    /// The most threads that a model computes on [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Hardware {
    /// Sets the process's thread count, and checks that the device is there.
    pub fn start(&self) -> anyhow::Result<Runtime> {
        set_threads(self.threads);
        let runtime = Runtime::new(self.device, self.precision)?;
        Ok(if self.precision.is_some() { runtime } else { runtime.floats() })
    }
}
