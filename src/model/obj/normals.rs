//! Normals for the corners that an OBJ file gives none.

use super::Triangle;
use super::parse::Obj;
use glam::Vec3;
use rayon::prelude::*;

/// The cosine of 55 degrees. Without smoothing groups, faces that meet more sharply keep an edge.
const CREASE: f32 = 0.573_576_4;
/// Where more faces than this meet, an even sample stands for them, so that the time stays linear.
const MOST_NEIGHBOURS: usize = 64;

/// For each corner of each triangle, the mean normal of the faces that it is smooth with, weighted by angle.
pub fn generate(obj: &Obj, triangles: &[Triangle]) -> Vec<Vec3> {
    let has_groups = obj.faces.iter().any(|face| face.smoothing_group != 0);
    let least_cosine = if has_groups { f32::NEG_INFINITY } else { CREASE };
    let position = |triangle: &Triangle, corner: usize| obj.corners[triangle.corners[corner % 3] as usize][0];
    let mut normals: Vec<_> = triangles.iter().flat_map(|triangle| [triangle.normal; 3]).collect();
    let weighted: Vec<_> = (0..normals.len())
        .into_par_iter()
        .map(|corner| {
            let triangle = &triangles[corner / 3];
            let [a, b, c] = [0, 1, 2].map(|step| obj.positions[position(triangle, corner + step) as usize]);
            triangle.normal * libm::atan2((b - a).cross(c - a).length(), (b - a).dot(c - a)) as f32
        })
        .collect();
    let mut meetings: Vec<_> = (0..normals.len())
        .map(|corner| (corner, &triangles[corner / 3]))
        .map(|(corner, own)| {
            ((position(own, corner), obj.faces[own.face as usize].smoothing_group), corner as u32)
        })
        .filter(|&((_, group), _)| group != 0 || !has_groups)
        .collect();
    meetings.par_sort_unstable();
    for meeting in meetings.chunk_by(|a, b| a.0 == b.0) {
        let corners = meeting.iter().map(|&(_, corner)| corner as usize);
        let neighbours = meeting.iter().step_by(meeting.len().div_ceil(MOST_NEIGHBOURS));
        for corner in corners {
            let own = normals[corner];
            let smooth = neighbours
                .clone()
                .filter(|&&(_, other)| triangles[other as usize / 3].normal.dot(own) >= least_cosine);
            normals[corner] =
                smooth.map(|&(_, other)| weighted[other as usize]).sum::<Vec3>().normalize_or(own);
        }
    }
    normals
}
