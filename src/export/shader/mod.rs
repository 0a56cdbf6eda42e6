//! Writes the complete shader of one material, in any of the three languages.
//!
//! It calls the include files in `ports/` with the material's values as constants, so that a compiler keeps
//! only what the material uses.

mod code;
mod field;
mod interface;
mod language;
mod maps;
mod sample;
mod shade;
mod shape;
mod voronoi;
mod wgsl;

use super::fingerprint;
use crate::material::{Material, World};
use crate::{Sampler, Scene, Texture};
use code::{Code, Stage};
#[cfg(feature = "gpu")]
pub(crate) use interface::ATTRIBUTES;
use interface::Interface;
pub use language::Language;
use language::{EFFECTS, GLSL_PRELUDE};
use std::sync::Arc;

/// Starts the line that tells which values a shader was written with.
const STAMP: &str = "// Stamp: ";

pub struct Generated {
    pub text: String,
    pub parameters: serde_json::Map<String, serde_json::Value>,
    /// In the order of their bindings.
    pub textures: Vec<Arc<Texture>>,
    /// In the order of theirs, which come next.
    pub samplers: Vec<Sampler>,
    pub uses_sine_hash: bool,
}

pub fn generate(name: &str, material: &Material, world: &World, language: Language) -> Generated {
    let mut code = Code { language, effects: vec!["math", "hash", "normals"], ..Code::default() };
    code.define(Stage::Fragment, include_str!("views.hlsl"));
    code.displace(material);
    code.shade(material, world);
    let interface = Interface::new(&mut code, material);

    let title = |title: &str| format!("\n// ---- {title} ----\n");
    let mut text = if language == Language::Glsl { "#version 450\n".to_owned() } else { String::new() };
    // Escaped and quoted, so that no name can end the comment or carry it on to the next line.
    let (name, time) = (name.escape_default(), world.time);
    text +=
        &format!("// The material \"{name}\" at {time:?} seconds, written by goldrast. Edit it freely.\n");
    text += &format!(
        "{STAMP}{}\n",
        fingerprint(format!("{}{}{}", code.constants, code.vertex, code.fragment).as_bytes())
    );
    if language == Language::Glsl {
        text += &format!("{}{GLSL_PRELUDE}", title("prelude"));
    }
    text += &format!("{}{}", title("The material's values, and the lights"), language.spell(&code.constants));
    text += &format!("{}{}", title("Debug views"), language.spell(&view_constants()));
    for (effect, source) in EFFECTS.iter().filter(|(effect, _)| code.effects.contains(effect)) {
        text += &format!("{}{}", title(effect), language.spell(source));
    }
    text += &format!("{}{}", title("Inputs"), interface.declarations());
    let [vertex, fragment] = [&code.vertex, &code.fragment].map(|source| language.spell(source));
    let [vertex_entry, fragment_entry] = interface.entries();
    let only = |stage: &str, code: String| match language {
        Language::Glsl => format!("\n#ifdef {stage}{code}#endif\n"),
        _ => code,
    };
    text += &format!("{}{vertex}{}", title("Vertex stage"), only("VERTEX", format!("\n{vertex_entry}")));
    text +=
        &format!("{}{}", title("Fragment stage"), only("FRAGMENT", format!("{fragment}\n{fragment_entry}")));
    Generated {
        text,
        parameters: code.parameters,
        textures: code.textures,
        samplers: code.samplers,
        uses_sine_hash: code.uses_sine_hash,
    }
}

/// The line that tells which values a shader was written with, if it still has one.
pub fn stamp(shader: &str) -> Option<&str> {
    shader.lines().find(|line| line.starts_with(STAMP))
}

/// The shader set to show a view, unless it has lost the line that picks one.
pub fn showing(shader: &str, view: Option<&str>, language: Language) -> Option<String> {
    let declaration = format!("\n{}", language.spell("static const int VIEW = ").trim_end_matches('\n'));
    let (before, after) = shader.split_once(&declaration)?;
    let (_, after) = after.split_once(';')?;
    Some(format!("{before}{declaration}{};{after}", view_constant(view.unwrap_or("none"))))
}

fn view_constants() -> String {
    let views = std::iter::once("none").chain(Scene::views().map(|(name, _)| name)).enumerate();
    let constants: String = views
        .map(|(number, view)| format!("static const int {} = {number};\n", view_constant(view)))
        .collect();
    constants + "// What is shown in place of colour.\nstatic const int VIEW = VIEW_NONE;\n"
}

fn view_constant(view: &str) -> String {
    format!("VIEW_{}", view.to_uppercase().replace('-', "_"))
}
