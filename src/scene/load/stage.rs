//! The camera and the lights.

use super::{Key, euler, format};
use crate::Result;
use crate::effects::lighting::Light;
use crate::scene::{Camera, Projection};
use format::LightType;
use glam::DVec3;

/// The way that a camera looks, or a light shines, before it is turned.
fn forward(left_handed: bool) -> DVec3 {
    if left_handed { DVec3::Z } else { DVec3::NEG_Z }
}

pub fn camera(table: &format::Camera, key: &Key, left_handed: bool) -> Result<Camera> {
    let (position, near, far) = (table.position.vector(), table.near.0, table.far.0);
    let (target, up) = match table.rotation {
        Some(rotation) => {
            key.forbid(&["target", "up"], "cannot be given with `rotation`")?;
            let rotation = euler(rotation.vector());
            (position + rotation * forward(left_handed) * position.length().max(1.0), rotation * DVec3::Y)
        }
        None => (table.target.vector(), table.up.unit()),
    };
    let perspective = table.projection == format::Projection::Perspective;
    key.warn_if(perspective, &["size"], "on a perspective camera");
    key.warn_if(!perspective, &["fov_y"], "on an orthographic camera");
    let (blamed, cause) = match (target - position).try_normalize() {
        None => ("position", "is the same as the camera's `target`".to_owned()),
        Some(looking) if looking.cross(up).length() < 1e-9 => {
            ("up", "is the way that the camera looks; to look straight down, use up = [0, 0, -1]".to_owned())
        }
        _ if !(1e-3..180.0).contains(&table.fov_y.0) => {
            ("fov_y", "must be from 0.001 to below 180 degrees".to_owned())
        }
        _ if perspective && near < 1e-12 => ("near", "must be above 0 for a perspective camera".to_owned()),
        _ if near >= far => (
            if key.has("near") { "near" } else { "far" },
            format!("near ({near}) must be less than far ({far})"),
        ),
        _ => {
            let projection = match perspective {
                true => Projection::Perspective { fov_y: table.fov_y.0 },
                false => Projection::Orthographic { size: table.size.0 },
            };
            return Ok(Camera { position, target, up, projection, near, far, left_handed });
        }
    };
    Err(key.at(blamed).error(cause))
}

pub fn light(table: &format::Light, key: &Key, left_handed: bool) -> Result<Light> {
    let color = table.color.linear() * table.intensity.f32();
    let looks_like_point = key.has("position") && !key.has("to_light") && !key.has("rotation");
    if table.r#type.map_or(looks_like_point, |kind| kind == LightType::Point) {
        key.warn_if(true, &["to_light", "rotation"], "on a point light");
        let range = table.range.map_or(f32::INFINITY, |range| range.f32());
        return Ok(Light::Point { position: table.position.vector().as_vec3(), color, range });
    }
    key.warn_if(true, &["position", "range"], "on a directional light; a point light has type = \"point\"");
    let to_light = match table.rotation {
        Some(rotation) => {
            key.forbid(&["to_light"], "cannot be given with `rotation`")?;
            euler(rotation.vector()) * -forward(left_handed)
        }
        None => table.to_light.unit(),
    };
    Ok(Light::Directional { to_light: to_light.as_vec3(), color })
}
