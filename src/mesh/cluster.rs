//! Cuts a mesh into runs of triangles that carry their own vertices.
//!
//! One thread can then take a run from vertices to bins while it is in cache, with no barrier between the
//! stages. Only the vertices on a cut are shaded twice, and they give the same bits both times.

use super::Geometry;
use super::vertex::Layout;
use crate::math::{Float, LANES};
use rayon::prelude::*;
use std::array::from_fn;

/// A run may end here, once it reuses its vertices well.
const ENOUGH_TRIANGLES: usize = 2048;
const MOST_TRIANGLES: usize = 16_384;
const _: () = assert!(3 * MOST_TRIANGLES <= u16::MAX as usize);

pub struct Cluster {
    /// The number of its first triangle in the mesh.
    pub first_triangle: usize,
    pub triangle_count: usize,
    pub(super) vertex_count: usize,
    /// For each batch of triangles, the vertex at each corner of each lane. Spare lanes repeat the last.
    pub corners: Vec<[[u16; LANES]; 3]>,
    pub(super) planes: Vec<Float>,
}

pub(super) fn split(geometry: &Geometry, layout: &Layout) -> Vec<Cluster> {
    const UNUSED: u16 = u16::MAX;
    let mut local_index = vec![UNUSED; geometry.positions.len()];
    let mut runs = Vec::new();
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (number, triangle) in geometry.triangles.iter().enumerate() {
        triangles.push(triangle.map(|index| {
            let local = &mut local_index[index as usize];
            if *local == UNUSED {
                *local = vertices.len() as u16;
                vertices.push(index);
            }
            *local
        }));
        // A closed mesh has half a vertex for each triangle.
        let compact = triangles.len() >= ENOUGH_TRIANGLES && vertices.len() * 100 <= triangles.len() * 57;
        if compact || triangles.len() == MOST_TRIANGLES || number + 1 == geometry.triangles.len() {
            vertices.iter().for_each(|&index| local_index[index as usize] = UNUSED);
            runs.push((number + 1 - triangles.len(), triangles.split_off(0), vertices.split_off(0)));
        }
    }
    let clusters = runs.into_par_iter().map(|(first_triangle, triangles, vertices)| {
        let planes = layout.planes(geometry, &vertices);
        let by_corner =
            |batch: &[[u16; 3]]| from_fn(|corner| from_fn(|lane| batch[lane.min(batch.len() - 1)][corner]));
        let corners = triangles.chunks(LANES).map(by_corner).collect();
        Cluster {
            first_triangle,
            triangle_count: triangles.len(),
            vertex_count: vertices.len(),
            corners,
            planes,
        }
    });
    clusters.collect()
}
