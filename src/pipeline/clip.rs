//! Clipping to 0 ≤ z ≤ w and to the guard band.
//!
//! Lanes sort triangles into inside, outside and crossing. The few that cross are cut in scalar `f64`,
//! always from an edge's inner end, so that two triangles that share an edge cut it at the same point.

use super::setup::{Corners, Viewport};
use crate::math::block::Row;
use crate::math::{Float, Float4, LANES, Uint, abs, select};
use glam::{DMat3, DVec3, DVec4, Vec4, Vec4Swizzles, dvec4};

/// A vertex that is not inside has this in place of its depth, with a low bit for each plane that it is
/// beyond. Real depths have no sign bit.
const OUTSIDE: u32 = (-1.0f32).to_bits();
const PLANE_BITS: u32 = 0b11_1111;

/// Marks the depth of the projected vertices that are not inside.
#[inline(always)]
pub fn marked([x, y, depth, inverse_w]: [Float; 4], clip: &Float4, viewport: &Viewport) -> [Float; 4] {
    let limit = viewport.guard_band * clip.w;
    let within_band = abs(clip.x).le(limit.x) & abs(clip.y).le(limit.y);
    let inside =
        within_band & clip.z.ge(0.0) & clip.z.le(clip.w) & clip.w.gt(0.0) & limit.x.lt(f32::INFINITY);
    if inside.all() {
        return [x, y, depth, inverse_w];
    }
    let mut code = Uint::splat(OUTSIDE);
    for (bit, (value, low, high)) in
        [(clip.x, -limit.x, limit.x), (clip.y, -limit.y, limit.y), (clip.z, Float::ZERO, clip.w)]
            .into_iter()
            .enumerate()
    {
        code |= select(value.lt(low), Uint::splat(1 << (2 * bit)), 0);
        code |= select(value.gt(high), Uint::splat(2 << (2 * bit)), 0);
    }
    [x, y, select(inside, depth, Float::from_bits(code)), inverse_w]
}

/// The lanes whose triangles are wholly inside, and those that need [`Polygon`].
#[inline(always)]
pub fn classify(corners: &Corners) -> (u64, u64) {
    let [a, b, c] = corners.depth.map(Float::to_bits);
    let (any, all) = ((a | b | c).to_int(), (a & b & c).to_int());
    let rejected = all.lt(0) & (all & PLANE_BITS as i32).ne(0);
    (any.ge(0).to_bits(), (any.lt(0) & !rejected).to_bits())
}

#[derive(Clone, Copy)]
struct Corner {
    position: DVec4,
    /// How much of each of the triangle's vertices it is.
    weights: DVec3,
}

impl Corner {
    /// The point of another triangle's plane that is seen at the same place, unless that is behind the camera.
    fn onto(self, [a, b, c]: [DVec4; 3]) -> Option<Self> {
        let weights = DMat3::from_cols(a.xyw(), b.xyw(), c.xyw()).try_inverse()? * self.position.xyw();
        let weights = Some(weights.element_sum()).filter(|&sum| sum > 0.0).map(|sum| weights / sum)?;
        Some(Self { position: a * weights.x + b * weights.y + c * weights.z, weights })
    }
}

/// What is left of a triangle.
pub struct Polygon(Vec<Corner>);

impl Polygon {
    /// `None` if nothing is left, or a position is not finite.
    pub fn new(positions: [Vec4; 3], viewport: &Viewport) -> Option<Self> {
        if !positions.iter().all(|position| position.is_finite()) {
            return None;
        }
        let band = viewport.guard_band.as_dvec2();
        let planes = [
            DVec4::Z,
            dvec4(0.0, 0.0, -1.0, 1.0),
            dvec4(1.0, 0.0, 0.0, band.x),
            dvec4(-1.0, 0.0, 0.0, band.x),
            dvec4(0.0, 1.0, 0.0, band.y),
            dvec4(0.0, -1.0, 0.0, band.y),
        ];
        let positions = positions.map(|position| {
            let snaps = viewport.snap_in_vertex_stage && position.z >= 0.0 && position.w > 0.0;
            if snaps { viewport.snapped(position.as_dvec4()) } else { position.as_dvec4() }
        });
        let triangle = (0..3).map(|i| Corner { position: positions[i], weights: DVec3::AXES[i] });
        let mut corners = planes.into_iter().fold(triangle.collect(), cut);
        if viewport.snap_before_clipping {
            let snapped = positions.map(|position| viewport.snapped(position));
            corners.iter_mut().for_each(|corner| *corner = corner.onto(snapped).unwrap_or(*corner));
        }
        let visible = corners.iter().all(|corner| corner.position.w as f32 > 0.0);
        (visible && (3..=LANES).contains(&corners.len())).then_some(Self(corners))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// One corner in each lane.
    pub fn positions(&self) -> Float4 {
        Float4::from_fn(|lane| self.0[lane.min(self.len() - 1)].position.as_vec4())
    }

    /// How much of each of the triangle's vertices a corner is.
    pub fn weights(&self, corner: usize) -> DVec3 {
        self.0[corner].weights
    }

    /// A corner's varyings, from those of the triangle's vertices.
    pub fn blend(&self, corner: usize, rows: [Row; 3]) -> Row {
        let [a, b, c] = rows.map(|row| Vec4::from(row.to_array()).as_dvec4());
        let weights = self.0[corner].weights;
        Row::from((a * weights.x + b * weights.y + c * weights.z).as_vec4().to_array())
    }
}

/// Keeps the part of a convex polygon on the positive side of a plane.
fn cut(corners: Vec<Corner>, plane: DVec4) -> Vec<Corner> {
    let height = |corner: Corner| corner.position.dot(plane);
    if corners.iter().all(|&corner| height(corner) >= 0.0) {
        return corners;
    }
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        if height(from) >= 0.0 {
            kept.push(from);
        }
        let (inner, outer) = if height(from) > height(to) { (from, to) } else { (to, from) };
        if height(inner) > 0.0 && height(outer) < 0.0 {
            let span = height(inner) - height(outer);
            let (near, far) = (-height(outer) / span, height(inner) / span);
            kept.push(Corner {
                position: inner.position * near + outer.position * far,
                weights: inner.weights * near + outer.weights * far,
            });
        }
    }
    kept
}
