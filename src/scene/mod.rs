//! Scene files: reading and checking them, and turning them into frames.

mod bake;
mod built_in;
mod camera;
mod cut;
mod document;
mod draws;
mod format;
mod load;
mod studio;

use crate::effects::lighting::Light;
use crate::material::{Field, MATERIAL_VIEWS, Material, Transform};
use crate::{Error, Image, Mesh, Model, PIPELINE_VIEWS, Result, Samples};
pub use bake::Baked;
pub use built_in::BuiltIn;
pub use camera::{Camera, Projection};
pub(crate) use cut::{Cut, Placed};
pub use document::Override;
pub(crate) use document::suggest;
pub use draws::SceneDraw;
use glam::Vec3;
use load::Folder;
use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The largest scene file, in bytes.
const MAX_FILE_SIZE: u64 = 64 << 20;

/// A scene that has been read and checked, with its meshes and textures ready.
///
/// The public fields can be changed between frames. A clone shares its meshes and textures.
#[derive(Clone)]
pub struct Scene {
    /// The picture's width in pixels.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// Multisampling.
    pub samples: Samples,
    /// See [`Frame::supersample`](crate::Frame::supersample).
    pub supersample: u32,
    /// Whether what blends is drawn from far to near. It always comes after what does not.
    pub sort: bool,
    /// The linear colour where nothing is drawn.
    pub background: Vec3,
    /// One of [`Scene::views`], to show in place of colour.
    pub view: Option<String>,
    /// The moment that is drawn, in seconds.
    pub time: f64,
    /// The camera.
    pub camera: Camera,
    /// The linear light that comes from everywhere.
    pub ambient: Vec3,
    /// The other lights.
    pub lights: Vec<Light>,
    /// The default material, whose name is empty, and then the others in the order of their names.
    pub(crate) materials: Vec<(String, Material)>,
    fields: BTreeMap<String, Field>,
    meshes: Arc<[Mesh]>,
    objects: Arc<[Object]>,
    pub(crate) transforms: Arc<[Transform]>,
    /// How long each direction was in the file, before it was made a unit vector.
    pub(crate) lengths: Lengths,
    files: Vec<PathBuf>,
    warnings: Vec<String>,
}

/// The lengths of each light's `to_light`, and of each material's waves' `direction`.
#[derive(Clone)]
pub(crate) struct Lengths {
    pub lights: Vec<f32>,
    pub waves: Vec<Vec<f32>>,
}

struct Object {
    /// Its part of the scene's transforms.
    instances: Range<usize>,
    /// Nearest first, from a distance of 0.
    levels: Vec<Level>,
}

#[derive(Clone, Copy)]
struct Level {
    distance: f64,
    mesh: usize,
    material: usize,
}

impl Scene {
    /// Reads a scene file or, if there is no such file, the [built-in](BuiltIn) scene of that name.
    ///
    /// A [model](Model) file gives a scene that frames and lights it.
    pub fn open(path_or_name: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path_or_name, &[])
    }

    /// [`Scene::open`], with some keys replaced.
    pub fn open_with(path_or_name: impl AsRef<Path>, overrides: &[Override]) -> Result<Self> {
        let path = path_or_name.as_ref();
        let name = path.to_string_lossy();
        if !path.is_file() && !name.contains(['.', '/', '\\']) {
            return Self::from_text(&name, BuiltIn::named(&name)?.text, &Folder::built_in(), overrides);
        } else if Model::is_named(path) {
            return Self::around_model(path, overrides);
        }
        let folder = Folder::on_disk(path.parent().unwrap_or(path));
        let mut scene = Self::from_text(&name, &read_text(path)?, &folder, overrides)?;
        scene.files.insert(0, path.to_owned());
        Ok(scene)
    }

    /// Reads a scene from its text. Relative paths start at `folder`.
    pub fn parse(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        Self::from_text("scene", text, &Folder::on_disk(folder.as_ref()), &[])
    }

    /// Renders to 8-bit sRGB. [`Scene::frame`] allows more.
    pub fn render(&self) -> Result<Image> {
        self.frame().render()
    }

    /// Messages about keys that have no effect where they stand, and about what is left out of models.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files that it was read from: the scene file, then its models and textures, and all that they name.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The debug views that every scene has: a name, and what it shows.
    pub fn views() -> impl Iterator<Item = (&'static str, &'static str)> {
        MATERIAL_VIEWS.into_iter().chain(PIPELINE_VIEWS)
    }

    /// The JSON Schema of scene files.
    pub fn schema() -> serde_json::Value {
        let mut settings = schemars::generate::SchemaSettings::draft07();
        settings.transforms.push(Box::new(schemars::transform::RecursiveTransform(format::drop_nulls)));
        let mut schema = settings.into_generator().into_root_schema_for::<format::Scene>().to_value();
        schema["definitions"]["Image"]["properties"]["view"]["enum"] =
            Self::views().map(|(name, _)| name).collect();
        schema
    }
}

fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes));
    read.map_err(|cause| Error::file(path, cause))?;
    decode_text(path, bytes)
}

fn decode_text(path: &Path, bytes: Vec<u8>) -> Result<String> {
    if bytes.len() as u64 > MAX_FILE_SIZE {
        return Err(Error::file(path, format!("a scene file must be at most {} MiB", MAX_FILE_SIZE >> 20)));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        Error::file(path, format!("line {line} is not UTF-8; a scene is TOML text, saved as UTF-8"))
    })
}
