//! The crate through its public interface.

mod confusion;
mod sercl;
