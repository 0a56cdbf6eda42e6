//! One frame as plain data.

use super::{Language, index_of, shader};
use crate::material::{Eye, Transform};
use crate::texture::Mips;
use crate::{Error, Geometry, Result, Scene, Winding};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One frame of a scene as a GPU takes it. Any of it can be changed before it is drawn.
///
/// Matrices are lists of columns, and multiply column vectors.
#[derive(Clone, Serialize, Deserialize)]
pub struct Port {
    /// The language of every shader.
    pub language: Language,
    /// The picture's width in pixels.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// 1, or 4 for multisampling.
    pub samples: u32,
    /// The linear colour where nothing is drawn.
    pub background: [f32; 3],
    /// The debug view that the shaders were set to.
    view: Option<String>,
    /// The view-projection matrix. Depth runs from 0 to 1, and y is up.
    pub clip_from_world: [[f32; 4]; 4],
    /// The viewer's position with w = 1 or, for an orthographic camera, the direction to it with w = 0.
    pub eye: [f32; 4],
    /// The meshes that are drawn, each with normals, tangents and UVs.
    #[serde(skip)]
    pub meshes: Vec<Geometry>,
    /// The textures that are read.
    pub textures: Vec<PortTexture>,
    /// The materials that are drawn.
    pub materials: Vec<PortMaterial>,
    /// The draws, in order.
    pub draws: Vec<PortDraw>,
}

/// A texture of a [`Port`].
#[derive(Clone, Serialize, Deserialize)]
pub struct PortTexture {
    /// Its file in an export.
    pub file: String,
    /// The reference's own mip levels.
    #[serde(skip)]
    pub mips: Mips,
}

/// A material of a [`Port`].
#[derive(Clone, Serialize, Deserialize)]
pub struct PortMaterial {
    /// Its name in the scene, which is empty for the default one.
    pub name: String,
    /// Its shader's file: a name in an export, or the path that it was read from. Compile errors name it.
    pub file: PathBuf,
    /// The complete text of both stages.
    #[serde(skip)]
    pub shader: String,
    /// Which of the port's textures are bound, from binding 2 on.
    pub textures: Vec<usize>,
    /// Whether it uses the sine hash, on which no two GPUs agree.
    pub uses_sine_hash: bool,
    /// The shader's constants, for engines that pass them another way.
    parameters: serde_json::Map<String, serde_json::Value>,
}

/// Instances of one mesh with one material. Back faces are culled, and the nearer depth wins.
#[derive(Clone, Serialize, Deserialize)]
pub struct PortDraw {
    /// Which of the port's meshes.
    pub mesh: usize,
    /// Which of the port's materials.
    pub material: usize,
    /// Whether the corners of a front face run clockwise in the picture.
    pub clockwise: bool,
    /// Where each copy stands.
    pub instances: Vec<Instance>,
}

/// Where one copy of a mesh stands.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Instance {
    /// The model matrix.
    pub world_from_object: [[f32; 4]; 4],
    /// Its inverse transpose, up to a positive factor.
    pub normal_matrix: [[f32; 3]; 3],
    /// Multiplies the tangent's w: −1 where the model matrix mirrors, or else 1.
    pub handedness: f32,
}

