//! Cameras, and the matrices that they give.

use crate::material::Eye;
use glam::dcamera::{lh, rh};
use glam::{DMat4, DVec3};

/// A camera with square pixels. Depth runs from 0 at `near` to 1 at `far`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub position: DVec3,
    /// What it looks at.
    pub target: DVec3,
    /// Which way is up in the picture. It must not be the way that the camera looks.
    pub up: DVec3,
    /// How it projects.
    pub projection: Projection,
    /// The distance of the near plane.
    pub near: f64,
    /// The distance of the far plane.
    pub far: f64,
    /// Whether the world is left-handed, as in Unity: looking along +Z with +Y up, +X is to the right.
    pub left_handed: bool,
}

/// How a camera projects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Towards a point.
    Perspective {
        /// The full vertical angle, in degrees.
        fov_y: f64,
    },
    /// Along parallel lines.
    Orthographic {
        /// Half the height of what it sees.
        size: f64,
    },
}

impl Camera {
    /// A perspective camera of 60 degrees in a right-handed world with Y up.
    pub fn looking(position: impl Into<DVec3>, target: impl Into<DVec3>) -> Self {
        let (position, target, projection) =
            (position.into(), target.into(), Projection::Perspective { fov_y: 60.0 });
        Self { position, target, up: DVec3::Y, projection, near: 0.3, far: 1000.0, left_handed: false }
    }

    /// The view matrix: x is to the right, y is up, and the camera looks along −z.
    pub fn view_from_world(&self) -> DMat4 {
        match self.left_handed {
            true => {
                DMat4::from_scale(DVec3::new(1.0, 1.0, -1.0))
                    * lh::view::look_at_mat4(self.position, self.target, self.up)
            }
            false => rh::view::look_at_mat4(self.position, self.target, self.up),
        }
    }

    /// The view-projection matrix for a picture whose width over its height is `aspect`.
    pub fn clip_from_world(&self, aspect: f64) -> DMat4 {
        use rh::proj::directx::{orthographic, perspective};
        let clip_from_view = match self.projection {
            Projection::Perspective { fov_y } => perspective(fov_y.to_radians(), aspect, self.near, self.far),
            Projection::Orthographic { size } => {
                orthographic(-size * aspect, size * aspect, -size, size, self.near, self.far)
            }
        };
        clip_from_view * self.view_from_world()
    }

    /// Where lighting sees the viewer.
    pub fn eye(&self) -> Eye {
        match self.projection {
            Projection::Perspective { .. } => Eye::At(self.position.as_vec3()),
            Projection::Orthographic { .. } => {
                Eye::Towards((self.position - self.target).normalize().as_vec3())
            }
        }
    }
}
