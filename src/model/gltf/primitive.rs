//! Turns a mesh's primitive into geometry.

use super::accessor::Accessor;
use super::material::Coordinates;
use super::valid;
use crate::Geometry;
use crate::mesh::weld;
use crate::model::Parsed;
use glam::{Vec3, Vec4};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use std::ops::RangeInclusive;

/// A primitive of triangles, whose size is known before any of it is read.
pub struct Primitive<'a> {
    pub json: &'a json::mesh::Primitive,
    /// All of the file's. A bad one is an error only where it is used.
    accessors: &'a [Parsed<Accessor<'a>>],
    mode: Mode,
    positions: &'a Accessor<'a>,
    indices: Option<&'a Accessor<'a>>,
    pub triangle_count: usize,
}

impl<'a> Primitive<'a> {
    /// `None` if it has no triangles.
    pub fn new(json: &'a json::mesh::Primitive, accessors: &'a [Parsed<Accessor>]) -> Parsed<Option<Self>> {
        let mode = *valid(&json.mode, "mode")?;
        let Some(positions) = attribute(json, accessors, Semantic::Positions, 3..=3)? else {
            return Ok(None);
        };
        let indices = json.indices.map(|index| accessor(accessors, index)).transpose()?;
        if indices.is_some_and(|indices| !indices.holds_indices()) {
            return Err("its indices are not unsigned integers".to_owned());
        }
        let triangle_count = match (mode, indices.unwrap_or(positions).count) {
            (Mode::Triangles, count) if count % 3 != 0 => {
                return Err(format!("{count} corners do not make triangles"));
            }
            (Mode::Triangles, count) => count / 3,
            (Mode::TriangleStrip | Mode::TriangleFan, count) => count.saturating_sub(2),
            _ => 0,
        };
        Ok((triangle_count > 0).then_some(Self { json, accessors, mode, positions, indices, triangle_count }))
    }

    pub fn geometry(&self, coordinates: Coordinates) -> Parsed<Geometry> {
        // Primitives may share one long list of vertices, so each reads only those that it uses.
        let (used, triangles) = weld(&self.corners()?);
        let uvs = self.read(Semantic::TexCoords(coordinates.set), 2..=2, &used)?;
        let mut geometry = Geometry {
            positions: self.read(Semantic::Positions, 3..=3, &used)?,
            normals: self.read(Semantic::Normals, 3..=3, &used)?,
            tangents: self.read(Semantic::Tangents, 4..=4, &used)?,
            uvs: uvs.into_iter().map(|uv| coordinates.apply(uv)).collect(),
            colors: self.read(Semantic::Colors(0), 3..=4, &used)?,
            custom: Vec::new(),
            triangles,
        };
        if let Some(index) = geometry.positions.iter().position(|position| !position.is_finite()) {
            return Err(format!(
                "position {} is {}, which is not finite",
                used[index].0, geometry.positions[index]
            ));
        }
        geometry.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        let unit = |tangent: Vec4| tangent.truncate().normalize_or(Vec3::X).extend(1f32.copysign(tangent.w));
        geometry.tangents.iter_mut().for_each(|tangent| *tangent = unit(*tangent));
        if geometry.normals.iter().all(|&normal| normal == Vec3::ZERO) {
            return Ok(Geometry { tangents: Vec::new(), ..geometry }.with_flat_normals());
        }
        geometry
            .normals
            .iter_mut()
            .filter(|normal| **normal == Vec3::ZERO)
            .for_each(|normal| *normal = Vec3::Z);
        Ok(geometry)
    }

    fn corners(&self) -> Parsed<Vec<(u32, ())>> {
        let corners = (0..self.triangle_count).flat_map(|i| match self.mode {
            Mode::TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
            Mode::TriangleFan => [i + 1, i + 2, 0],
            _ => [3 * i, 3 * i + 1, 3 * i + 2],
        });
        let count = self.positions.count;
        let vertex = |corner| match self.indices.map_or(corner as u32, |indices| indices.index(corner)) {
            index if (index as usize) < count => Ok((index, ())),
            index => Err(format!("index {index} is out of range; there are {count} vertices")),
        };
        corners.map(vertex).collect()
    }

    /// An attribute of some vertices. It is empty if the primitive has none.
    fn read<const N: usize, T: From<[f32; N]>>(
        &self,
        semantic: Semantic,
        widths: RangeInclusive<usize>,
        vertices: &[(u32, ())],
    ) -> Parsed<Vec<T>> {
        let (name, count) = (semantic.to_string(), self.positions.count);
        match attribute(self.json, self.accessors, semantic, widths)? {
            None => Ok(Vec::new()),
            Some(values) if values.count < count => {
                Err(format!("{name} has {} of {count} values", values.count))
            }
            Some(values) => {
                Ok(vertices.iter().map(|&(index, ())| values.vector(index as usize).into()).collect())
            }
        }
    }
}

fn attribute<'a>(
    json: &json::mesh::Primitive,
    accessors: &'a [Parsed<Accessor>],
    semantic: Semantic,
    widths: RangeInclusive<usize>,
) -> Parsed<Option<&'a Accessor<'a>>> {
    let name = semantic.to_string();
    let found = json.attributes.get(&Checked::Valid(semantic)).map(|&index| accessor(accessors, index));
    match found.transpose().map_err(|cause| format!("{name}: {cause}"))? {
        Some(values) if !widths.contains(&values.width) => {
            Err(format!("{name} cannot have {} components", values.width))
        }
        found => Ok(found),
    }
}

fn accessor<'a>(accessors: &'a [Parsed<Accessor>], index: Index<json::Accessor>) -> Parsed<&'a Accessor<'a>> {
    let accessor = accessors.get(index.value()).ok_or_else(|| format!("accessor {index} is out of range"))?;
    accessor.as_ref().map_err(|cause| format!("accessor {index}: {cause}"))
}
