//! Cuts polygons into triangles.

use glam::{DVec2, DVec3};

/// Newell's unit normal, which suits concave and bent polygons. It is zero if there is no area.
pub fn normal(points: &[DVec3]) -> DVec3 {
    let areas = points.windows(2).map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0]));
    areas.sum::<DVec3>().normalize_or_zero()
}

/// Calls `triangle` with the corners of each triangle, which run the same way round as the polygon's.
pub fn triangulate(points: &[DVec3], normal: DVec3, mut triangle: impl FnMut([usize; 3])) {
    let count = points.len();
    let is_reflex =
        |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[b]).dot(normal) < 0.0;
    // A repeated point hides the turn that is made at it.
    let may_be_concave =
        |i: usize| is_reflex([i, (i + 1) % count, (i + 2) % count]) || points[i] == points[(i + 1) % count];
    if count == 3 || normal == DVec3::ZERO || !(0..count).any(may_be_concave) {
        return (2..count).for_each(|i| triangle([0, i - 1, i]));
    }
    // Dropping an axis is exact, so points in a line stay in one.
    let axis = normal.abs().max_position();
    let flat = points.iter().map(|point| DVec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3]).to_array());
    let mut corners = Vec::<usize>::new();
    earcut::Earcut::new().earcut(flat, &[], &mut corners);
    for &[a, b, c] in corners.as_chunks().0 {
        triangle(if is_reflex([a, b, c]) { [a, c, b] } else { [a, b, c] });
    }
}
