//! Normals of displaced, faceted and normal-mapped surfaces.

use crate::Fragment;
use crate::math::*;

/// The unit normal once a surface has risen along +Y by a height with this gradient.
#[inline(always)]
pub fn raised(normal: Float3, gradient: Float3) -> Float3 {
    let stretch = 1.0 + gradient.y;
    normalize(float3(
        normal.x * stretch - normal.y * gradient.x,
        normal.y,
        normal.z * stretch - normal.y * gradient.z,
    ))
}

/// The unit normal once a surface has moved by an offset with these derivatives along x, y and z.
#[inline(always)]
pub fn displaced(normal: Float3, [along_x, along_y, along_z]: [Float3; 3]) -> Float3 {
    let (x, y, z) = (along_x + glam::Vec3::X, along_y + glam::Vec3::Y, along_z + glam::Vec3::Z);
    normalize(cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z)
}

/// The triangle's own unit normal, from screen derivatives.
///
/// The sign of their cross product depends on the API and the render target, so it is turned to the viewer.
#[inline(always)]
pub fn faceted(fragment: &Fragment, position: Float3, to_viewer: Float3) -> Float3 {
    let normal = cross(fragment.ddx(position), fragment.ddy(position));
    // A small triangle's cross product is scaled up first, so that its square does not underflow.
    normalize(normal * select(dot(normal, to_viewer).lt(0.0), -1_048_576.0, 1_048_576.0))
}

/// The directions in which a normal map's red, green and blue lean.
#[derive(Clone, Copy, Debug)]
pub struct Basis {
    /// Along red.
    pub tangent: Float3,
    /// Along green.
    pub bitangent: Float3,
    /// Out of the surface.
    pub normal: Float3,
}

impl Basis {
    /// A basis around a unit normal, as near as can be to `tangent`. `sign` is the tangent's w.
    #[inline(always)]
    pub fn around(normal: Float3, tangent: Float3, sign: Float) -> Self {
        let tangent = perpendicular(tangent, normal);
        Self { tangent, bitangent: cross(normal, tangent) * sign, normal }
    }

    /// The basis of a map that is laid on the surface from above, with red along +X and green along +Z.
    #[inline(always)]
    pub fn from_above(normal: Float3) -> Self {
        let (x, z) = (glam::Vec3::X.into(), glam::Vec3::Z.into());
        Self { tangent: perpendicular(x, normal), bitangent: perpendicular(z, normal), normal }
    }

    /// The unit normal that leans by `bump`. Its third component is rebuilt from the two.
    #[inline(always)]
    pub fn lean(&self, bump: Float2) -> Float3 {
        let out = sqrt(1.0 - dot(bump, bump).lesser(1.0));
        normalize(self.tangent * bump.x + self.bitangent * bump.y + self.normal * out)
    }
}

/// The lean that a normal map's texel encodes in red and green.
#[inline(always)]
pub fn bump(texel: Float4) -> Float2 {
    texel.xy() * 2.0 - 1.0
}

#[inline(always)]
fn perpendicular(v: Float3, unit: Float3) -> Float3 {
    normalize_or_zero(v - unit * dot(unit, v))
}
