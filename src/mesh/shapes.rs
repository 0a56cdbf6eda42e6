//! Shapes made of grids over (u, v). Front faces are counter-clockwise in a right-handed world.

use super::Geometry;
use glam::{DVec2, DVec3, Vec3, dvec3};
use std::f64::consts::{PI, TAU};

impl Geometry {
    /// A square in the XZ plane that faces +Y, with u along +X and v along −Z.
    pub fn plane(size: f64, cells: u32) -> Self {
        let mut plane = Self::default();
        plane.add_face(DVec3::ZERO, DVec3::X, DVec3::Y, size, cells);
        plane
    }

    /// A square in the XY plane that faces +Z, with u along +X and v along +Y.
    pub fn quad(size: f64, cells: u32) -> Self {
        let mut quad = Self::default();
        quad.add_face(DVec3::ZERO, DVec3::X, DVec3::Z, size, cells);
        quad
    }

    /// A cube with the whole texture on each face, upright on the four sides.
    pub fn cube(size: f64, cells: u32) -> Self {
        let [x, y, z] = DVec3::AXES;
        let mut cube = Self::default();
        for (tangent, normal) in [(x, z), (-z, x), (-x, -z), (z, -x), (x, y), (x, -y)] {
            cube.add_face(normal * size / 2.0, tangent, normal, size, cells);
        }
        cube
    }

    /// A sphere of `segments` by `segments / 2` cells. u starts at +Z and turns towards +X, and v runs up.
    pub fn sphere(radius: f64, segments: u32) -> Self {
        let mut sphere = Self::default();
        sphere.add_grid(segments, segments / 2, |uv| {
            // Both sides of the seam, and all of a pole, get the same position, so that no pixel slips through.
            let (sin_u, cos_u) = libm::sincos(TAU * (uv.x % 1.0));
            let (ring, height) = (libm::sin(PI * (uv.y % 1.0)), -libm::cos(PI * uv.y));
            let normal = dvec3(ring * sin_u, height, ring * cos_u);
            [normal * radius, normal, dvec3(cos_u, 0.0, -sin_u)]
        });
        sphere
    }

    /// The mirror image in the plane with this unit normal, with each triangle's corners in reverse order.
    ///
    /// This turns a shape for a right-handed world with counter-clockwise front faces into one for a
    /// left-handed world with clockwise front faces.
    pub fn mirrored(mut self, normal: Vec3) -> Self {
        self.positions.iter_mut().chain(&mut self.normals).for_each(|v| *v = v.reflect(normal));
        self.tangents.iter_mut().for_each(|t| *t = t.truncate().reflect(normal).extend(-t.w));
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    fn add_face(&mut self, centre: DVec3, tangent: DVec3, normal: DVec3, size: f64, cells: u32) {
        let bitangent = normal.cross(tangent);
        self.add_grid(cells, cells, |uv| {
            let offset = (uv - 0.5) * size;
            [centre + tangent * offset.x + bitangent * offset.y, normal, tangent]
        });
    }

    /// Adds a grid whose vertices have the position, normal and tangent that `vertex` gives.
    fn add_grid(&mut self, columns: u32, rows: u32, vertex: impl Fn(DVec2) -> [DVec3; 3]) {
        let first = self.positions.len() as u32;
        for (i, j) in cells(columns + 1, rows + 1) {
            let uv = DVec2::new(f64::from(i) / f64::from(columns), f64::from(j) / f64::from(rows));
            let [position, normal, tangent] = vertex(uv);
            self.positions.push(position.as_vec3());
            self.normals.push(normal.as_vec3());
            self.tangents.push(tangent.as_vec3().extend(1.0));
            self.uvs.push(uv.as_vec2());
        }
        for (i, j) in cells(columns, rows) {
            let a = first + j * (columns + 1) + i;
            let (b, c, d) = (a + 1, a + columns + 2, a + columns + 1);
            self.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
}

fn cells(columns: u32, rows: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |j| (0..columns).map(move |i| (i, j)))
}
