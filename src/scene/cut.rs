//! A scene's objects with some of their triangles left out.

use super::{Level, Object, Scene};
use crate::material::Material;
use crate::{Geometry, Mesh, Result, Shader};
use glam::Vec3;
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

/// Objects that can stand in for a scene's own. Each instance has a mesh to itself.
pub(crate) struct Cut {
    meshes: Arc<[Mesh]>,
    objects: Arc<[Object]>,
}

/// One instance, as the vertex stage leaves it.
pub(crate) struct Placed<'a> {
    pub material: &'a Material,
    pub triangles: &'a [[u32; 3]],
    /// In the world.
    pub positions: Vec<Vec3>,
    /// The furthest that a vertex has been displaced.
    pub furthest: f32,
}

impl Cut {
    /// Keeps the triangles that `pick` returns for each instance, at the level of detail that the camera gives it.
    pub fn new(scene: &Scene, pick: impl Fn(Placed) -> Vec<[u32; 3]> + Sync) -> Result<Self> {
        let whole: Vec<_> = scene.meshes.iter().map(|_| OnceLock::new()).collect();
        let draws: Vec<_> = scene.draws().zip(scene.runs()).collect();
        let instances = draws.par_iter().flat_map(|(draw, (kind, indices))| {
            indices
                .clone()
                .into_par_iter()
                .enumerate()
                .map(move |(instance, index)| (draw, *kind, instance, index))
        });
        let kept = instances.filter_map(|(draw, (mesh, material, _), instance, index)| {
            let geometry: &Geometry = whole[mesh].get_or_init(|| draw.mesh.geometry());
            let (mut positions, mut furthest) = (Vec::with_capacity(geometry.positions.len()), 0.0f32);
            for (vertex, lanes) in draw.mesh.batches(instance) {
                let (_, point) = draw.shader.vertex(&vertex);
                let offsets = crate::math::length(point.position - point.rest);
                furthest = offsets.lanes().iter().copied().fold(furthest, f32::max);
                positions.extend((0..lanes).map(|lane| point.position.lane(lane)));
            }
            let triangles = &geometry.triangles;
            let triangles =
                pick(Placed { material: &scene.materials[material].1, triangles, positions, furthest });
            (!triangles.is_empty())
                .then(|| Ok((index, material, Mesh::new(&Geometry { triangles, ..geometry.clone() })?)))
        });
        let mut kept = kept.collect::<Result<Vec<_>>>()?;
        kept.sort_by_key(|&(index, ..)| index);
        let (mut meshes, mut objects) = (Vec::new(), Vec::new());
        for (index, material, mesh) in kept {
            let levels = vec![Level { distance: 0.0, mesh: meshes.len(), material }];
            objects.push(Object { instances: index..index + 1, levels });
            meshes.push(mesh);
        }
        Ok(Self { meshes: meshes.into(), objects: objects.into() })
    }

    pub fn apply(&self, scene: &mut Scene) {
        (scene.meshes, scene.objects) = (self.meshes.clone(), self.objects.clone());
    }
}
