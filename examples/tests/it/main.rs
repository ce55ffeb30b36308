//! Runs the `study` program as a user does.

mod detection;
mod sercl;
