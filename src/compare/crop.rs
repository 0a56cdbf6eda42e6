//! Leaves out the triangles that cannot reach a few squares, so that a trial there does not pay for the whole mesh.

use super::area::Area;
use super::raw_view;
use super::theory::Theory;
use crate::material::{Material, Transform};
use crate::scene::Cut;
use crate::{Geometry, Result, Scene};
use glam::{DMat4, DVec4, Vec3, Vec4};
use std::sync::Arc;

/// The most squares, so that the four planes of each have a bit in a `u32`.
pub const MOST_SQUARES: usize = 8;
/// Room for a picture that is shifted, in pixels.
const MARGIN: u32 = 3;
/// How many times as far as in the scene a theory may displace a surface.
const LEEWAY: f32 = 2.0;

pub struct Crop {
    scene: Scene,
    cut: Cut,
}

impl Crop {
    /// There is none if triangles must keep their numbers.
    pub fn new(scene: &Scene, area: &Area) -> Result<Option<Self>> {
        if scene.view.as_deref() == Some("triangle") {
            return Ok(None);
        }
        let (planes, furthest) = (planes(scene, area), furthest_offset(scene)?);
        assert!(planes.len() <= 4 * MOST_SQUARES);
        let pick = |geometry: &Geometry, transform: &Transform, material: &Material| {
            // What is in sight may be the lowest part of a surface that a theory raises.
            let reach = if height(material) > 0.0 { (LEEWAY + 1.0) * furthest } else { 0.0 };
            let own = |plane: &Vec4| transform.world_from_object.transpose() * (*plane + Vec4::W * reach);
            let planes: Vec<_> = planes.iter().map(own).collect();
            let outside = |at: &Vec3| {
                planes.iter().fold(0, |bits, plane| bits << 1 | u32::from(plane.dot(at.extend(1.0)) < 0.0))
            };
            let outside: Vec<_> = geometry.positions.iter().map(outside).collect();
            let may_show = |&[a, b, c]: &[u32; 3]| {
                let all = outside[a as usize] & outside[b as usize] & outside[c as usize];
                (0..planes.len()).step_by(4).any(|first| all >> first & 15 == 0)
            };
            geometry.triangles.iter().copied().filter(may_show).collect()
        };
        Ok(Some(Self { scene: scene.clone(), cut: Cut::new(scene, pick)? }))
    }

    /// The theory with fewer triangles, unless it may bring others into the squares.
    pub fn apply(&self, theory: &Theory) -> Option<Theory> {
        let (own, scene) = (&self.scene, theory.scene.as_ref()?);
        let mut materials = own.materials.iter().zip(&scene.materials);
        let stays = own.camera == scene.camera
            && Arc::ptr_eq(&own.transforms, &scene.transforms)
            && materials.all(|((_, own), (_, other))| height(other) <= LEEWAY * height(own))
            && theory.slips.iter().all(|(slip, _)| !slip.moves_camera());
        stays.then(|| theory.with_scene(|scene| self.cut.apply(scene)))
    }
}

/// Grows in step with how far a material moves its surface.
fn height(material: &Material) -> f32 {
    let waves = material
        .waves
        .iter()
        .map(|wave| wave.amplitude.abs() + (wave.steepness / wave.frequency).abs().max(0.0));
    waves.chain(material.displace.iter().map(|displace| displace.strength.abs())).sum()
}

/// The furthest that anything in sight is displaced, from a small picture.
fn furthest_offset(scene: &Scene) -> Result<f32> {
    let offsets = raw_view(&super::shrunk(scene).0, "wave-offset")?;
    let drawn = offsets.pixels().filter(|offset| offset[3] >= 0.0);
    Ok(drawn.map(|offset| Vec3::from_slice(&offset.0).length()).fold(0.0, f32::max))
}

/// The four sides of what each square sees. Each gives a point's distance inwards, in the world.
fn planes(scene: &Scene, area: &Area) -> Vec<Vec4> {
    let (width, height) = (f64::from(scene.width), f64::from(scene.height));
    let DMat4 { x_axis: x, y_axis: y, w_axis: w, .. } =
        scene.camera.clip_from_world(width / height).transpose();
    let right_of = |column: u32| x - w * (2.0 * f64::from(column) / width - 1.0);
    let below = |row: u32| -y - w * (2.0 * f64::from(row) / height - 1.0);
    let sides = area.rectangles(MARGIN).flat_map(|[columns, rows]| {
        [right_of(columns.start), -right_of(columns.end), below(rows.start), -below(rows.end)]
    });
    sides.map(|plane: DVec4| (plane / plane.truncate().length()).as_vec4()).collect()
}
