//! A scene's objects with some of their triangles left out.

use super::{Level, Object, Scene};
use crate::material::{Material, Transform};
use crate::{Geometry, Mesh, Result};
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

/// Objects that can stand in for a scene's own. Each instance has a mesh to itself.
pub(crate) struct Cut {
    meshes: Arc<[Mesh]>,
    objects: Arc<[Object]>,
}

impl Cut {
    /// Keeps the triangles that `pick` returns for each instance, at the level of detail that the camera gives it.
    pub fn new(
        scene: &Scene,
        pick: impl Fn(&Geometry, &Transform, &Material) -> Vec<[u32; 3]> + Sync,
    ) -> Result<Self> {
        let whole: Vec<_> = scene.meshes.iter().map(|_| OnceLock::new()).collect();
        let instances: Vec<_> = (scene.objects.iter())
            .flat_map(|object| object.instances.clone().map(move |index| (index, scene.level(object, index))))
            .collect();
        let kept = instances.into_par_iter().filter_map(|(index, Level { mesh, material, .. })| {
            let geometry: &Geometry = whole[mesh].get_or_init(|| scene.meshes[mesh].geometry());
            let triangles = pick(geometry, &scene.transforms[index], &scene.materials[material].1);
            (!triangles.is_empty())
                .then(|| Ok((index, material, Mesh::new(&Geometry { triangles, ..geometry.clone() })?)))
        });
        let (mut meshes, mut objects) = (Vec::new(), Vec::new());
        for (index, material, mesh) in kept.collect::<Result<Vec<_>>>()? {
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
