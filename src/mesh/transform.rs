//! Moving geometry, and the box around it.

use super::Geometry;
use glam::{BVec3, DMat3, DMat4, DVec3};

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    least: DVec3,
    most: DVec3,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { least: DVec3::INFINITY, most: DVec3::NEG_INFINITY };
        let grow = |Self { least, most }, point| Self { least: least.min(point), most: most.max(point) };
        points.into_iter().fold(empty, grow)
    }

    pub fn centre(self) -> DVec3 {
        self.least.midpoint(self.most)
    }

    pub fn size(self) -> DVec3 {
        self.most - self.least
    }

    /// Where a matrix takes its corners.
    pub fn corners(self, matrix: DMat4) -> [DVec3; 8] {
        std::array::from_fn(|bits| {
            let far = BVec3::from([1, 2, 4].map(|bit| bits & bit != 0));
            matrix.transform_point3(DVec3::select(far, self.most, self.least))
        })
    }
}

impl Geometry {
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of(self.positions.iter().map(|position| position.as_dvec3()))
    }

    /// The geometry as a matrix shows it. Front faces stay front faces, even if it mirrors.
    pub(crate) fn transformed(mut self, matrix: DMat4) -> Self {
        let linear = DMat3::from_mat4(matrix);
        let (for_normals, sign) = (linear.inverse().transpose(), linear.determinant().signum() as f32);
        let turn =
            |matrix: DMat3, vector: glam::Vec3| (matrix * vector.as_dvec3()).normalize_or_zero().as_vec3();
        self.positions.iter_mut().for_each(|p| *p = matrix.transform_point3(p.as_dvec3()).as_vec3());
        self.normals.iter_mut().for_each(|n| *n = turn(for_normals, *n));
        self.tangents.iter_mut().for_each(|t| *t = turn(linear, t.truncate()).extend(t.w * sign));
        if sign < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self
    }
}
