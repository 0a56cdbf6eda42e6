//! The rasterizer: it runs any [`Shader`] by Direct3D's rules, and knows no effect.
//!
//! A frame is recorded whole, then drawn in two parallel passes. Chunks of geometry go through `vertex`,
//! `clip`, `setup` and `bin`. Tiles then go through `raster`, `shade` and `resolve`. Each chunk owns its
//! bins and a tile reads the chunks in order, so there are no locks and scheduling cannot change a pixel.

mod bin;
mod clip;
mod fragment;
mod frame;
mod interpolate;
mod notes;
pub mod probe;
mod raster;
mod renderer;
mod resolve;
mod setup;
mod shade;
mod shader;
mod state;
mod tile;
mod vertex;

pub use fragment::Fragment;
pub use frame::{Draw, Frame, MAX_IMAGE_SIDE};
pub use notes::{Look, PIPELINE_VIEWS};
pub use renderer::Renderer;
pub use resolve::{Channel, Image};
pub use shader::{Shader, Varyings};
pub use state::{Blend, Cull, DepthTest, Derivatives, Rules, Samples, State, Winding};
