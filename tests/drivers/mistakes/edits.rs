//! Ways to spoil a port's shaders and matrices, and its capture.

use goldrast::Image;
use goldrast::export::Port;
use goldrast::glam::{Mat3, Mat4, Vec3};

pub fn replace(port: &mut Port, old: &str, new: &str) {
    assert!(port.materials.iter().any(|it| it.shader.contains(old)), "no shader has `{old}`");
    port.materials.iter_mut().for_each(|it| it.shader = it.shader.replace(old, new));
}

/// Changes the numbers of each float constant whose name has this ending.
pub fn constants(port: &mut Port, ending: &str, change: fn(&mut [f32])) {
    let rewrite = |line: &str| {
        let (name, rest) = line.strip_prefix("const ")?.split_once(": ")?;
        let (kind, value) = rest.split_once(" = ").filter(|_| name.ends_with(ending))?;
        let list = value.trim_start_matches(kind).trim_matches(['(', ')', ';']);
        let mut numbers: Vec<f32> = list.split(", ").map(|it| it.parse().unwrap()).collect();
        change(&mut numbers);
        let list = format!("{numbers:?}").replace(['[', ']'], "");
        Some((line.to_owned(), format!("const {name}: {kind} = {kind}({list});")))
    };
    let lines = port.materials.iter().flat_map(|it| it.shader.lines());
    let rewritten: std::collections::BTreeMap<_, _> = lines.filter_map(rewrite).collect();
    assert!(!rewritten.is_empty(), "no constant ends in `{ending}`");
    rewritten.iter().for_each(|(old, new)| replace(port, old, new));
}

pub fn encode(linear: f32) -> f32 {
    if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 }
}

pub fn decode(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}

/// Puts a colour back to the numbers that a colour picker shows.
pub fn as_picked(color: &mut [f32]) {
    color.iter_mut().for_each(|it| *it = encode(*it));
}

/// Passes each colour code, from 0 to 1, through a curve.
pub fn recode(capture: &mut Image, curve: fn(f32) -> f32) {
    for code in capture.pixels_mut().flat_map(|pixel| &mut pixel.0[..3]) {
        *code = (255.0 * curve(f32::from(*code) / 255.0)).round() as u8;
    }
}

fn after_projection(port: &mut Port, scale: [f32; 3], shift: [f32; 3]) {
    let change = Mat4::from_translation(shift.into()) * Mat4::from_scale(scale.into());
    port.clip_from_world = (change * Mat4::from_cols_array_2d(&port.clip_from_world)).to_cols_array_2d();
}

pub fn shift_half_a_pixel(port: &mut Port) {
    after_projection(port, [1.0; 3], [1.0 / port.width as f32, -1.0 / port.height as f32, 0.0]);
}

pub fn horizontal_field_of_view(port: &mut Port) {
    let aspect = port.width as f32 / port.height as f32;
    after_projection(port, [aspect, aspect, 1.0], [0.0; 3]);
}

pub fn opengl_depth(port: &mut Port) {
    after_projection(port, [1.0, 1.0, 2.0], [0.0, 0.0, -1.0]);
}

pub fn reverse_winding(port: &mut Port) {
    port.draws.iter_mut().for_each(|draw| draw.clockwise ^= true);
}

pub fn mirror(port: &mut Port) {
    after_projection(port, [-1.0, 1.0, 1.0], [0.0; 3]);
}

/// A look-at matrix of the other handedness, with the culling changed until something shows.
pub fn other_handed_view(port: &mut Port) {
    mirror(port);
    reverse_winding(port);
}

/// The objects are converted to the other handedness, but the camera and the lights are not.
pub fn negate_z(port: &mut Port) {
    for instance in port.draws.iter_mut().flat_map(|draw| &mut draw.instances) {
        instance.world_from_object.iter_mut().for_each(|column| column[2] *= -1.0);
        instance.normal_matrix.iter_mut().for_each(|column| column[2] *= -1.0);
        instance.handedness *= -1.0;
    }
    reverse_winding(port);
}

pub fn normals_by_model_matrix(port: &mut Port) {
    for instance in port.draws.iter_mut().flat_map(|draw| &mut draw.instances) {
        let model = Mat4::from_cols_array_2d(&instance.world_from_object);
        instance.normal_matrix = Mat3::from_mat4(model).to_cols_array_2d();
    }
}

pub fn nudge_last_object(port: &mut Port) {
    for instance in &mut port.draws.last_mut().unwrap().instances {
        let model = Mat4::from_cols_array_2d(&instance.world_from_object);
        instance.world_from_object = (Mat4::from_translation(Vec3::X * 0.05) * model).to_cols_array_2d();
    }
}
