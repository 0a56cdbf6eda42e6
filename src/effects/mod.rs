//! The effects, as pure functions of lanes that any shader can call.
//!
//! Those that move have an `at(time)` method. It folds the time in while it is still `f64`, so an effect is
//! as smooth after a million seconds as at the start. Call it once for a frame, outside the shader.

pub mod bombing;
pub mod hash;
mod last;
pub mod lighting;
pub mod noise;
pub mod normals;
pub mod ramp;
mod shared;
pub mod time;
pub mod voronoi;
pub mod waves;
