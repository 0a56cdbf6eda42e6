//! The model files of a scene: each is read once, and its materials join the scene's.

use super::meshes::Detail;
use super::{Folder, format};
use crate::material::Material;
use crate::mesh::Bounds;
use crate::model::Reading;
use crate::{Cull, MAX_TRIANGLES, Model, Part, Result};
use glam::DMat4;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

#[derive(Default)]
pub struct Models {
    /// Those of every model. Their materials are numbered in `materials`.
    pub parts: Vec<Part>,
    pub materials: Vec<(String, Material)>,
    read: BTreeMap<(String, Reading), Entry>,
    names: BTreeSet<String>,
    triangle_count: usize,
}

struct Entry {
    parts: Range<usize>,
    bounds: Bounds,
}

impl Models {
    /// The numbers of the parts of a level's model file, and the matrix that gives them its `size`.
    pub fn get(
        &mut self,
        name: &str,
        detail: &Detail,
        file: &format::Scene,
        folder: &Folder,
    ) -> Result<(Range<usize>, DMat4)> {
        let (key, place) = (&detail.mesh_key, detail.mesh_key.at("file"));
        key.forbid(&["shape", "cells", "radius", "segments"], "cannot be given with `file`")?;
        let id =
            (name.to_owned(), if detail.material.is_some() { Reading::Geometry } else { Reading::Whole });
        if !self.read.contains_key(&id) {
            let model = folder.model(name, id.1).map_err(|cause| place.error(cause))?;
            self.triangle_count +=
                model.parts.iter().map(|part| part.geometry.triangles.len()).sum::<usize>();
            if self.triangle_count > MAX_TRIANGLES {
                return Err(
                    place.error(format!("takes the scene past its limit of {MAX_TRIANGLES} triangles"))
                );
            }
            if let Some(warning) = model.warning() {
                key.warn(|| format!("{}: {warning}", folder.path_of(name).display()));
            }
            let entry = self.add(name, model, id.1, file);
            self.read.insert(id.clone(), entry);
        }
        let Entry { parts, bounds } = &self.read[&id];
        let fit = detail.mesh.size.map_or(DMat4::IDENTITY, |size| {
            let scale = Some(size.0 / bounds.size().max_element()).filter(|scale| scale.is_finite());
            DMat4::from_scale(glam::DVec3::splat(scale.unwrap_or(1.0)))
                * DMat4::from_translation(-bounds.centre())
        });
        Ok((parts.clone(), fit))
    }

    fn add(&mut self, path: &str, model: Model, reading: Reading, file: &format::Scene) -> Entry {
        let (bounds, first_part, first_material) = (model.bounds(), self.parts.len(), self.materials.len());
        let path = path.replace('\\', "/");
        let stem = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        // Unity's importer leaves an OBJ's back faces out.
        let culls = file.conventions == format::Conventions::Unity
            && crate::file::has_extension(path.as_ref(), "obj");
        for (own, mut material) in model.materials.into_iter().filter(|_| reading == Reading::Whole) {
            let mut name = if own.is_empty() { stem.to_string() } else { format!("{stem}/{own}") };
            while name.is_empty() || file.material.contains_key(&name) || !self.names.insert(name.clone()) {
                name += &format!("#{}", self.materials.len());
            }
            material.state.cull = if culls { Cull::Back } else { material.state.cull };
            self.materials.push((name, material));
        }
        let parts =
            model.parts.into_iter().map(|part| Part { material: first_material + part.material, ..part });
        self.parts.extend(parts);
        Entry { parts: first_part..self.parts.len(), bounds }
    }
}
