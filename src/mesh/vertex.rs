//! How attributes are stored, and how a vertex stage reads them.
//!
//! A batch of vertices has one [`Float`], a plane, for each component. A cluster has all its batches of one
//! attribute together, so a shader streams through only what it reads.

use super::Geometry;
use crate::math::{Float, Float2, Float3, Float4, LANES, Vector, float3, float4};

/// How many of a batch's planes come before each attribute's. Position is at 0.
pub(super) struct Layout {
    normal: Option<usize>,
    tangent: Option<usize>,
    uv: Option<usize>,
    color: Option<usize>,
    custom: usize,
    pub planes: usize,
}

impl Layout {
    pub fn of(geometry: &Geometry) -> Self {
        let mut end = 3;
        let mut place = |count: usize, planes: usize| {
            (count != 0).then(|| {
                end += planes;
                end - planes
            })
        };
        Self {
            normal: place(geometry.normals.len(), 3),
            tangent: place(geometry.tangents.len(), 4),
            uv: place(geometry.uvs.len(), 2),
            color: place(geometry.colors.len(), 4),
            custom: end,
            planes: end + 4 * geometry.custom.len(),
        }
    }

    /// The planes of these vertices. Spare lanes repeat the last.
    pub fn planes(&self, geometry: &Geometry, vertices: &[u32]) -> Vec<Float> {
        let mut planes = Vec::with_capacity(vertices.len().div_ceil(LANES) * self.planes);
        macro_rules! append {
            ($type:ty, $values:expr) => {
                for batch in vertices.chunks(LANES).filter(|_| !$values.is_empty()) {
                    let lanes = <$type>::from_fn(|lane| $values[batch[lane.min(batch.len() - 1)] as usize]);
                    planes.extend_from_slice(bytemuck::cast_slice(&[lanes]));
                }
            };
        }
        append!(Float3, geometry.positions);
        append!(Float3, geometry.normals);
        append!(Float4, geometry.tangents);
        append!(Float2, geometry.uvs);
        for values in std::iter::once(&geometry.colors).chain(&geometry.custom) {
            append!(Float4, values);
        }
        planes
    }
}

/// The input of a vertex stage: one vertex in each lane, all of the same instance.
#[derive(Clone, Copy)]
pub struct Vertex<'a> {
    pub(super) layout: &'a Layout,
    pub(super) planes: &'a [Float],
    pub(super) batch: usize,
    pub(super) batches: usize,
    pub(super) instance: usize,
    pub(super) watched: bool,
}

impl Vertex<'_> {
    /// The position in object space.
    #[inline(always)]
    pub fn position(&self) -> Float3 {
        self.read(Some(0), Float3::ZERO)
    }

    /// The normal, or +Z if the mesh has none.
    #[inline(always)]
    pub fn normal(&self) -> Float3 {
        self.read(self.layout.normal, float3(0.0, 0.0, 1.0))
    }

    /// The tangent with the bitangent's sign in w, or (1, 0, 0, 1) if the mesh has none.
    #[inline(always)]
    pub fn tangent(&self) -> Float4 {
        self.read(self.layout.tangent, float4(1.0, 0.0, 0.0, 1.0))
    }

    /// The texture coordinate, or zero if the mesh has none.
    #[inline(always)]
    pub fn uv(&self) -> Float2 {
        self.read(self.layout.uv, Float2::ZERO)
    }

    /// The colour, or white if the mesh has none.
    #[inline(always)]
    pub fn color(&self) -> Float4 {
        self.read(self.layout.color, Float4::ONE)
    }

    /// The attribute from this list of [`Geometry::custom`], or zero if the mesh has no such list.
    #[inline(always)]
    pub fn custom(&self, index: usize) -> Float4 {
        let present = index < (self.layout.planes - self.layout.custom) / 4;
        self.read(present.then(|| self.layout.custom + 4 * index), Float4::ZERO)
    }

    /// Which of the draw's instances this is, from 0.
    #[inline(always)]
    pub fn instance(&self) -> usize {
        self.instance
    }

    /// Whether a debug view or a probe is looking. It sees every varying, read by the fragment stage or not.
    #[inline(always)]
    pub fn is_watched(&self) -> bool {
        self.watched
    }

    #[inline(always)]
    fn read<T: Vector>(&self, first: Option<usize>, absent: T) -> T {
        let Some(first) = first else { return absent };
        bytemuck::cast_slice(
            &self.planes[first * self.batches + self.batch * T::COMPONENTS..][..T::COMPONENTS],
        )[0]
    }
}
