//! MikkTSpace tangents, which are what normal maps are baked against.

use super::Geometry;
use crate::{Error, Result};
use bevy_mikktspace::{Ops, TangentSpace};
use glam::{DVec3, Vec4};
use std::collections::{BTreeMap, HashMap};

/// MikkTSpace takes quadratic time in the triangles around a point, so it is given this many at once.
const MOST_AROUND: usize = 128;

impl Geometry {
    /// The same triangles with MikkTSpace tangents, unless it has tangents or lacks normals.
    ///
    /// Fails where [`Mesh::new`](crate::Mesh::new) would.
    pub fn with_tangents(mut self) -> Result<Self> {
        self.check().map_err(Error::Invalid)?;
        if !self.tangents.is_empty() || self.normals.is_empty() {
            return Ok(self);
        }
        let mut tangents: Vec<_> =
            self.triangles.iter().flat_map(|&corners| self.own_tangents(corners)).collect();
        for triangles in self.batches().into_values() {
            let mut batch = Batch { geometry: &self, triangles, tangents: &mut tangents };
            bevy_mikktspace::generate_tangents(&mut batch)
                .map_err(|cause| Error::Invalid(cause.to_string()))?;
        }
        self.tangents = self.split(tangents).into_iter().map(Into::into).collect();
        Ok(self)
    }

    /// A triangle's tangents by its own UVs, which stand where MikkTSpace finds none, as at a needle's tip.
    fn own_tangents(&self, corners: [u32; 3]) -> [[f32; 4]; 3] {
        let [a, b, c] = corners.map(|index| self.positions[index as usize].as_dvec3());
        let [p, q, r] =
            corners.map(|index| self.uvs.get(index as usize).copied().unwrap_or_default().as_dvec2());
        let sign = if (q - p).perp_dot(r - p) < 0.0 { -1.0 } else { 1.0 };
        let along_u = ((b - a) * (r - p).y - (c - a) * (q - p).y) * sign;
        corners.map(|index| {
            let normal = self.normals[index as usize].as_dvec3().normalize_or(DVec3::Z);
            let tangent =
                along_u.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            tangent.extend(sign).as_vec4().to_array()
        })
    }

    /// The triangles that have UVs and three different corners. An ordinary mesh makes one batch.
    fn batches(&self) -> BTreeMap<usize, Vec<usize>> {
        let (mut batches, mut uses) = (BTreeMap::<_, Vec<_>>::new(), HashMap::new());
        for (number, triangle) in self.triangles.iter().enumerate().filter(|_| !self.uvs.is_empty()) {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            if a != b && b != c && c != a {
                let earlier = [a, b, c].map(|point| {
                    *uses
                        .entry(point.to_array().map(f32::to_bits))
                        .and_modify(|count| *count += 1)
                        .or_insert(0)
                });
                batches
                    .entry(earlier.into_iter().fold(0, usize::max) / MOST_AROUND)
                    .or_default()
                    .push(number);
            }
        }
        batches
    }
}

struct Batch<'a> {
    geometry: &'a Geometry,
    triangles: Vec<usize>,
    /// For each corner of the whole mesh.
    tangents: &'a mut [[f32; 4]],
}

impl Batch<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.triangles[self.triangles[face]][corner] as usize
    }
}

impl bevy_mikktspace::Geometry<Libm> for Batch<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.normals[self.vertex(face, corner)].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.geometry.uvs[self.vertex(face, corner)].into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded()));
        if let Some(tangent) = tangent.filter(|tangent| tangent.truncate().is_normalized()) {
            self.tangents[3 * self.triangles[face] + corner] = tangent.into();
        }
    }
}

struct Libm;

impl Ops for Libm {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acos(x.into()) as f32
    }
}
