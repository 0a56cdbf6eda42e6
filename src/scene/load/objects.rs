//! Objects: their parts, their copies and their levels of detail.
//!
//! The scene gets one [`Object`] for each part of a model.

use super::format::values::{Scale3, Triple};
use super::meshes::{Detail, Recipe, Recipes};
use super::models::Models;
use super::{Folder, Key, euler, format, unknown};
use crate::material::{Material, Transform};
use crate::model::MAX_INSTANCES;
use crate::scene::{Level, Object};
use crate::{MAX_TRIANGLES, Mesh, Result};
use glam::{DMat3, DMat4, DVec3, UVec3};

/// One mesh of a level of detail.
struct Piece {
    recipe: Recipe,
    material: usize,
    /// Where it is drawn within each copy. `None` is once, as it is.
    places: Option<Vec<DMat4>>,
}

/// A scene's objects, checked against the limits, before any mesh is built.
///
/// Materials are numbered from the default one, through the scene's, to those of its models.
pub struct Layout<'a> {
    file: &'a format::Scene,
    folder: &'a Folder,
    materials: Vec<(&'a String, &'a format::material::Material)>,
    objects: Vec<Object>,
    transforms: Vec<Transform>,
    recipes: Recipes,
    models: Models,
    /// In a frame, if every copy shows its most detailed level.
    drawn_triangles: usize,
    /// How many parts of models have a mesh for each of their places.
    baked: usize,
}

impl<'a> Layout<'a> {
    pub fn new(file: &'a format::Scene, root: &Key, folder: &'a Folder) -> Result<Self> {
        let (objects, transforms, recipes, models) = Default::default();
        let materials = file.material.iter().collect();
        let mut layout = Self {
            file,
            folder,
            materials,
            objects,
            transforms,
            recipes,
            models,
            drawn_triangles: 0,
            baked: 0,
        };
        for (index, object) in file.object.iter().enumerate() {
            layout.add(object, &root.at("object").at(index))?;
        }
        Ok(layout)
    }

    pub fn build_meshes(&self) -> Result<Vec<Mesh>> {
        self.recipes.build(&self.models.parts, self.is_unity())
    }

    /// Sorts the models' materials in among the scene's, and returns the objects and their transforms.
    pub fn finish(mut self, materials: &mut Vec<(String, Material)>) -> (Vec<Object>, Vec<Transform>) {
        materials.append(&mut self.models.materials);
        let names: Vec<_> = materials.iter().map(|(name, _)| name.clone()).collect();
        materials.sort_by(|a, b| a.0.cmp(&b.0));
        for level in
            self.objects.iter_mut().flat_map(|object| &mut object.levels).filter(|level| level.material != 0)
        {
            level.material = materials.partition_point(|(name, _)| *name <= names[level.material]) - 1;
        }
        (self.objects, self.transforms)
    }

    fn is_unity(&self) -> bool {
        self.file.conventions == format::Conventions::Unity
    }

    fn add(&mut self, object: &'a format::Object, key: &Key) -> Result<()> {
        let details = self.details(object, key)?;
        let blamed =
            key.at(["grid", "instances", "lod"].into_iter().find(|name| key.has(name)).unwrap_or("mesh"));
        let past =
            |limit: usize, what| blamed.error(format!("takes the scene past its limit of {limit} {what}"));
        let counts = object.grid.iter().flat_map(|grid| grid.count).map(|count| count.0 as usize);
        let copies = counts.fold(object.instances.as_ref().map_or(1, Vec::len), usize::saturating_mul);
        // All of a copy's parts must change level together, so they must all have its origin.
        let pieces = details.iter().map(|detail| self.pieces(detail, details.len() > 1));
        let pieces = pieces.collect::<Result<Vec<_>>>()?;
        let places = |number: usize| pieces[0].get(number).and_then(|piece| piece.places.as_deref());
        let count = |piece: &Piece| copies.saturating_mul(piece.places.as_ref().map_or(1, Vec::len));
        let most = |measure: &dyn Fn(&Piece) -> usize| {
            pieces
                .iter()
                .map(|level| level.iter().map(measure).fold(0, usize::saturating_add))
                .fold(0, usize::max)
        };
        if most(&count) > MAX_INSTANCES as usize - self.transforms.len() {
            return Err(past(MAX_INSTANCES as usize, "instances"));
        }
        self.drawn_triangles += most(&|piece| count(piece) * piece.recipe.triangle_count(&self.models.parts));
        let levels: Vec<Vec<_>> = (0..pieces.iter().map(Vec::len).fold(0, usize::max))
            .map(|number| {
                details.iter().zip(&pieces).map(|(own, level)| self.level(own, level.get(number))).collect()
            })
            .collect();
        if self.drawn_triangles.max(self.recipes.triangle_count) > MAX_TRIANGLES {
            return Err(past(MAX_TRIANGLES, "triangles"));
        }
        let copies = copy_matrices(object);
        for (number, levels) in levels.into_iter().enumerate() {
            let first = self.transforms.len();
            for &copy in &copies {
                match places(number) {
                    Some(places) => {
                        self.transforms.extend(places.iter().map(|&place| Transform::new(copy * place)))
                    }
                    None => self.transforms.push(Transform::new(copy)),
                }
            }
            self.objects.push(Object { instances: first..self.transforms.len(), levels });
        }
        Ok(())
    }

