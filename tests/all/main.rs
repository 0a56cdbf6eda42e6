//! One test binary, with a module for each feature.
