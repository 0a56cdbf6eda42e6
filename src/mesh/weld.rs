//! Turns the corners of triangles into shared vertices.

use std::collections::HashMap;
use std::hash::Hash;

/// The distinct corners in order of first use, and the triangles as indices into them.
///
/// A corner is a vertex's number, and whatever else must be equal for two corners to share a vertex.
pub fn weld<K: Copy + Eq + Hash>(corners: &[(u32, K)]) -> (Vec<(u32, K)>, Vec<[u32; 3]>) {
    const NONE: u32 = u32::MAX;
    // Most vertices come in one form only, which this finds without hashing.
    let mut first = vec![NONE; corners.len()];
    let (mut others, mut distinct) = (HashMap::new(), Vec::new());
    let mut number = |corner: (u32, K)| {
        let (slot, next) = (&mut first[corner.0 as usize % corners.len()], distinct.len() as u32);
        if *slot == NONE {
            *slot = next;
        }
        let is_first = distinct.get(*slot as usize).is_none_or(|&known| known == corner);
        let number = if is_first { *slot } else { *others.entry(corner).or_insert(next) };
        distinct.extend((number == next).then_some(corner));
        number
    };
    let triangles = corners.as_chunks().0.iter().map(|triangle| triangle.map(&mut number)).collect();
    (distinct, triangles)
}

impl super::Geometry {
    /// Gives each corner of each triangle a value, repeating the vertices whose corners disagree.
    /// Returns the value of each vertex.
    pub(super) fn split<const N: usize>(&mut self, values: Vec<[f32; N]>) -> Vec<[f32; N]> {
        let vertices = self.triangles.iter().flatten().copied();
        let corners: Vec<_> = vertices.zip(values.into_iter().map(|value| value.map(f32::to_bits))).collect();
        let distinct;
        (distinct, self.triangles) = weld(&corners);
        pick(&mut self.positions, &distinct);
        pick(&mut self.normals, &distinct);
        pick(&mut self.tangents, &distinct);
        pick(&mut self.uvs, &distinct);
        pick(&mut self.colors, &distinct);
        self.custom.iter_mut().for_each(|values| pick(values, &distinct));
        distinct.into_iter().map(|(_, bits)| bits.map(f32::from_bits)).collect()
    }

    /// The same triangles, each with its own normal.
    pub(crate) fn with_flat_normals(mut self) -> Self {
        let normals = self.triangles.iter().flat_map(|triangle| {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize].as_dvec3());
            [(b - a).cross(c - a).normalize_or(glam::DVec3::Z).as_vec3().to_array(); 3]
        });
        self.normals = self.split(normals.collect()).into_iter().map(Into::into).collect();
        self
    }
}

fn pick<T: Copy, K>(values: &mut Vec<T>, vertices: &[(u32, K)]) {
    if !values.is_empty() {
        *values = vertices.iter().map(|&(index, _)| values[index as usize]).collect();
    }
}