    fn level(&mut self, detail: &Detail, piece: Option<&Piece>) -> Level {
        let (recipe, material) = piece.map_or((Recipe::Nothing, 0), |piece| (piece.recipe, piece.material));
        Level { distance: detail.distance, mesh: self.recipes.number(recipe, &self.models.parts), material }
    }

    fn details<'k>(&self, object: &'a format::Object, key: &Key<'k>) -> Result<Vec<Detail<'a, 'k>>> {
        let material = |name: &Option<String>, key: &Key| {
            let Some(name) = name else { return Ok(None) };
            let missing = |_| unknown(&key.at("material"), "material", name, self.file.material.keys());
            let index = self.materials.binary_search_by_key(&name, |&(name, _)| name).map_err(missing)?;
            Result::Ok(Some((1 + index, self.materials[index].1)))
        };
        let (mesh, mesh_key) = (key.required("mesh", &object.mesh)?, key.at("mesh"));
        let mut details =
            vec![Detail { distance: 0.0, mesh, mesh_key, material: material(&object.material, key)? }];
        for (index, lod) in object.lod.iter().enumerate() {
            let (key, mut detail) = (key.at("lod").at(index), details[index].clone());
            detail.distance = key.required("distance", &lod.distance)?.0;
            if detail.distance <= details[index].distance {
                return Err(key.at("distance").error("must be more than that of the level before"));
            }
            if let Some(mesh) = &lod.mesh {
                (detail.mesh, detail.mesh_key) = (mesh, key.at("mesh"));
            }
            detail.material = material(&lod.material, &key)?.or(detail.material);
            details.push(detail);
        }
        Ok(details)
    }

    /// With `bake`, a model's nodes move its vertices, and no piece has places.
    fn pieces(&mut self, detail: &Detail, bake: bool) -> Result<Vec<Piece>> {
        let chosen = detail.material.map(|(number, _)| number);
        let Some(name) = &detail.mesh.file else {
            let recipe = Recipe::shape(detail.mesh, &detail.mesh_key, self.is_unity())?;
            return Ok(vec![Piece { recipe, material: chosen.unwrap_or(0), places: None }]);
        };
        let needs_tangents = self.file.image.view.as_deref() == Some("tangent")
            || detail.material.is_some_and(|(_, table)| {
                table.normal_map.is_some() || table.cover.iter().any(|cover| cover.normal_map.is_some())
            });
        let (numbers, fit) = self.models.get(name, detail, self.file, self.folder)?;
        let mirror = DMat4::from_scale(DVec3::new(if self.is_unity() { -1.0 } else { 1.0 }, 1.0, 1.0));
        let mut pieces = Vec::new();
        for number in numbers {
            let part = &self.models.parts[number];
            let material = chosen.unwrap_or(1 + self.materials.len() + part.material);
            let piece = |baked, places| Piece {
                recipe: Recipe::Part { number, baked, needs_tangents },
                material,
                places,
            };
            let places = part.transforms.iter().map(|&place| fit * place);
            if bake {
                self.baked += part.transforms.len();
                if self.baked > MAX_INSTANCES as usize {
                    let cause = format!(
                        "takes the scene's levels of detail past their limit of {MAX_INSTANCES} parts"
                    );
                    return Err(detail.mesh_key.error(cause));
                }
                pieces.extend(places.map(|place| piece(Some(place.to_cols_array().map(f64::to_bits)), None)));
            } else {
                pieces.push(piece(None, Some(places.map(|place| mirror * place * mirror).collect())));
            }
        }
        Ok(pieces)
    }
}

/// The model matrix of each of an object's copies.
fn copy_matrices(object: &format::Object) -> Vec<DMat4> {
    let linear =
        |rotation: Triple, scale: Scale3| euler(rotation.vector()) * DMat3::from_diagonal(scale.vector());
    let own = linear(object.rotation, object.scale);
    let alone = [format::Instance::default()];
    let instances = object.instances.as_deref().unwrap_or(&alone).iter();
    let copies: Vec<_> =
        instances.map(|copy| (linear(copy.rotation, copy.scale) * own, copy.position.vector())).collect();
    let grid = object.grid.clone().unwrap_or_default();
    let count = UVec3::from(grid.count.map(|count| count.0));
    let at_node = |index| {
        let node = UVec3::new(index % count.x, index / (count.x * count.z), index / count.x % count.z);
        let origin = object.position.vector()
            + (node.as_dvec3() - (count - 1).as_dvec3() / 2.0) * grid.spacing.vector();
        copies.iter().map(move |&(linear, offset)| DMat4::from_mat3_translation(linear, origin + offset))
    };
    (0..if copies.is_empty() { 0 } else { count.element_product() }).flat_map(at_node).collect()
}
