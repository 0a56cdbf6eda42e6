//! One test binary, with a module for each feature.

#![allow(clippy::disallowed_methods, reason = "the standard library is the independent answer here")]

mod animation;
mod blending;
mod bombing;
mod captures;
mod command;
mod compare;
mod conventions;
mod coverage;
mod export;
mod fields;
mod golden;
mod hostile;
mod images;
mod interpolation;
mod key_reference;
mod lighting;
mod math;
mod metrics;
mod models;
mod normals;
mod objects;
mod order;
mod output;
mod probe;
mod random_scenes;
mod report;
mod sampler;
mod scene_errors;
mod shaders;
mod support;
mod views;
mod voronoi;
mod waves;
