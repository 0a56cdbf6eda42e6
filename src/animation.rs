//! Runs of frames.
