//! The numbers of a scene that reach its shaders, by name.

use super::material::{each_leaf, each_voronoi, layouts};
use crate::Scene;
use crate::effects::bombing::Method;
use crate::effects::lighting::Light;
use crate::material::{Field, Layout, Material, Source};
use crate::scene::Projection;

/// Is shown each value's name and numbers. Returns whether it has set them.
pub type Visitor<'a> = dyn FnMut(&str, &mut [f64]) -> bool + 'a;

/// Of lights and of a material's waves, only so many are visited.
const FIRST_FEW: usize = 4;

fn floats(visit: &mut Visitor, name: &str, values: &mut [f32]) -> bool {
    let mut wide: Vec<f64> = values.iter().map(|&value| value.into()).collect();
    let is_set = visit(name, &mut wide);
    values.iter_mut().zip(wide).for_each(|(value, wide)| *value = wide as f32);
    is_set
}

fn float(visit: &mut Visitor, name: &str, value: &mut f32) {
    floats(visit, name, std::slice::from_mut(value));
}

/// Visits a number that the scene does not have, and returns it if it is set.
pub fn imagined(visit: &mut Visitor, name: &str, typical: f32) -> Option<f32> {
    let mut value = [typical];
    floats(visit, name, &mut value).then_some(value[0])
}

/// Visits the values that no material owns.
pub fn of_scene(scene: &mut Scene, visit: &mut Visitor) {
    visit("time", std::slice::from_mut(&mut scene.time));
    match &mut scene.camera.projection {
        Projection::Perspective { fov_y } => visit("camera.fov_y", std::slice::from_mut(fov_y)),
        Projection::Orthographic { size } => visit("camera.size", std::slice::from_mut(size)),
    };
    visit("camera.position", scene.camera.position.as_mut());
    floats(visit, "ambient", scene.ambient.as_mut());
    floats(visit, "image.background", scene.background.as_mut());
    for (index, light) in scene.lights.iter_mut().enumerate().take(FIRST_FEW) {
        let (color, key, vector) = match light {
            Light::Directional { color, to_light } => (color, "to_light", to_light),
            Light::Point { color, position, .. } => (color, "position", position),
        };
        floats(visit, &format!("light.{index}.color"), color.as_mut());
        floats(visit, &format!("light.{index}.{key}"), vector.as_mut());
    }
}

pub fn of_material(material: &mut Material, visit: &mut Visitor) {
    floats(visit, "color", material.surface.color.as_mut());
    if material.blends() {
        float(visit, "opacity", &mut material.alpha.opacity);
    }
    material.alpha.cutoff.iter_mut().for_each(|cutoff| float(visit, "alpha_cutoff", cutoff));
    float(visit, "smoothness", &mut material.surface.smoothness);
    floats(visit, "specular", material.surface.specular.as_mut());
    float(visit, "normal_strength", &mut material.surface.normal_strength);
    layouts(material).for_each(|layout| of_layout(layout, visit));
    for (index, wave) in material.waves.iter_mut().enumerate().take(FIRST_FEW) {
        float(visit, &format!("wave.{index}.amplitude"), &mut wave.amplitude);
        float(visit, &format!("wave.{index}.frequency"), &mut wave.frequency);
        floats(visit, &format!("wave.{index}.direction"), wave.direction.as_mut());
        visit(&format!("wave.{index}.phase"), std::slice::from_mut(&mut wave.phase.angle));
        visit(&format!("wave.{index}.speed"), std::slice::from_mut(&mut wave.phase.speed));
    }
    for displace in &mut material.displace {
        float(visit, "the displacement's strength", &mut displace.strength);
    }
    cap([&mut *material].into_iter(), visit);
    each_leaf(material, &mut |field| of_cells(field, visit));
    for paint in &mut material.paint {
        if let (Source::Voronoi(_), [(_, line), (_, cell)]) = (&paint.field.source, &mut paint.stops[..]) {
            floats(visit, "voronoi.line_color", line.as_mut());
            floats(visit, "voronoi.cell_color", cell.as_mut());
        }
    }
}

pub fn cap<'a>(materials: impl Iterator<Item = &'a mut Material>, visit: &mut Visitor) {
    if let Some(cap) = imagined(visit, "the distance cap voronoi.max_distance", 1.0) {
        materials.for_each(|material| _ = each_voronoi(material, |source| source.cells.max_distance = cap));
    }
}

fn of_layout(layout: &mut Layout, visit: &mut Visitor) {
    match layout {
        Layout::Tiled { tiling, offset } => {
            floats(visit, "tiling", tiling.as_mut());
            floats(visit, "offset", offset.as_mut());
        }
        Layout::BombedFromAbove(bombing) | Layout::BombedInUv(bombing) => {
            float(visit, "bombing.cell_size", &mut bombing.cell_size);
            float(visit, "bombing.tiling", &mut bombing.tiling);
            float(visit, "bombing.rotation", &mut bombing.rotation);
            float(visit, "bombing.offset", &mut bombing.offset);
            if let Method::Hex { sharpness } = &mut bombing.method {
                let mut power = [f64::from(*sharpness)];
                visit("the exponent bombing.sharpness", &mut power);
                *sharpness = (power[0].round() as u32).max(1);
            }
        }
    }
}

fn of_cells(field: &mut Field, visit: &mut Visitor) {
    let Source::Voronoi(source) = &mut field.source else { return };
    if field.scale.x == field.scale.y {
        float(visit, "voronoi.scale", &mut field.scale.x);
        field.scale.y = field.scale.x;
    } else {
        floats(visit, "voronoi.scale", field.scale.as_mut());
    }
    visit("voronoi.speed", source.cells.scroll.speed.as_mut());
    source.lines.iter_mut().for_each(|lines| float(visit, "voronoi.line_width", &mut lines.width));
}
