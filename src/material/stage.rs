//! What a shader needs to know of the world around it: camera, lights, and where its instances stand.

use crate::Vertex;
use crate::effects::lighting::Light;
use crate::math::*;
use glam::{DMat3, DMat4, Mat3, Mat4, Vec3};
use std::sync::Arc;

/// Where one instance stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The model matrix.
    pub world_from_object: Mat4,
    /// Its inverse transpose, up to a positive factor.
    pub normal_matrix: Mat3,
    /// Whether it mirrors, which flips the winding and the tangent's w.
    pub mirrored: bool,
}

impl Transform {
    /// From a model matrix, which must have an inverse.
    pub fn new(world_from_object: DMat4) -> Self {
        let linear = DMat3::from_mat4(world_from_object);
        let normal_matrix = linear.inverse().transpose();
        let largest = normal_matrix.abs().to_cols_array().into_iter().fold(0.0, f64::max);
        Self {
            world_from_object: world_from_object.as_mat4(),
            normal_matrix: (normal_matrix / largest).as_mat3(),
            mirrored: linear.determinant() < 0.0,
        }
    }

    /// A position in world space.
    #[inline(always)]
    pub fn position(&self, position: Float3) -> Float3 {
        Mat3::from_mat4(self.world_from_object) * position + self.world_from_object.w_axis.truncate()
    }

    /// A unit normal in world space.
    #[inline(always)]
    pub fn normal(&self, normal: Float3) -> Float3 {
        normalize(self.normal_matrix * normal)
    }

    /// A unit tangent in world space, with the bitangent's sign in w.
    #[inline(always)]
    pub fn tangent(&self, tangent: Float4) -> Float4 {
        let direction = normalize(Mat3::from_mat4(self.world_from_object) * tangent.xyz());
        direction.extend(if self.mirrored { -tangent.w } else { tangent.w })
    }
}

/// Where the viewer is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Eye {
    /// At this position: a perspective camera.
    At(Vec3),
    /// Infinitely far along this unit vector: an orthographic camera.
    Towards(Vec3),
}

/// The camera and the lights of one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// The view-projection matrix.
    pub clip_from_world: Mat4,
    /// Where the viewer is.
    pub eye: Eye,
    /// The linear light that comes from everywhere.
    pub ambient: Vec3,
    /// The other lights.
    pub lights: Vec<Light>,
    /// Seconds, for an effect's `at`.
    pub time: f64,
}

/// The world, and the instances of one draw in it.
#[derive(Clone, Debug)]
pub struct Stage<'a> {
    /// The camera and the lights.
    pub world: Arc<World>,
    /// One for each instance.
    pub instances: &'a [Transform],
}

impl Stage<'_> {
    /// The transform of the instance that these vertices belong to.
    #[inline(always)]
    pub fn transform(&self, vertex: &Vertex) -> &Transform {
        &self.instances[vertex.instance()]
    }

    /// A world position in clip space.
    #[inline(always)]
    pub fn clip(&self, position: Float3) -> Float4 {
        self.world.clip_from_world * position.extend(1.0)
    }

    /// A vector from a world position towards the viewer. It is not a unit vector.
    #[inline(always)]
    pub fn to_viewer(&self, position: Float3) -> Float3 {
        match self.world.eye {
            Eye::At(eye) => eye - position,
            Eye::Towards(direction) => direction.into(),
        }
    }
}
