//! A shader as it is being written: its constants, its textures and its functions, all in the shared source.
//!
//! Every name in it is the generator's own. None comes from the scene's text.

use super::Language;
use crate::{Sampler, Texture};
use glam::{IVec2, Vec2, Vec3};
use serde_json::{Map, Value};
use std::sync::Arc;

/// The stage that a function is for. The fragment stage may also call those of the vertex stage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
}

/// A value that a shader can have as a constant.
pub trait Constant {
    /// The type of its components, and each as a number.
    fn components(&self) -> (&'static str, Vec<String>);
}

macro_rules! constants {
    ($($type:ty: $kind:literal, $components:expr;)*) => {$(
        impl Constant for $type {
            fn components(&self) -> (&'static str, Vec<String>) {
                ($kind, $components(*self).iter().map(|number| format!("{number:?}")).collect())
            }
        }
    )*};
}

constants! {
    f32: "float", |value: f32| [if value.is_infinite() { UNLIMITED.copysign(value) } else { value }];
    Vec2: "float", |value: Vec2| value.to_array();
    Vec3: "float", |value: Vec3| value.to_array();
    i32: "int", |value| [value];
    IVec2: "int", |value: IVec2| value.to_array();
    u32: "uint", |value| [value];
}

/// As in `math.hlsl`.
const UNLIMITED: f32 = 1e18;

#[derive(Default)]
pub struct Code {
    pub language: Language,
    /// The constants' values by name.
    pub parameters: Map<String, Value>,
    pub constants: String,
    /// The effects that it calls, by the names of their include files.
    pub effects: Vec<&'static str>,
    /// No two share their texels.
    pub textures: Vec<Arc<Texture>>,
    /// Those other than the default one.
    pub samplers: Vec<Sampler>,
    pub biases: Vec<f32>,
    pub uses_sine_hash: bool,
    pub vertex: String,
    pub fragment: String,
}

impl Code {
    /// Declares a constant, unless that has been done, and returns its name.
    pub fn constant(&mut self, owner: &str, name: &str, value: impl Constant) -> String {
        let (name, (kind, numbers)) = (format!("{owner}_{name}"), value.components());
        let (list, suffix) = (numbers.join(", "), if kind == "uint" { "u" } else { "" });
        let (kind, literal, json) = match numbers.len() {
            1 => (kind.to_owned(), format!("{list}{suffix}"), list),
            count => (format!("{kind}{count}"), format!("{kind}{count}({list})"), format!("[{list}]")),
        };
        if self.parameters.insert(name.clone(), json.parse().unwrap_or_default()).is_none() {
            self.constants += &format!("static const {kind} {name} = {literal};\n");
        }
        name
    }

    /// A statement that gives a member of the variable `variable` a constant of the same name.
    pub fn member(&mut self, owner: &str, variable: &str, name: &str, value: impl Constant) -> String {
        format!("{variable}.{name} = {};", self.constant(owner, name, value))
    }

    /// Defines a function, unless that has been done. It must come after those that it calls.
    pub fn function(&mut self, stage: Stage, signature: &str, body: &[String]) {
        let body: String =
            body.iter().flat_map(|lines| lines.lines()).map(|line| format!("    {line}\n")).collect();
        self.define(stage, &format!("{signature} {{\n{body}}}\n"));
    }

    /// [`Code::function`], from its whole text.
    pub fn define(&mut self, stage: Stage, function: &str) {
        let code = if stage == Stage::Vertex { &mut self.vertex } else { &mut self.fragment };
        if !code.contains(function) {
            *code += &format!("\n{function}");
        }
    }
}
