//! Finds the pixels that depend on a sine hash, for which there is no ground truth.

use super::materials_shown;
use super::mistakes::material::{each_voronoi, layouts};
use crate::effects::bombing::Method;
use crate::effects::voronoi::Hash;
use crate::material::{Layout, Material};
use crate::{Result, Scene};

/// How far from such a pixel others are left unjudged, for the sake of edges that a driver draws otherwise.
const MARGIN: usize = 2;

/// Replaces the sine hash with pcg, and returns whether there was one.
fn repair(material: &mut Material) -> bool {
    let mut found = each_voronoi(material, |source| {
        if source.cells.hash == Hash::Sine {
            source.cells.hash = Hash::Pcg;
        }
    });
    for layout in layouts(material) {
        if let Layout::BombedFromAbove(bombing) | Layout::BombedInUv(bombing) = layout
            && let Method::Cell { sine_hash, .. } = &mut bombing.method
        {
            found |= std::mem::take(sine_hash);
        }
    }
    found
}

/// One for each pixel, or none at all if the picture does not depend on a sine hash.
pub fn unknown_pixels(scene: &Scene) -> Result<Vec<bool>> {
    let mut repaired = scene.clone();
    let names: Vec<_> = repaired
        .materials
        .iter_mut()
        .filter_map(|(name, material)| repair(material).then(|| name.clone()))
        .collect();
    if names.is_empty() || repaired.render()? == scene.render()? {
        return Ok(Vec::new());
    }
    let mut unknown = vec![false; scene.width as usize * scene.height as usize];
    // A surface that the hash displaces may be anywhere from its lowest to its highest.
    for step in 0..=8 {
        let mut moved = scene.clone();
        let affected = moved.materials.iter_mut().filter(|(name, _)| names.contains(name));
        let displacements = affected.flat_map(|(_, material)| &mut material.displace).filter(|displace| {
            repair(&mut Material { displace: vec![(*displace).clone()], ..Material::default() })
        });
        let count = displacements
            .map(|displace| {
                (displace.field.bias, displace.field.gain) =
                    (displace.field.bias + displace.field.gain * step as f32 / 5.0, 0.0)
            })
            .count();
        for (unknown, material) in unknown.iter_mut().zip(materials_shown(&moved)?) {
            *unknown |= material.is_some_and(|material| names.contains(&scene.materials[material].0));
        }
        if count == 0 {
            break;
        }
    }
    for step in [1, scene.width as usize].repeat(MARGIN) {
        let before = unknown.clone();
        for (index, unknown) in unknown.iter_mut().enumerate() {
            *unknown |= before.get(index + step) == Some(&true) || index >= step && before[index - step];
        }
    }
    Ok(unknown)
}
