//! Leaves out the triangles that cannot reach a few squares, so that a trial there does not pay for the whole mesh.

use super::area::Area;
use super::mistakes::shader::Slip;
use super::theory::Theory;
use crate::material::{Field, Material, Source};
use crate::scene::{Cut, Placed};
use crate::{Result, Scene};
use glam::{DMat4, DVec4, Vec3, Vec4};
use std::sync::Arc;

/// The most squares, so that the four planes of each have a bit in a `u32`.
const MOST_SQUARES: usize = 8;
/// Room for a picture that is shifted, in pixels.
const MARGIN: u32 = 3;
/// How many times as high as the scene's own a theory's waves may be.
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
        let planes = planes(scene, area);
        assert!(planes.len() <= 4 * MOST_SQUARES);
        let pick = |Placed { material, triangles, positions, furthest }: Placed| {
            // A crest may become a trough.
            let reach = if has_only_waves(material) { (LEEWAY + 1.0) * furthest } else { 0.0 };
            let outside = |at: Vec3| {
                planes.iter().fold(0, |bits, plane| bits << 1 | u32::from(plane.dot(at.extend(1.0)) < -reach))
            };
            let outside: Vec<_> = positions.into_iter().map(outside).collect();
            let may_show = |&[a, b, c]: &[u32; 3]| {
                let all = outside[a as usize] & outside[b as usize] & outside[c as usize];
                (0..planes.len()).step_by(4).any(|first| all >> first & 15 == 0)
            };
            triangles.iter().copied().filter(may_show).collect()
        };
        Ok(Some(Self { scene: scene.clone(), cut: Cut::new(scene, pick)? }))
    }

    /// The theory with fewer triangles, unless it may bring others into the squares.
    pub fn apply(&self, theory: &Theory) -> Option<Theory> {
        let (own, scene) = (&self.scene, theory.scene.as_ref()?);
        let has_slip = |such: fn(&Slip) -> bool| theory.slips.iter().any(|(slip, _)| such(slip));
        let stays = |((_, before), (_, after)): (&(_, Material), &(_, Material))| match has_only_waves(before)
        {
            true => wave_height(after) <= LEEWAY * wave_height(before),
            false => {
                !has_slip(Slip::moves_fields) && is_same_shape(&before.at(own.time), &after.at(scene.time))
            }
        };
        let holds = own.camera == scene.camera
            && !has_slip(Slip::moves_camera)
            && (Arc::ptr_eq(&own.transforms, &scene.transforms)
                || own
                    .transforms
                    .iter()
                    .zip(&*scene.transforms)
                    .all(|(a, b)| a.world_from_object == b.world_from_object))
            && own.materials.iter().zip(&scene.materials).all(stays);
        holds.then(|| theory.with_scene(|scene| self.cut.apply(scene)))
    }
}

/// Waves get room to move, since many theories change them. A field may be as high as a mountain, and gets none.
fn has_only_waves(material: &Material) -> bool {
    material.shaping_fields().next().is_none()
}

fn wave_height(material: &Material) -> f32 {
    let pull = |steepness: f32, frequency: f32| if steepness == 0.0 { 0.0 } else { steepness / frequency };
    material.waves.iter().map(|wave| wave.amplitude.abs() + pull(wave.steepness, wave.frequency).abs()).sum()
}

fn is_same_shape(a: &Material, b: &Material) -> bool {
    let same_source = |a: &Source, b: &Source| match (a, b) {
        (Source::Voronoi(a), Source::Voronoi(b)) => a == b,
        (Source::Noise(a), Source::Noise(b)) => a == b,
        (Source::Texture(_, a), Source::Texture(_, b)) => a == b,
        // No theory changes the others.
        _ => true,
    };
    let mut leaves =
        a.shaping_fields().flat_map(Field::leaves).zip(b.shaping_fields().flat_map(Field::leaves));
    a.waves == b.waves
        && a.displace.iter().zip(&b.displace).all(|(a, b)| a.strength == b.strength)
        && leaves.all(|(a, b)| a.scale == b.scale && same_source(&a.source, &b.source))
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
