//! Objects: their shapes, their copies and their levels of detail.

use super::format::values::{Scale3, Triple};
use super::{Key, euler, format, unknown};
use crate::material::Transform;
use crate::scene::{Level, Object};
use crate::{Geometry, MAX_TRIANGLES, Mesh, Result};
use format::{Conventions, MAX_INSTANCES, Shape};
use glam::{DMat3, DMat4, UVec3, Vec3};
use rayon::prelude::*;
use std::collections::HashMap;

/// A shape with every default filled in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Recipe {
    shape: Shape,
    /// The bits of the size or radius.
    size: u64,
    /// Cells or segments.
    cells: u32,
    unity: bool,
}

impl Recipe {
    fn new(table: &format::Mesh, key: &Key, unity: bool) -> Result<Self> {
        let shape = *key.required("shape", &table.shape)?;
        let (size, cells) = if shape == Shape::Sphere {
            key.forbid(&["size", "cells"], "is not a key of a sphere, which has `radius` and `segments`")?;
            (table.radius.map_or(if unity { 0.5 } else { 1.0 }, |radius| radius.0), table.segments.0)
        } else {
            key.forbid(&["radius", "segments"], "is not a key of this shape, which has `size` and `cells`")?;
            let (size, cells) =
                if shape == Shape::Plane { (10.0, if unity { 10 } else { 1 }) } else { (1.0, 1) };
            (table.size.map_or(size, |size| size.0), table.cells.map_or(cells, |cells| cells.0))
        };
        Ok(Self { shape, size: size.to_bits(), cells, unity })
    }

    fn triangle_count(&self) -> usize {
        let cells = self.cells as usize;
        match self.shape {
            Shape::Plane | Shape::Quad => 2 * cells * cells,
            Shape::Box => 12 * cells * cells,
            Shape::Sphere => 2 * cells * (cells / 2),
        }
    }

    fn build(&self) -> Result<Mesh> {
        let size = f64::from_bits(self.size);
        let (geometry, unity_mirror) = match self.shape {
            Shape::Plane => (Geometry::plane(size, self.cells), Vec3::X),
            Shape::Quad => (Geometry::quad(size, self.cells), Vec3::Z),
            Shape::Box => (Geometry::cube(size, self.cells), Vec3::X),
            Shape::Sphere => (Geometry::sphere(size, self.cells), Vec3::X),
        };
        Mesh::new(&if self.unity { geometry.mirrored(unity_mirror) } else { geometry })
    }
}

/// A scene's objects, checked against the limits, before any mesh is built.
#[derive(Default)]
pub struct Layout {
    pub objects: Vec<Object>,
    pub transforms: Vec<Transform>,
    recipes: Vec<Recipe>,
    recipe_numbers: HashMap<Recipe, usize>,
    /// In the meshes, each counted once.
    stored_triangles: usize,
    /// In a frame, if every copy shows its most detailed level.
    drawn_triangles: usize,
}

impl Layout {
    pub fn new(file: &format::Scene, root: &Key) -> Result<Self> {
        let mut layout = Self::default();
        let materials: Vec<_> = file.material.keys().collect();
        for (index, object) in file.object.iter().enumerate() {
            let key = root.at("object").at(index);
            let levels = layout.levels(object, &key, &materials, file.conventions == Conventions::Unity)?;
            layout.count(object, &levels, &key)?;
            let first = layout.transforms.len();
            layout.place(object);
            layout.objects.push(Object { instances: first..layout.transforms.len(), levels });
        }
        Ok(layout)
    }

    pub fn build_meshes(&self) -> Result<Vec<Mesh>> {
        self.recipes.par_iter().map(Recipe::build).collect()
    }

    fn levels(
        &mut self,
        object: &format::Object,
        key: &Key,
        materials: &[&String],
        unity: bool,
    ) -> Result<Vec<Level>> {
        let mut refine =
            |mut level: Level, mesh: &Option<format::Mesh>, material: &Option<String>, key: &Key| {
                if let Some(mesh) = mesh {
                    level.mesh = self.mesh_number(Recipe::new(mesh, &key.at("mesh"), unity)?);
                }
                if let Some(name) = material {
                    let missing =
                        |_| unknown(&key.at("material"), "material", name, materials.iter().copied());
                    level.material = 1 + materials.binary_search(&name).map_err(missing)?;
                }
                Result::Ok(level)
            };
        key.required("mesh", &object.mesh)?;
        let mut levels =
            vec![refine(Level { distance: 0.0, mesh: 0, material: 0 }, &object.mesh, &object.material, key)?];
        for (index, lod) in object.lod.iter().enumerate() {
            let key = key.at("lod").at(index);
            let distance = key.required("distance", &lod.distance)?.0;
            if distance <= levels[index].distance {
                return Err(key.at("distance").error("must be more than that of the level before"));
            }
            levels.push(refine(Level { distance, ..levels[index] }, &lod.mesh, &lod.material, &key)?);
        }
        Ok(levels)
    }

    fn mesh_number(&mut self, recipe: Recipe) -> usize {
        *self.recipe_numbers.entry(recipe).or_insert_with(|| {
            self.stored_triangles += recipe.triangle_count();
            self.recipes.push(recipe);
            self.recipes.len() - 1
        })
    }

    /// Refuses an object that takes the scene past a limit.
    fn count(&mut self, object: &format::Object, levels: &[Level], key: &Key) -> Result<()> {
        let blamed = key.at(["grid", "instances"].into_iter().find(|name| key.has(name)).unwrap_or("mesh"));
        let counts = object.grid.iter().flat_map(|grid| grid.count).map(|count| count.0 as usize);
        let copies = counts.fold(object.instances.as_ref().map_or(1, Vec::len), usize::saturating_mul);
        if copies > MAX_INSTANCES as usize - self.transforms.len() {
            return Err(blamed.error(format!("takes the scene past its limit of {MAX_INSTANCES} instances")));
        }
        let most = levels.iter().map(|level| self.recipes[level.mesh].triangle_count()).max();
        self.drawn_triangles += copies * most.unwrap_or_default();
        if self.drawn_triangles.max(self.stored_triangles) > MAX_TRIANGLES {
            return Err(blamed.error(format!("takes the scene past its limit of {MAX_TRIANGLES} triangles")));
        }
        Ok(())
    }

    fn place(&mut self, object: &format::Object) {
        let linear =
            |rotation: Triple, scale: Scale3| euler(rotation.vector()) * DMat3::from_diagonal(scale.vector());
        let own = linear(object.rotation, object.scale);
        let alone = [format::Instance::default()];
        let instances = object.instances.as_deref().unwrap_or(&alone).iter();
        let copies: Vec<_> =
            instances.map(|copy| (linear(copy.rotation, copy.scale) * own, copy.position.vector())).collect();
        let grid = object.grid.clone().unwrap_or_default();
        let count = UVec3::from(grid.count.map(|count| count.0));
        for index in 0..if copies.is_empty() { 0 } else { count.element_product() } {
            let node = UVec3::new(index % count.x, index / (count.x * count.z), index / count.x % count.z);
            let origin = object.position.vector()
                + (node.as_dvec3() - (count - 1).as_dvec3() / 2.0) * grid.spacing.vector();
            let matrices =
                copies.iter().map(|&(linear, offset)| DMat4::from_mat3_translation(linear, origin + offset));
            self.transforms.extend(matrices.map(Transform::new));
        }
    }
}
