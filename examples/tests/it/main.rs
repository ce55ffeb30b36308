//! Runs the `study` program as a user does.

mod detection;
mod louvain;
mod maxent;
mod sercl;