impl Port {
    /// The scene's frame at its time, with a shader for each material.
    pub fn new(scene: &Scene, language: Language) -> Result<Self> {
        if let Some(view) = scene.view.as_ref().filter(|view| Scene::views().all(|(name, _)| name != *view)) {
            return Err(Error::Invalid(format!("the ports have no view called `{view}`")));
        }
        let aspect = f64::from(scene.width) / f64::from(scene.height);
        let mut port = Self {
            language,
            width: scene.width,
            height: scene.height,
            samples: scene.samples.positions().len() as u32,
            background: scene.background.into(),
            view: scene.view.clone(),
            clip_from_world: scene.camera.clip_from_world(aspect).as_mat4().to_cols_array_2d(),
            eye: match scene.camera.eye() {
                Eye::At(position) => position.extend(1.0).into(),
                Eye::Towards(direction) => direction.extend(0.0).into(),
            },
            meshes: Vec::new(),
            textures: Vec::new(),
            materials: Vec::new(),
            draws: Vec::new(),
        };
        let (mut meshes, mut names, mut textures) = (Vec::new(), Vec::new(), Vec::new());
        for draw in scene.draws() {
            let material = index_of(&mut names, draw.material, PartialEq::eq);
            if material == port.materials.len() {
                let made = shader::generate(
                    draw.material,
                    draw.shader.material(),
                    &draw.shader.stage.world,
                    language,
                );
                port.materials.push(PortMaterial {
                    name: draw.material.to_owned(),
                    file: port.free_file_name(draw.material),
                    shader: shader::showing(&made.text, port.view(), language).unwrap_or(made.text),
                    textures: made
                        .textures
                        .into_iter()
                        .map(|map| index_of(&mut textures, map, Arc::ptr_eq))
                        .collect(),
                    uses_sine_hash: made.uses_sine_hash,
                    parameters: made.parameters,
                });
            }
            port.draws.push(PortDraw {
                mesh: index_of(&mut meshes, draw.mesh, |a, b| std::ptr::eq(*a, *b)),
                material,
                clockwise: draw.state.front == Winding::Clockwise,
                instances: draw.shader.stage.instances.iter().map(Instance::new).collect(),
            });
        }
        port.meshes = meshes.into_iter().map(|mesh| mesh.geometry()).collect();
        let textures = textures.iter().enumerate();
        port.textures = textures
            .map(|(index, it)| PortTexture { file: format!("texture{index}.dds"), mips: it.mips() })
            .collect();
        Ok(port)
    }

    /// The debug view that the shaders were set to.
    pub fn view(&self) -> Option<&str> {
        self.view.as_deref()
    }

    /// Messages about what a GPU cannot be expected to match.
    pub fn warnings(&self) -> Vec<String> {
        let warn = |material: &PortMaterial| {
            let name = material.name.escape_debug();
            format!("`{name}` uses the sine hash, so no GPU will match the reference; use hash = \"pcg\"")
        };
        self.materials.iter().filter(|material| material.uses_sine_hash).map(warn).collect()
    }

    /// Puts a shader file in the place of the one that an export gives that name, or else of the only one.
    ///
    /// Returns a warning if the file was exported with other values than the scene now has.
    pub fn replace_shader(&mut self, path: impl AsRef<Path>) -> Result<Option<String>> {
        let (path, language) = (path.as_ref(), self.language);
        if !crate::file::has_extension(path, language.name()) {
            return Err(Error::file(
                path,
                format!("the name must end in .{}, the port's language", language.name()),
            ));
        }
        let mut text = std::fs::read_to_string(path).map_err(|cause| Error::file(path, cause))?;
        // Some editors start a file with a byte order mark, which the compilers refuse.
        text = text.trim_start_matches('\u{feff}').to_owned();
        if let Some(view) = self.view() {
            let cause = format!("cannot show `{view}` without the constant VIEW that an exported shader has");
            text = shader::showing(&text, Some(view), language).ok_or_else(|| Error::file(path, cause))?;
        }
        let named = self.materials.iter().position(|material| material.file.file_name() == path.file_name());
        let Some(index) = named.or((self.materials.len() == 1).then_some(0)) else {
            let names: Vec<_> =
                self.materials.iter().map(|material| material.file.to_string_lossy()).collect();
            let cause = format!("the name must tell which material it is for: one of [{}]", names.join(", "));
            return Err(Error::file(path, cause));
        };
        let material = &mut self.materials[index];
        let is_stale =
            shader::stamp(&text).is_some_and(|stamp| Some(stamp) != shader::stamp(&material.shader));
        (material.shader, material.file) = (text, path.to_owned());
        let cause = "was exported at another time or with other values, which are constants in it";
        Ok(is_stale.then(|| format!("{} {cause}", path.display())))
    }

    /// A plain name for a material's shader that no other has, even where case is ignored.
    fn free_file_name(&self, material: &str) -> PathBuf {
        let plain = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
        let stem: String =
            if material.is_empty() { "default" } else { material }.chars().take(48).map(plain).collect();
        let extension = self.language.name();
        let (mut name, mut number) = (format!("{stem}.{extension}"), 1);
        while self
            .materials
            .iter()
            .any(|other| other.file.to_string_lossy().to_lowercase() == name.to_lowercase())
        {
            number += 1;
            name = format!("{stem}-{number}.{extension}");
        }
        name.into()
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
