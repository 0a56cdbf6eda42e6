//! The standard shader's varyings, and which of them a material needs.

use super::{Layout, Maps, Material, Normals, Source, Space};
use crate::math::*;
use crate::varyings;

varyings! {
    /// The varyings of [`Standard`](super::Standard). Only those that a material needs are stored and interpolated.
    pub struct Interpolated {
        /// The world position, displaced.
        pub position: Float3,
        /// The mesh's normal in the world.
        pub normal: Float3,
        /// The mesh's UV.
        pub uv: Float2,
        /// The mesh's tangent in the world.
        pub tangent: Float3,
        /// Its w.
        pub tangent_sign: Float,
        /// `cross(normal, tangent)·w`.
        pub bitangent: Float3,
        /// The world position before displacement.
        pub rest: Float3,
        /// The position's x and z in object space.
        pub object_xz: Float2,
        /// The object's x axis in the world.
        pub object_x: Float3,
        /// Its y axis.
        pub object_y: Float3,
        /// Its z axis.
        pub object_z: Float3,
        /// The mesh's colour.
        pub color: Float4,
    }
}

/// Which varyings a material's fragment stage reads.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub position: bool,
    pub normal: bool,
    pub uv: bool,
    pub tangent: bool,
    pub tangent_sign: bool,
    pub bitangent: bool,
    /// Otherwise the displaced position serves, because only its x and z are read and they have not moved.
    pub rest: bool,
    pub object: bool,
    pub color: bool,
}

impl Needs {
    pub const ALL: Self = Self {
        position: true,
        normal: true,
        uv: true,
        tangent: true,
        tangent_sign: true,
        bitangent: true,
        rest: true,
        object: true,
        color: true,
    };

    pub fn of(material: &Material) -> Self {
        let lit = !material.unlit;
        let analytic = lit && material.normals == Normals::Analytic && material.is_displaced();
        let shaping: Vec<_> =
            material.shaping_fields().filter(|_| analytic).flat_map(|field| field.leaves()).collect();
        let fields: Vec<_> =
            material.colouring_fields().flat_map(|field| field.leaves()).chain(shaping.clone()).collect();
        let by_height = |field: &&super::Field| matches!(field.source, Source::Height { .. });
        let lies_in = |space: Space| fields.iter().any(|field| field.space == space && !by_height(field));
        let from_above = |maps: &Maps| matches!(maps.layout, Layout::BombedFromAbove(_));
        let tangent = lit && material.maps().any(|maps| maps.normal_map.is_some() && !from_above(maps));
        Self {
            position: lit
                || lies_in(Space::World)
                || fields.iter().any(by_height)
                || material.maps().any(from_above),
            normal: lit && material.normals != Normals::Derivative,
            uv: lies_in(Space::Uv) || !material.maps().all(from_above),
            tangent,
            tangent_sign: tangent && material.normals != Normals::Mesh,
            bitangent: tangent && material.normals == Normals::Mesh,
            rest: material.moves_sideways() && (analytic || lies_in(Space::World))
                || shaping.iter().any(|field| field.space == Space::Uv || by_height(field)),
            color: material.vertex_colors,
            object: lies_in(Space::Object) || analytic && material.waves_in_object_space,
        }
    }
}
