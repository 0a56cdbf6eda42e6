//! Models from OBJ and glTF files.

mod gltf;
mod obj;
mod surface;

use crate::file::{Files, has_extension};
use crate::material::Material;
use crate::mesh::Bounds;
use crate::{Error, Geometry, Result};
use glam::DMat4;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;

/// The most instances in a model or a scene.
pub(crate) const MAX_INSTANCES: u32 = 4_000_000;

/// An importer's result. The error is a place and a cause, which get the file's name later.
type Parsed<T> = std::result::Result<T, String>;

/// The triangles and materials of an OBJ, glTF or GLB file.
///
/// The world is right-handed, front faces are counter-clockwise, and v = 0 is a texture's bottom row.
///
/// ```
/// let model = goldrast::Model::open("scenes/models/lantern.gltf")?;
/// for part in &model.parts {
///     let mesh = goldrast::Mesh::new(&part.geometry)?;
///     let (name, _) = &model.materials[part.material];
///     println!("{} times {} triangles of {name}", part.transforms.len(), mesh.triangle_count());
/// }
/// # Ok::<(), goldrast::Error>(())
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Model {
    /// What is drawn, in the order of the file.
    pub parts: Vec<Part>,
    /// The materials that the parts use, with their names in the file, which may be empty or repeat.
    pub materials: Vec<(String, Material)>,
    /// What the file has that is left out, such as `"lines"` or `"skins"`.
    pub ignored: BTreeSet<String>,
}

/// The triangles of a [`Model`] that share a material and their places.
#[derive(Clone)]
#[non_exhaustive]
pub struct Part {
    /// It always has normals. It has tangents if the file has, or its material has a normal map; otherwise
    /// see [`Geometry::with_tangents`].
    pub geometry: Geometry,
    /// An index into [`Model::materials`].
    pub material: usize,
    /// From the geometry to the model, for each place where it is drawn. One that mirrors flips the winding.
    pub transforms: Vec<DMat4>,
}

/// How much of a model is read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reading {
    Whole,
    /// Opens no material library or image.
    Geometry,
}

impl Model {
    /// Reads a file whose name ends in `.obj`, `.gltf` or `.glb`, and the files that it names.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), &Files::on_disk(), Reading::Whole)
    }

    pub(crate) fn is_named(path: &Path) -> bool {
        ["obj", "gltf", "glb"].iter().any(|extension| has_extension(path, extension))
    }

    pub(crate) fn read(path: &Path, files: &Files, reading: Reading) -> Result<Self> {
        if !Self::is_named(path) {
            return Err(Error::file(path, "a model's name must end in .obj, .gltf or .glb"));
        }
        let import = if has_extension(path, "obj") { obj::import } else { gltf::import };
        let folder = path.parent().unwrap_or(path);
        let mut model =
            import(&files.read(path)?, folder, files, reading).map_err(|cause| Error::file(path, cause))?;
        if model.parts.is_empty() {
            let only = model.warning().map(|warning| format!("; {warning}")).unwrap_or_default();
            return Err(Error::file(path, format!("has no triangles{only}")));
        }
        for part in &model.parts {
            model.materials[part.material].1.vertex_colors |= !part.geometry.colors.is_empty();
        }
        let is_bumpy =
            |part: &Part| model.materials[part.material].1.maps().any(|maps| maps.normal_map.is_some());
        model.parts.par_iter_mut().filter(|part| is_bumpy(part)).try_for_each(|part| {
            std::mem::take(&mut part.geometry).with_tangents().map(|geometry| part.geometry = geometry)
        })?;
        Ok(model)
    }

    pub(crate) fn warning(&self) -> Option<String> {
        let ignored: Vec<_> = self.ignored.iter().map(String::as_str).collect();
        (!ignored.is_empty()).then(|| format!("not drawn: {}", ignored.join(", ")))
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of(self.parts.iter().flat_map(|part| {
            let points = |matrix: DMat4| {
                part.geometry
                    .positions
                    .iter()
                    .map(move |position| matrix.transform_point3(position.as_dvec3()))
            };
            part.transforms.iter().copied().flat_map(points)
        }))
    }

    /// Notes the things that the file has.
    fn ignore<'a>(&mut self, things: impl IntoIterator<Item = (bool, &'a str)>) {
        self.ignored.extend(things.into_iter().filter(|&(has, _)| has).map(|(_, thing)| thing.to_owned()));
    }
}
