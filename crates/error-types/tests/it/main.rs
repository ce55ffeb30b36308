//! The crate through its public interface.

mod analysis;
mod confusion;
mod maxent;
mod sercl;
