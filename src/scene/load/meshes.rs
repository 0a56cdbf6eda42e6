//! The meshes that objects ask for. Each is counted before it is built, and built once.

use super::Key;
use super::format::{self, Shape};
use crate::{Geometry, Mesh, Part, Result};
use glam::{DMat4, Vec3};
use rayon::prelude::*;
use std::collections::HashMap;

/// A level of detail, with what it inherits filled in.
#[derive(Clone)]
pub struct Detail<'a, 'k> {
    pub distance: f64,
    pub mesh: &'a format::Mesh,
    pub mesh_key: Key<'k>,
    /// The number and the table of a material of the scene's.
    pub material: Option<(usize, &'a format::material::Material)>,
}

/// Everything that decides a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Recipe {
    Shape {
        shape: Shape,
        /// The bits of the size or radius.
        size: u64,
        /// Cells or segments.
        cells: u32,
    },
    Part {
        /// Its number among the parts of all the scene's models.
        number: usize,
        /// The bits of a matrix that moves its vertices.
        baked: Option<[u64; 16]>,
        needs_tangents: bool,
    },
    /// A triangle with no area, for a level of detail that has fewer parts than another.
    Nothing,
}

impl Recipe {
    pub fn shape(table: &format::Mesh, key: &Key, unity: bool) -> Result<Self> {
        let shape = table.shape.ok_or_else(|| key.error("needs `shape` or `file`"))?;
        let (size, cells) = if shape == Shape::Sphere {
            key.forbid(&["size", "cells"], "is not a key of a sphere, which has `radius` and `segments`")?;
            (table.radius.map_or(if unity { 0.5 } else { 1.0 }, |radius| radius.0), table.segments.0)
        } else {
            key.forbid(&["radius", "segments"], "is not a key of this shape, which has `size` and `cells`")?;
            let (size, cells) =
                if shape == Shape::Plane { (10.0, if unity { 10 } else { 1 }) } else { (1.0, 1) };
            (table.size.map_or(size, |size| size.0), table.cells.map_or(cells, |cells| cells.0))
        };
        Ok(Self::Shape { shape, size: size.to_bits(), cells })
    }

    pub fn triangle_count(&self, parts: &[Part]) -> usize {
        match *self {
            Self::Shape { shape, cells, .. } => {
                let cells = cells as usize;
                match shape {
                    Shape::Plane | Shape::Quad => 2 * cells * cells,
                    Shape::Box => 12 * cells * cells,
                    Shape::Sphere => 2 * cells * (cells / 2),
                }
            }
            Self::Part { number, .. } => parts[number].geometry.triangles.len(),
            Self::Nothing => 0,
        }
    }

    fn build(&self, parts: &[Part], unity: bool) -> Result<Mesh> {
        let geometry = match *self {
            Self::Shape { shape, size, cells } => {
                let make = match shape {
                    Shape::Plane => Geometry::plane,
                    Shape::Quad => Geometry::quad,
                    Shape::Box => Geometry::cube,
                    Shape::Sphere => Geometry::sphere,
                };
                make(f64::from_bits(size), cells)
            }
            Self::Part { number, baked: None, needs_tangents: false } if !unity => {
                return Mesh::new(&parts[number].geometry);
            }
            Self::Part { number, baked, needs_tangents } => {
                let mut geometry = parts[number].geometry.clone();
                if needs_tangents {
                    geometry = geometry.with_tangents()?;
                }
                let matrix = baked.map(|bits| DMat4::from_cols_array(&bits.map(f64::from_bits)));
                matrix.into_iter().fold(geometry, Geometry::transformed)
            }
            Self::Nothing => {
                Geometry { positions: vec![Vec3::ZERO], triangles: vec![[0; 3]], ..Geometry::default() }
            }
        };
        let unity_mirror =
            if matches!(self, Self::Shape { shape: Shape::Quad, .. }) { Vec3::Z } else { Vec3::X };
        Mesh::new(&if unity { geometry.mirrored(unity_mirror) } else { geometry })
    }
}

/// The distinct recipes of a scene, numbered in order of first use.
#[derive(Default)]
pub struct Recipes {
    list: Vec<Recipe>,
    numbers: HashMap<Recipe, usize>,
    /// In the meshes, each counted once.
    pub triangle_count: usize,
}

impl Recipes {
    pub fn number(&mut self, recipe: Recipe, parts: &[Part]) -> usize {
        *self.numbers.entry(recipe).or_insert_with(|| {
            self.triangle_count += recipe.triangle_count(parts);
            self.list.push(recipe);
            self.list.len() - 1
        })
    }

    pub fn build(&self, parts: &[Part], unity: bool) -> Result<Vec<Mesh>> {
        self.list.par_iter().map(|recipe| recipe.build(parts, unity)).collect()
    }
}
