//! Moves a camera around its target, in a world whose Y is up. Drags are in heights of the picture.

use crate::scene::{Camera, Projection};
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::PI;

/// Short of straight up or down, where a camera whose `up` is Y has no sides.
const STEEPEST: f64 = 89.0 * PI / 180.0;
const ZOOM_PER_NOTCH: f64 = 0.85;

/// Turns the world along with the pointer.
pub fn orbit(camera: &mut Camera, drag: DVec2) {
    let offset = camera.position - camera.target;
    let back = offset.normalize();
    let elevation = libm::asin(back.y.clamp(-1.0, 1.0));
    let outwards = if elevation.abs() > STEEPEST { -axes(camera).1 * back.y } else { back };
    let rise = (elevation + drag.y * PI).clamp(-STEEPEST, STEEPEST) - elevation;
    let turn = if camera.left_handed { drag.x * PI } else { -drag.x * PI };
    let rotation =
        DQuat::from_rotation_y(turn) * DQuat::from_axis_angle(outwards.cross(DVec3::Y).normalize(), rise);
    camera.position = camera.target + rotation * offset;
    if camera.up != DVec3::Y {
        camera.up = rotation * camera.up;
    }
}

/// Slides the camera so that its target follows the pointer.
pub fn pan(camera: &mut Camera, drag: DVec2) {
    let half_height = match camera.projection {
        Projection::Perspective { fov_y } => {
            camera.position.distance(camera.target) * libm::tan(fov_y.to_radians() / 2.0)
        }
        Projection::Orthographic { size } => size,
    };
    let (right, up) = axes(camera);
    let shift = (up * drag.y - right * drag.x) * 2.0 * half_height;
    (camera.position, camera.target) = (camera.position + shift, camera.target + shift);
}

/// Goes towards the target, but never so near or so far that it is clipped.
pub fn zoom(camera: &mut Camera, notches: f64) {
    let factor = libm::pow(ZOOM_PER_NOTCH, notches);
    match &mut camera.projection {
        Projection::Orthographic { size } => *size = (*size * factor).clamp(size.min(1e-6), size.max(1e9)),
        Projection::Perspective { .. } => {
            let offset = camera.position - camera.target;
            let distance = offset.length();
            let wanted = (distance * factor).clamp(distance.min(camera.near * 1.5), distance.max(camera.far));
            camera.position = camera.target + offset * (wanted / distance);
        }
    }
}

/// Slides the camera to face the point that has these normalised device coordinates, and makes it the target.
pub fn focus(camera: &mut Camera, aspect: f64, point: DVec3) {
    let target = camera.clip_from_world(aspect).inverse().project_point3(point);
    let back = (camera.position - camera.target).normalize();
    let distance = (camera.position - target).dot(back);
    if distance > 0.0 {
        (camera.position, camera.target) = (target + back * distance, target);
    }
}

/// The picture's right and up, in the world.
fn axes(camera: &Camera) -> (DVec3, DVec3) {
    let view_from_world = camera.view_from_world();
    (view_from_world.row(0).truncate(), view_from_world.row(1).truncate())
}

/// A scene's `[camera]` table, with every digit, so that it gives the same picture.
pub fn table(camera: &Camera) -> String {
    let Camera { near, far, .. } = camera;
    let [position, target, up] = [camera.position, camera.target, camera.up].map(|vector| vector.to_array());
    let projection = match camera.projection {
        Projection::Perspective { fov_y } => format!("fov_y = {fov_y:?}"),
        Projection::Orthographic { size } => format!("projection = \"orthographic\"\nsize = {size:?}"),
    };
    format!(
        "[camera]\nposition = {position:?}\ntarget = {target:?}\nup = {up:?}\n{projection}\nnear = {near:?}\nfar = {far:?}"
    )
}
