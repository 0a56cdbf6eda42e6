//! The files of an export.

use super::{Language, Port, dds, folder, glb};
use crate::scene::Projection;
use crate::{Error, Result, Scene};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const FRAME: &str = "frame.json";
const GEOMETRY: &str = "geometry.glb";
const REFERENCE: &str = "reference.png";

macro_rules! unity {
    ($($name:literal),*) => {
        [$((concat!("ports/unity/", $name), include_str!(concat!("../../ports/unity/", $name)))),*]
    };
}

const UNITY: [(&str, &str); 5] =
    unity!["Common.hlsl", "Waves.shader", "Voronoi.shader", "Bombing.shader", "GoldrastCapture.cs"];

/// Why bytes could not be encoded or decoded.
type Coded<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Writes a scene's frame into a folder: `frame.json`, `geometry.glb`, DDS textures, a shader for each
/// material, the include files, and `reference.png`. Returns warnings.
///
/// A file that the user has changed or made is replaced only with `force`. It is kept if the export has nothing
/// new for it; otherwise that is an error, and nothing is written.
pub fn write(
    scene: &Scene,
    language: Language,
    folder: impl AsRef<Path>,
    force: bool,
) -> Result<Vec<String>> {
    let (port, folder) = (Port::new(scene, language)?, folder.as_ref());
    let mut files = Vec::new();
    let mut add = |name: &str, bytes: Coded<Vec<u8>>| {
        bytes
            .map(|bytes| files.push((name.to_owned(), bytes)))
            .map_err(|cause| Error::file(folder.join(name), cause))
    };
    for material in &port.materials {
        add(&material.file.to_string_lossy(), Ok(material.shader.clone().into()))?;
    }
    add(FRAME, frame(scene, &port))?;
    add(GEOMETRY, glb::encode(&port))?;
    add(REFERENCE, png(scene.render()?))?;
    port.textures.iter().try_for_each(|texture| add(&texture.file, dds::encode(&texture.mips)))?;
    language.includes().into_iter().try_for_each(|(name, text)| add(&name, Ok(text.into())))?;
    if language == Language::Hlsl {
        UNITY.into_iter().try_for_each(|(name, text)| add(name, Ok(text.into())))?;
    }
    let kept = folder::update(folder, &files, force)?;
    let kept = kept.iter().map(|path| format!("kept your changes to {}", path.display()));
    Ok(port.warnings().into_iter().chain(kept).collect())
}

impl Port {
    /// Reads what [`write()`] wrote, as it is now.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let mut port: Self = decode(folder.join(FRAME), |bytes| Ok(serde_json::from_slice(bytes)?))?;
        port.meshes = decode(folder.join(GEOMETRY), glb::decode)?;
        for texture in &mut port.textures {
            texture.mips = decode(folder.join(&texture.file), dds::decode)?;
        }
        for material in &mut port.materials {
            material.file = folder.join(&material.file);
            material.shader = decode(material.file.clone(), |bytes| Ok(str::from_utf8(bytes)?.to_owned()))?;
        }
        Ok(port)
    }
}

fn decode<T>(path: PathBuf, decode: impl Fn(&[u8]) -> Coded<T>) -> Result<T> {
    std::fs::read(&path)
        .map_err(Into::into)
        .and_then(|bytes| decode(&bytes))
        .map_err(|cause| Error::file(path, cause))
}

fn png(image: crate::Image) -> Coded<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::DynamicImage::from(image).into_rgb8().write_to(&mut bytes, image::ImageFormat::Png)?;
    Ok(bytes.into_inner())
}

/// The port, after what only a reader needs.
fn frame(scene: &Scene, port: &Port) -> Coded<Vec<u8>> {
    #[derive(serde::Serialize)]
    struct Frame<'a> {
        conventions: Value,
        time: f64,
        camera: Value,
        #[serde(flatten)]
        port: &'a Port,
    }
    let camera = &scene.camera;
    let (projection, size) = match camera.projection {
        Projection::Perspective { fov_y } => ("fov_y", fov_y),
        Projection::Orthographic { size } => ("orthographic_size", size),
    };
    let camera = json!({
        "position": camera.position.to_array(), "target": camera.target.to_array(), "up": camera.up.to_array(),
        projection: size, "near": camera.near, "far": camera.far, "left_handed": camera.left_handed,
    });
    let conventions = toml::from_str(include_str!("conventions.toml"))?;
    Ok(serde_json::to_vec_pretty(&Frame { conventions, time: scene.time, camera, port })?)
}
