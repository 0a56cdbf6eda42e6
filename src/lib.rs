//! A CPU reference renderer, whose golden images are the ground truth for GPU shader ports.
//!
//! - [`Scene`] reads a scene file and renders it.
//! - [`Shader`] is the trait for your own vertex and fragment stages, which are written in [`math`] and may
//!   call the [`effects`]. A [`Frame`] draws them.
//! - [`Model`] reads an OBJ or glTF file, for a shader of your own to draw.
//! - [`golden`] checks pictures in your own tests.
//!
//! ```
//! let mut scene = goldrast::Scene::open("waves")?;
//! scene.time = 2.5;
//! assert_eq!(scene.render()?.dimensions(), (320, 180));
//! # Ok::<(), goldrast::Error>(())
//! ```

// `varyings!` names this crate in a string, where `$crate` cannot go.
extern crate self as goldrast;

pub mod animation;
pub mod compare;
pub mod effects;
mod error;
pub mod export;
mod file;
pub mod golden;
#[cfg(feature = "gpu")]
pub mod gpu;
pub mod material;
pub mod math;
mod mesh;
mod model;
mod pipeline;
pub mod report;
pub mod scene;
mod texture;
#[cfg(feature = "viewer")]
pub mod viewer;

#[doc(hidden)]
pub use bytemuck;
pub use error::{Error, Result};
pub use file::save;
pub use mesh::{Geometry, MAX_TRIANGLES, Mesh, Vertex};
pub use model::{Model, Part};
pub use pipeline::*;
pub use scene::{Camera, Scene};
pub use texture::{ColorSpace, Filter, MAX_TEXTURE_SIDE, Sampler, Texture, Wrap};
pub use {glam, image};

/// Everything that a shader needs.
pub mod prelude {
    pub use crate::math::*;
    pub use crate::{
        Camera, ColorSpace, Fragment, Frame, Geometry, Look, Mesh, Scene, Shader, Texture, Vertex, varyings,
    };
    pub use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, vec2, vec3, vec4};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/shaders.md")]
struct ShaderGuide;
