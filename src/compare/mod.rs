//! Judges a capture from a GPU against the reference.

mod capture;
mod flip;
mod metrics;

pub use capture::read_capture;
pub use metrics::Metrics;
