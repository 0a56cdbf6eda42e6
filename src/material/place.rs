//! Where a field is read: a point's coordinates in each space, and how they change across the surface.

use super::Interpolated;
use crate::Fragment;
use crate::math::*;
use glam::Vec3;

/// The two coordinates across which a field lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The mesh's UV.
    Uv,
    /// World X and Z, before displacement.
    World,
    /// The object's own X and Z.
    Object,
    /// The picture, from (0, 0) at the bottom left to (1, 1). Vertices have no place in it, and read (0, 0).
    Screen,
}

/// A point on a surface, in either stage.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The point's varyings.
    pub point: &'a Interpolated,
    /// Its world position before displacement.
    pub rest: &'a Float3,
    /// The pixels, in a fragment stage.
    pub fragment: Option<&'a Fragment<'a>>,
}

impl Place<'_> {
    /// The point's coordinates in a space.
    #[inline(always)]
    pub fn coordinates(&self, space: Space) -> Float2 {
        match (space, self.fragment) {
            (Space::Uv, _) => self.point.uv,
            (Space::World, _) => self.rest.xz(),
            (Space::Object, _) => self.point.object_xz,
            (Space::Screen, Some(fragment)) => {
                let from_top = fragment.position() / fragment.resolution();
                float2(from_top.x, 1.0 - from_top.y)
            }
            (Space::Screen, None) => Float2::ZERO,
        }
    }

    /// Turns derivatives along a space's two coordinates into a gradient in the world.
    #[inline(always)]
    pub(super) fn world_gradient(&self, space: Space, slope: Float2) -> Float3 {
        match space {
            Space::World => float3(slope.x, 0.0, slope.y),
            _ => {
                let [first, second] = self.coordinate_gradients(space);
                first * slope.x + second * slope.y
            }
        }
    }

    /// The gradients in the world of a space's two coordinates.
    pub(super) fn coordinate_gradients(&self, space: Space) -> [Float3; 2] {
        match space {
            Space::World => [Vec3::X.into(), Vec3::Z.into()],
            Space::Object => {
                let Interpolated { object_x: x, object_y: y, object_z: z, .. } = *self.point;
                let scale = 1.0 / dot(x, cross(y, z));
                [cross(y, z) * scale, cross(x, y) * scale]
            }
            Space::Uv | Space::Screen => {
                let p = self.coordinates(space);
                self.surface_gradients([p.x, p.y])
            }
        }
    }

    /// The gradients along the undisplaced surface of interpolated values, from their screen derivatives.
    pub(super) fn surface_gradients<const N: usize>(&self, values: [Float; N]) -> [Float3; N] {
        let (across, down, normal) = (ddx_fine(*self.rest), ddy_fine(*self.rest), self.point.normal);
        let (per_across, per_down) = (cross(down, normal), cross(normal, across));
        let area = dot(across, per_across);
        let scale = select(area.eq(0.0), 0.0, 1.0 / area);
        values.map(|value| (per_across * ddx_fine(value) + per_down * ddy_fine(value)) * scale)
    }
}
