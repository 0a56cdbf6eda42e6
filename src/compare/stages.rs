//! Captures of debug views, judged in the order in which the shader works.

use super::{Comparison, Verdict, read_capture};
use crate::{Error, Result, Scene};
use std::path::Path;

/// The name of the capture of the picture itself.
const COLOR: &str = "color";
/// Each depends only on those before it.
const ORDER: [&str; 22] = [
    "position",
    "depth",
    "wave-offset",
    "triangle",
    "uv",
    "mesh-normal",
    "tangent",
    "voronoi-hash",
    "voronoi-cell",
    "f1",
    "f2",
    "bombing-cell",
    "bombing-weights",
    "mip-level",
    "albedo",
    "displaced-normal",
    "normal",
    "diffuse",
    "specular",
    "nan",
    COLOR,
    "wireframe",
];

/// Judges a folder of captures, each named after a [debug view](Scene::views) or `color`.
///
/// The result is that of the first stage that diverges, and its notes give the verdict on each before it.
pub fn stages(scene: &Scene, folder: impl AsRef<Path>) -> Result<Comparison> {
    let captures = super::captures_in(folder.as_ref())?;
    if let Some((name, path)) = captures.iter().find(|(name, _)| !ORDER.contains(&name.as_str())) {
        return Err(Error::file(
            path,
            format!("`{name}` is not a stage; {}", crate::scene::suggest(name, ORDER)),
        ));
    }
    let (mut notes, mut worst) = (Vec::new(), None::<Comparison>);
    for (stage, path) in ORDER.into_iter().filter_map(|stage| Some((stage, captures.get(stage)?))) {
        let mut scene = scene.clone();
        scene.view = (stage != COLOR).then(|| stage.to_owned());
        let mut comparison =
            super::scene(&scene, &read_capture(path)?).map_err(|cause| Error::file(path, cause))?;
        notes.push(format!("{stage}: {}", comparison.verdict));
        comparison.stage = Some(stage.to_owned());
        if comparison.verdict == Verdict::Mismatch {
            comparison.summary =
                format!("the first stage that diverges is `{stage}`: {}", comparison.summary);
        }
        worst = worst.into_iter().chain([comparison]).max_by_key(|comparison| comparison.verdict);
        if worst.as_ref().is_some_and(|worst| worst.verdict == Verdict::Mismatch) {
            break;
        }
    }
    let mut worst = worst.ok_or_else(|| Error::file(folder.as_ref(), "has no captures"))?;
    worst.notes.splice(0..0, notes);
    Ok(worst)
}
