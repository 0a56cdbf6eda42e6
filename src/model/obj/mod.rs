//! Wavefront OBJ files, with their MTL libraries.

mod mtl;
mod normals;
mod parse;
mod polygon;
mod text;

use super::{Files, Model, Parsed, Part, Reading};
use crate::Geometry;
use crate::mesh::{Bounds, weld};
use glam::{DMat4, DVec3, Vec3, Vec4};
use parse::{ABSENT, Obj};
use rayon::prelude::*;
use std::path::Path;

/// A model this many times its own size from the origin is stored around its centre, to keep its precision.
const FAR: f64 = 100.0;

struct Triangle {
    /// Indices into the file's corners.
    corners: [u32; 3],
    face: u32,
    /// That of its face.
    normal: Vec3,
}

pub fn import(bytes: &[u8], folder: &Path, files: &Files, reading: Reading) -> Parsed<Model> {
    let obj = Obj::parse(bytes)?;
    let mut model = Model::default();
    model.ignore(obj.ignored.iter().map(|&thing| (true, thing)));
    let mut names = vec![None; obj.materials.len() + 1];
    obj.materials.iter().for_each(|(name, &number)| names[number] = Some(name.as_str()));
    let triangles = triangulate(&obj);
    let mut by_material = vec![Vec::new(); names.len()];
    for (number, triangle) in triangles.iter().enumerate() {
        by_material[obj.faces[triangle.face as usize].material].push(number);
    }
    let (names, by_material): (Vec<_>, Vec<_>) =
        names.into_iter().zip(by_material).filter(|(_, numbers)| !numbers.is_empty()).unzip();
    let (materials, parts) = rayon::join(
        || match reading {
            Reading::Whole => mtl::add_materials(&mut model, &names, &obj.libraries, folder, files),
            Reading::Geometry => {
                model.materials = vec![Default::default(); names.len()];
                Ok(())
            }
        },
        || parts(&obj, &triangles, &by_material),
    );
    materials.map(|()| Model { parts, ..model })
}

fn triangulate(obj: &Obj) -> Vec<Triangle> {
    let (mut triangles, mut points) =
        (Vec::with_capacity(obj.corners.len() - 2 * obj.faces.len()), Vec::new());
    for (number, face) in obj.faces.iter().enumerate() {
        points.clear();
        points
            .extend(obj.corners[face.corners.clone()].iter().map(|corner| obj.positions[corner[0] as usize]));
        let normal = polygon::normal(&points);
        polygon::triangulate(&points, normal, |corners| {
            let corners = corners.map(|corner| (face.corners.start + corner) as u32);
            triangles.push(Triangle {
                corners,
                face: number as u32,
                normal: normal.normalize_or(DVec3::Z).as_vec3(),
            });
        });
    }
    triangles
}

/// One part for each list of triangle numbers.
fn parts(obj: &Obj, triangles: &[Triangle], by_material: &[Vec<usize>]) -> Vec<Part> {
    let given = |index: u32| obj.normals.get(index as usize).copied().filter(|&normal| normal != Vec3::ZERO);
    let is_complete = obj.corners.iter().all(|&[.., normal]| given(normal).is_some());
    let generated = if is_complete { Vec::new() } else { normals::generate(obj, triangles) };
    let bounds = Bounds::of(obj.positions.iter().copied());
    let origin =
        if bounds.centre().length() > FAR * bounds.size().length() { bounds.centre() } else { DVec3::ZERO };
    let corner = |number: usize| {
        let [position, uv, normal] = obj.corners[triangles[number / 3].corners[number % 3] as usize];
        (position, (uv, given(normal).unwrap_or_else(|| generated[number]).to_array().map(f32::to_bits)))
    };
    let parts = by_material.par_iter().enumerate().map(|(material, numbers)| {
        let corners: Vec<_> =
            numbers.iter().flat_map(|number| 3 * number..3 * number + 3).map(corner).collect();
        let (vertices, triangles) = weld(&corners);
        let mut geometry = Geometry { triangles, ..Geometry::default() };
        let has_uvs = vertices.iter().any(|&(_, (uv, _))| uv != ABSENT);
        for (position, (uv, normal)) in vertices {
            let color = obj.colors.get(position as usize).unwrap_or(&Vec4::ONE);
            geometry.positions.push((obj.positions[position as usize] - origin).as_vec3());
            geometry.normals.push(normal.map(f32::from_bits).into());
            geometry.uvs.extend(has_uvs.then(|| obj.uvs.get(uv as usize).copied().unwrap_or_default()));
            geometry.colors.extend((!obj.colors.is_empty()).then_some(color));
        }
        Part { geometry, material, transforms: vec![DMat4::from_translation(origin)] }
    });
    parts.collect()
}
