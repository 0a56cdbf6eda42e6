//! One frame as plain data.

use super::{Language, shader};
use crate::texture::Mips;
use crate::{Blend, Cull, DepthTest, Error, Geometry, Result, Sampler, State};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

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
    /// The frame is drawn 1, 2, 4 or 8 times as large each way, and averaged down in linear light.
    #[serde(default = "no_supersampling")]
    pub supersample: u32,
    /// The linear colour where nothing is drawn.
    pub background: [f32; 3],
    /// The debug view that the shaders were set to.
    pub(super) view: Option<String>,
    /// The view-projection matrix. Depth runs from 0 to 1, and y is up.
    pub clip_from_world: [[f32; 4]; 4],
    /// The viewer's position with w = 1 or, for an orthographic camera, the direction to it with w = 0.
    pub eye: [f32; 4],
    /// The meshes that are drawn, each with normals, tangents and UVs, and with colours if a material reads them.
    #[serde(skip)]
    pub meshes: Vec<Geometry>,
    /// The textures that are read.
    pub textures: Vec<PortTexture>,
    /// The samplers other than the default one. None has a bias, which is in the shaders.
    #[serde(default)]
    pub samplers: Vec<Sampler>,
    /// The materials that are drawn.
    pub materials: Vec<PortMaterial>,
    /// The draws, in order.
    pub draws: Vec<PortDraw>,
}

fn no_supersampling() -> u32 {
    1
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
    /// Which of the port's samplers are bound, after the textures.
    #[serde(default)]
    pub samplers: Vec<usize>,
    /// Whether it reads the mesh's colours.
    #[serde(default)]
    pub vertex_colors: bool,
    /// Culling, depth and blending.
    #[serde(default)]
    pub state: PortState,
    /// Whether it uses the sine hash, on which no two GPUs agree.
    pub uses_sine_hash: bool,
    /// The shader's constants, for engines that pass them another way.
    pub(super) parameters: serde_json::Map<String, serde_json::Value>,
}

/// The part of a [`State`] that belongs to a material. Each draw has its own winding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PortState {
    /// Which faces are left out.
    pub cull: Cull,
    /// When a sample passes.
    pub depth_test: DepthTest,
    /// Whether a sample that passes stores its depth.
    pub depth_write: bool,
    /// How colour joins what is already there. In a debug view nothing blends.
    pub blend: Blend,
}

impl From<State> for PortState {
    fn from(State { cull, depth_test, depth_write, blend, .. }: State) -> Self {
        Self { cull, depth_test, depth_write, blend }
    }
}

impl Default for PortState {
    fn default() -> Self {
        State::default().into()
    }
}

/// Instances of one mesh with one material.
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
}
