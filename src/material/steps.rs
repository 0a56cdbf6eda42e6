//! The steps of the standard shader. Each default is the reference.

use super::{Field, Layout, Maps, Material, Normals, Place, Stage, Transform};
use crate::effects::bombing::Texels;
use crate::effects::lighting::{self, Reflected};
use crate::effects::normals::{self, Basis};
use crate::math::*;
use crate::{Fragment, Vertex};

/// What lighting needs to know of a point.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    /// The linear diffuse colour.
    pub albedo: Float3,
    /// The final unit normal.
    pub normal: Float3,
    /// The specular [exponent](lighting::exponent).
    pub exponent: Float,
    /// The linear colour of highlights.
    pub specular: Float3,
}

/// The reference steps, with none replaced.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reference;

impl Steps for Reference {}

/// The steps of [`Standard`](super::Standard). Implement some to change them, and keep the rest.
///
/// The shader is compiled for each implementation, so the steps are inlined. With your own, every varying is
/// interpolated, since they may read any.
pub trait Steps: Sync {
    /// The unit normal of vertices, in the world.
    #[inline(always)]
    fn world_normal(&self, transform: &Transform, vertex: &Vertex) -> Float3 {
        transform.normal(vertex.normal())
    }

    /// The unit tangent of vertices in the world, with the bitangent's sign in w.
    #[inline(always)]
    fn world_tangent(&self, transform: &Transform, vertex: &Vertex) -> Float4 {
        transform.tangent(vertex.tangent())
    }

    /// How far waves and fields move vertices.
    #[inline(always)]
    fn displace(&self, material: &Material, place: &Place) -> Float3 {
        material.offset(place)
    }

    /// The value of a field that colours the surface.
    #[inline(always)]
    fn field(&self, field: &Field, place: &Place) -> Float {
        field.value(place)
    }

    /// What a surface's maps give.
    #[inline(always)]
    fn texels(&self, maps: &Maps, place: &Place, fragment: &Fragment) -> Texels {
        let (texture, normal_map) = (maps.texture.as_deref(), maps.normal_map.as_deref());
        match &maps.layout {
            Layout::Tiled { tiling, offset } => {
                let uv = place.point.uv * *tiling + *offset;
                let flat = Float4::from(0.5);
                let [color, lean] = match (texture, normal_map) {
                    (Some(texture), Some(normal_map)) => fragment.sample_both(texture, normal_map, uv),
                    (Some(texture), None) => [fragment.sample(texture, uv), flat],
                    (None, Some(normal_map)) => [Float4::ONE, fragment.sample(normal_map, uv)],
                    (None, None) => [Float4::ONE, flat],
                };
                Texels { color, bump: normals::bump(lean) }
            }
            layout @ (Layout::BombedFromAbove(bombing) | Layout::BombedInUv(bombing)) => {
                let in_uv = matches!(layout, Layout::BombedInUv(_));
                let p = if in_uv { place.point.uv } else { place.point.position.xz() };
                let Texels { color, bump } = bombing.sample(fragment, p, texture, normal_map);
                Texels { color: apart(color), bump: apart(bump) }
            }
        }
    }

    /// The unit normal before any normal map.
    #[inline(always)]
    fn surface_normal(
        &self,
        material: &Material,
        stage: &Stage,
        place: &Place,
        fragment: &Fragment,
    ) -> Float3 {
        let point = place.point;
        match material.normals {
            Normals::Derivative => {
                normals::faceted(fragment, point.position, stage.to_viewer(point.position))
            }
            Normals::Analytic if material.moves_sideways() => apart(material.displaced_normal(place)),
            Normals::Analytic if material.is_displaced() => material.raised_normal(place),
            Normals::Analytic | Normals::Mesh => normalize(point.normal),
        }
    }

    /// The unit normal once a normal map has leant `normal` by `bump`, which has been scaled already.
    #[inline(always)]
    fn mapped_normal(
        &self,
        material: &Material,
        maps: &Maps,
        place: &Place,
        normal: Float3,
        bump: Float2,
    ) -> Float3 {
        let point = place.point;
        let basis = match (&maps.layout, material.normals) {
            (Layout::BombedFromAbove(_), _) => Basis::from_above(normal),
            (_, Normals::Mesh) => {
                Basis { tangent: point.tangent, bitangent: point.bitangent, normal: point.normal }
            }
            _ => Basis::around(normal, point.tangent, point.tangent_sign),
        };
        basis.lean(bump)
    }

    /// The light that a point reflects, with its own colours applied. The ambient light is part of `diffuse`.
    #[inline(always)]
    fn light(&self, stage: &Stage, position: Float3, to_viewer: Float3, finish: &Finish) -> Reflected {
        let light =
            lighting::blinn_phong(&stage.world.lights, position, finish.normal, to_viewer, finish.exponent);
        Reflected {
            diffuse: (light.diffuse + stage.world.ambient) * finish.albedo,
            specular: light.specular * finish.specular,
        }
    }
}
