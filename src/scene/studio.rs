//! The scene that shows a model file by itself.

use super::document::Document;
use super::load::Folder;
use super::{Override, Projection, Scene};
use crate::mesh::Bounds;
use crate::{Error, Result};
use glam::{DVec3, dvec3};
use std::path::Path;

/// A key light from the upper left, a fill from the right, and a light from behind.
const STUDIO: &str = r##"
image = { samples = 4, background = "#3a3f48" }
ambient = [0.13, 0.13, 0.15]
camera = { fov_y = 30, near = 0.1 }
light = [
  { to_light = [-0.35, 0.7, 0.62], color = [0.8, 0.77, 0.72] },
  { to_light = [0.85, 0.15, 0.5], color = [0.26, 0.28, 0.32] },
  { to_light = [-0.2, 0.4, -0.9], color = [0.3, 0.3, 0.3] },
]
"##;

/// How much of the picture's width or height the model's box may take.
const FILL: f64 = 0.94;

impl Scene {
    pub(super) fn around_model(path: &Path, overrides: &[Override]) -> Result<Self> {
        let name = path.file_name().and_then(|name| name.to_str());
        let name = toml::Value::from(name.ok_or_else(|| Error::file(path, "the name is not UTF-8"))?);
        let text = format!("{STUDIO}object = [{{ mesh = {{ file = {name}, size = 2 }} }}]");
        let folder = Folder::on_disk(path.parent().unwrap_or(path));
        let mut scene = Self::from_document(
            &Document::parse(&path.to_string_lossy(), &text, overrides)?.unquoted(),
            &folder,
        )?;
        let is_set = |key| overrides.iter().any(|change| change.replaces(&["camera", key]));
        if !["position", "target", "up", "rotation"].into_iter().any(is_set) {
            scene.frame_objects(is_set("size"));
        }
        Ok(scene)
    }

    /// Moves the camera as near as it can be while it sees everything.
    fn frame_objects(&mut self, keep_size: bool) {
        let corners: Vec<_> = (self.objects.iter())
            .flat_map(|object| {
                self.transforms[object.instances.clone()].iter().map(move |copy| (object, copy))
            })
            .flat_map(|(object, copy)| {
                self.meshes[object.levels[0].mesh].bounds.corners(copy.world_from_object.as_dmat4())
            })
            .collect();
        let (bounds, camera) = (Bounds::of(corners.iter().copied()), &mut self.camera);
        if !bounds.size().length().is_normal() {
            return;
        }
        let back = viewpoint(bounds.size()) * dvec3(if camera.left_handed { -1.0 } else { 1.0 }, 1.0, 1.0);
        let right = DVec3::Y.cross(back).normalize();
        let aspect = f64::from(self.width) / f64::from(self.height);
        // For each corner: the half height of a picture that just holds it, and how near it is.
        let needs = corners.iter().map(|corner| corner - bounds.centre()).map(|offset| {
            (
                (offset.dot(right) / aspect).abs().max(offset.dot(back.cross(right)).abs()) / FILL,
                offset.dot(back),
            )
        });
        let distance = match &mut camera.projection {
            Projection::Perspective { fov_y } => {
                let slope = libm::tan(fov_y.to_radians() / 2.0);
                needs
                    .map(|(half, nearness)| nearness + (half / slope).max(2.0 * camera.near))
                    .fold(0.0, f64::max)
            }
            Projection::Orthographic { size } => {
                *size = if keep_size { *size } else { needs.map(|(half, _)| half).fold(0.0, f64::max) };
                bounds.size().length() + camera.near
            }
        };
        (camera.position, camera.target) = (bounds.centre() + back * distance, bounds.centre());
    }
}

/// The direction to look from: three-quarters on, but nearly face on for something flat.
fn viewpoint(size: DVec3) -> DVec3 {
    let is_flat = size.min_element() < 0.25 * (size.element_sum() - size.min_element() - size.max_element());
    let direction = match size.min_position() {
        0 if is_flat => dvec3(1.0, 0.15, 0.2),
        1 if is_flat => dvec3(0.25, 1.0, 1.0),
        2 if is_flat => dvec3(0.12, 0.1, 1.0),
        _ => dvec3(0.5, 0.35, 1.0),
    };
    direction.normalize()
}
