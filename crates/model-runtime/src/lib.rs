//! What every model on libtorch needs: a device and precision, files from the hub, weights,
//! linear layers and an optimiser.
//!
//! ```
//! use model_runtime::{Linear, Runtime, seeded};
//! use tch::Tensor;
//!
//! let runtime = Runtime::default();
//! let layer = Linear::random(4, 2, &mut seeded(13, 0), runtime);
//! assert_eq!(layer.forward(&Tensor::ones([3, 4], runtime.options())).size(), [3, 2]);
//! ```

mod adamw;
mod error;
mod hub;
mod linear;
mod mapped;
mod onednn;
mod packed;
mod progress;
mod random;
mod runtime;
mod weights;

pub use adamw::{AdamW, AdamWSettings};
pub use error::Error;
pub use hub::{Hub, HubFile};
pub use linear::Linear;
pub use mapped::MappedRows;
pub use packed::PackedLinear;
pub use progress::{Progress, Step, Unit};
pub use random::{Random, dropout_mask, seeded, uniform};
pub use runtime::{Device, Precision, Runtime, set_threads};
pub use weights::{Weights, serialize_weights, to_bytes};
