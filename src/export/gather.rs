//! Turns a scene into a port, with each mesh, material and texture once, in time linear in their number.

use super::names::FileNames;
use super::{Instance, Language, Port, PortDraw, PortMaterial, PortTexture, index_of, shader};
use crate::material::{Eye, Transform};
use crate::scene::SceneDraw;
use crate::{Blend, Error, Result, Scene, State, Texture, Winding};
use glam::Vec4;
use std::collections::HashMap;
use std::ptr;

impl Port {
    /// The scene's frame at its time, with a shader for each material.
    pub fn new(scene: &Scene, language: Language) -> Result<Self> {
        if let Some(view) = scene.view.as_ref().filter(|view| Scene::views().all(|(name, _)| name != *view)) {
            return Err(Error::Invalid(format!("the ports have no view called `{view}`")));
        }
        let mut port = Self::empty(scene, language);
        let (mut meshes, mut materials) = (HashMap::new(), HashMap::new());
        let (mut textures, mut names) = Default::default();
        // All are kept to the end, so that an address stands for one material.
        let draws: Vec<_> = scene.draws().collect();
        for draw in &draws {
            let material = *materials
                .entry(ptr::from_ref(draw.shader.material()))
                .or_insert_with(|| port.add_material(draw, &mut textures, &mut names));
            let mesh = *meshes.entry(ptr::from_ref(draw.mesh)).or_insert_with(|| {
                port.meshes.push(draw.mesh.geometry());
                port.meshes.len() - 1
            });
            if port.materials[material].vertex_colors {
                let geometry = &mut port.meshes[mesh];
                geometry.colors.resize(geometry.positions.len(), Vec4::ONE);
            }
            port.draws.push(PortDraw {
                mesh,
                material,
                clockwise: draw.state.front == Winding::Clockwise,
                instances: draw.shader.stage.instances.iter().map(Instance::new).collect(),
            });
        }
        port.textures = textures.list;
        Ok(port)
    }

    fn empty(scene: &Scene, language: Language) -> Self {
        let aspect = f64::from(scene.width) / f64::from(scene.height);
        Self {
            language,
            width: scene.width,
            height: scene.height,
            samples: scene.samples.positions().len() as u32,
            supersample: scene.supersample,
            background: scene.background.into(),
            view: scene.view.clone(),
            clip_from_world: scene.camera.clip_from_world(aspect).as_mat4().to_cols_array_2d(),
            eye: match scene.camera.eye() {
                Eye::At(position) => position.extend(1.0).into(),
                Eye::Towards(direction) => direction.extend(0.0).into(),
            },
            meshes: Vec::new(),
            textures: Vec::new(),
            samplers: Vec::new(),
            materials: Vec::new(),
            draws: Vec::new(),
        }
    }

    /// Adds a draw's material, and returns its number.
    fn add_material(&mut self, draw: &SceneDraw, textures: &mut Textures, names: &mut FileNames) -> usize {
        let (material, language) = (draw.shader.material(), self.language);
        let made = shader::generate(draw.material, material, &draw.shader.stage.world, language);
        let blend = if self.view.is_some() { Blend::Replace } else { draw.state.blend };
        let samplers = made.samplers.into_iter().map(|it| index_of(&mut self.samplers, it, PartialEq::eq));
        let samplers = samplers.collect();
        self.materials.push(PortMaterial {
            name: draw.material.to_owned(),
            file: format!("{}.{}", names.claim(draw.material), language.name()).into(),
            shader: shader::showing(&made.text, self.view(), language).unwrap_or(made.text),
            textures: made.textures.into_iter().map(|texture| textures.number(&texture)).collect(),
            samplers,
            vertex_colors: material.vertex_colors,
            state: State { blend, ..draw.state }.into(),
            uses_sine_hash: made.uses_sine_hash,
            parameters: made.parameters,
        });
        self.materials.len() - 1
    }
}

/// One texture for each set of texels, whatever samplers read it.
#[derive(Default)]
struct Textures {
    list: Vec<PortTexture>,
    /// The number for each address. The scene keeps the texels alive.
    numbers: HashMap<usize, usize>,
}

impl Textures {
    fn number(&mut self, texture: &Texture) -> usize {
        *self.numbers.entry(texture.texel_address()).or_insert_with(|| {
            self.list
                .push(PortTexture { file: format!("texture{}.dds", self.list.len()), mips: texture.mips() });
            self.list.len() - 1
        })
    }
}

impl Instance {
    fn new(transform: &Transform) -> Self {
        Self {
            world_from_object: transform.world_from_object.to_cols_array_2d(),
            normal_matrix: transform.normal_matrix.to_cols_array_2d(),
            handedness: if transform.mirrored { -1.0 } else { 1.0 },
        }
    }
}
