//! Checks a scene's keys against one another, and builds what they describe.

mod fields;
mod folder;
mod materials;
mod meshes;
mod models;
mod objects;
mod stage;
mod textures;

use super::document::{Document, Key, Override, suggest};
use super::{Lengths, Scene, format};
use crate::material::Material;
use crate::{MAX_IMAGE_SIDE, Result, Samples};
pub(super) use folder::Folder;
use glam::{DMat3, DVec2, DVec3};

impl Scene {
    pub(super) fn from_text(name: &str, text: &str, folder: &Folder, overrides: &[Override]) -> Result<Self> {
        Self::from_document(&Document::parse(name, text, overrides)?, folder)
    }

    pub(super) fn from_document<'a>(document: &'a Document<'a>, folder: &Folder) -> Result<Self> {
        let root = document.root();
        // Before anything else, because a newer file may have keys that this version does not know.
        if let Version { version: Some(version) } = document.read()?
            && version > format::VERSION.into()
        {
            let cause = format!(
                "is {version}, but this goldrast reads up to {}; install a newer one",
                format::VERSION
            );
            return Err(root.at("version").error(cause));
        }
        let file: format::Scene = document.read()?;
        let left_handed = file.conventions == format::Conventions::Unity;
        let camera = stage::camera(&file.camera, &root.at("camera"), left_handed)?;
        let lights =
            each(&file.light, &root.at("light"), |light, key| stage::light(light, key, left_handed))?;
        check_view(file.image.view.as_deref(), &root.at("image").at("view"))?;
        check_supersample(&file.image, &root.at("image"))?;
        let layout = objects::Layout::new(&file, &root, folder)?;
        let (meshes, textures) =
            rayon::join(|| layout.build_meshes(), || textures::Textures::load(&file, folder));
        let fields = fields::named(&file, &root.at("field"), &textures)?;
        let mut materials = materials::all(&file, &root.at("material"), &fields, &textures)?;
        let (objects, transforms) = layout.finish(&mut materials);
        Ok(Self {
            width: file.image.width.0,
            height: file.image.height.0,
            samples: if file.image.samples.0 == 4 { Samples::Four } else { Samples::One },
            supersample: file.image.supersample.0,
            sort: file.camera.sort,
            background: file.image.background.linear(),
            view: file.image.view.clone(),
            time: file.time.0,
            camera,
            ambient: file.ambient.linear(),
            lights,
            lengths: lengths(&file, &materials),
            materials,
            fields,
            meshes: meshes?.into(),
            objects: objects.into(),
            transforms: transforms.into(),
            files: folder.files().opened().1,
            warnings: [document.warnings(), folder.warnings()].concat(),
        })
    }
}

#[derive(serde::Deserialize)]
struct Version {
    version: Option<i64>,
}

fn lengths(file: &format::Scene, materials: &[(String, Material)]) -> Lengths {
    let waves = |waves: &[format::material::Wave]| {
        waves.iter().map(|wave| DVec2::from(wave.direction.0).length() as f32).collect()
    };
    Lengths {
        lights: file.light.iter().map(|light| DVec3::from(light.to_light.0).length() as f32).collect(),
        waves: std::iter::once(Vec::new())
            .chain(materials[1..].iter().map(|(name, _)| {
                file.material.get(name).map_or(Vec::new(), |material| waves(&material.wave))
            }))
            .collect(),
    }
}

fn check_supersample(image: &format::Image, key: &Key) -> Result<()> {
    let side = image.width.0.max(image.height.0) * image.supersample.0;
    if side > MAX_IMAGE_SIDE {
        return Err(key
            .at("supersample")
            .error(format!("makes a side of {side}; the limit is {MAX_IMAGE_SIDE}")));
    }
    Ok(())
}

fn check_view(view: Option<&str>, key: &Key) -> Result<()> {
    match view.filter(|&view| Scene::views().all(|(name, _)| name != view)) {
        Some(view) => Err(key
            .error(format!("cannot be \"{view}\"; {}", suggest(view, Scene::views().map(|(name, _)| name))))),
        None => Ok(()),
    }
}

/// Builds each item of a list.
fn each<T, U>(items: &[T], key: &Key, mut build: impl FnMut(&T, &Key) -> Result<U>) -> Result<Vec<U>> {
    items.iter().enumerate().map(|(index, item)| build(item, &key.at(index))).collect()
}

/// The error for a name that nothing of its kind has.
fn unknown<'a>(key: &Key, kind: &str, name: &str, names: impl Iterator<Item = &'a String>) -> crate::Error {
    key.error(format!("no {kind} is called `{name}`; {}", suggest(name, names.map(String::as_str))))
}

/// Turns about Z, then X, then Y. The same numbers serve both handednesses.
fn euler(degrees: DVec3) -> DMat3 {
    let [x, y, z] = degrees.to_array().map(f64::to_radians);
    DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x) * DMat3::from_rotation_z(z)
}
