//! A function for each use of a field, as [`Field::value`] and [`Field::value_and_gradient`] have it.

use super::code::{Code, Stage};
use super::sample::Mip;
use crate::Texture;
use crate::effects::noise::Noise;
use crate::effects::time::Scroll;
use crate::material::{Field, Source, Space};
use std::sync::Arc;

/// What a field is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// Its value in the vertex stage.
    AtVertex,
    /// Its value in the fragment stage.
    Value,
    /// In the fragment stage: the value as vertices see it in x, and its gradient in the world in y, z and w.
    Gradient,
}

impl Code {
    /// Defines the function that reads a field, and returns a call to it.
    pub fn field(&mut self, name: &str, field: &Field, reading: Reading) -> String {
        let mut body = Vec::new();
        let value = match &field.source {
            Source::Sum(parts) => format!("({})", self.parts(name, parts, reading).join(" + ")),
            Source::Product(parts) => self.product(name, parts, reading, &mut body),
            Source::Height { level, gradient } => {
                let (level, gradient) =
                    (self.constant(name, "level", *level), self.constant(name, "gradient", *gradient));
                let position = if reading == Reading::Gradient { "rest" } else { "position" };
                body.push(format!("float height = (place.{position}.y - {level}) * {gradient};"));
                match reading {
                    Reading::Gradient => {
                        format!(
                            "float4(saturate(height), 0.0, {gradient} * float(height == saturate(height)), 0.0)"
                        )
                    }
                    _ => "saturate(height)".into(),
                }
            }
            Source::Voronoi(source) => {
                let lines = self.voronoi(name, source, reading);
                self.planar(name, field, reading, lines, &mut body)
            }
            Source::Noise(noise) => {
                let lines = self.noise(name, noise);
                self.planar(name, field, reading, lines, &mut body)
            }
            Source::Texture(texture, scroll) => {
                let lines = self.red_channel(name, texture, scroll, reading);
                self.planar(name, field, reading, lines, &mut body)
            }
            Source::Linear(direction) => {
                let direction = self.constant(name, "direction", *direction);
                let lines = vec![format!("float3 value = float3(dot(p, {direction}), {direction});")];
                self.planar(name, field, reading, lines, &mut body)
            }
        };
        let (gain, bias) = (self.constant(name, "gain", field.gain), self.constant(name, "bias", field.bias));
        let (stage, kind, suffix, bias) = match reading {
            Reading::AtVertex => (Stage::Vertex, "float", "at_vertex", bias),
            Reading::Value => (Stage::Fragment, "float", "value", bias),
            Reading::Gradient => {
                (Stage::Fragment, "float4", "value_and_gradient", format!("float4({bias}, 0.0, 0.0, 0.0)"))
            }
        };
        body.push(format!("return {value} * {gain} + {bias};"));
        self.function(stage, &format!("{kind} {name}_{suffix}(Place place)"), &body);
        format!("{name}_{suffix}(place)")
    }

    /// The gradients in the world of a space's two coordinates.
    pub fn coordinate_gradients(&mut self, space: Space) -> [String; 2] {
        match space {
            Space::World => ["float3(1.0, 0.0, 0.0)".into(), "float3(0.0, 0.0, 1.0)".into()],
            Space::Object => {
                ["place.object_y, place.object_z", "place.object_x, place.object_y"].map(|axes| {
                    format!("cross({axes}) / dot(place.object_x, cross(place.object_y, place.object_z))")
                })
            }
            Space::Uv | Space::Screen => ["x", "y"]
                .map(|axis| self.surface_gradient(&format!("{}.{axis}", coordinates(space, Reading::Value)))),
        }
    }

    /// The gradient along the undisplaced surface of an interpolated value.
    pub fn surface_gradient(&mut self, value: &str) -> String {
        self.define(Stage::Fragment, include_str!("surface_gradient.hlsl"));
        format!("surface_gradient(place, {value})")
    }

    /// Statements that set the members of a [`Scroll`].
    pub fn scroll(&mut self, name: &str, variable: &str, scroll: &Scroll) -> [String; 2] {
        [
            self.member(name, variable, "scroll_whole", scroll.whole),
            self.member(name, variable, "scroll_fraction", scroll.fraction),
        ]
    }

    fn parts(&mut self, name: &str, parts: &[Field], reading: Reading) -> Vec<String> {
        parts
            .iter()
            .enumerate()
            .map(|(index, part)| self.field(&format!("{name}_{index}"), part, reading))
            .collect()
    }

    fn product(&mut self, name: &str, parts: &[Field], reading: Reading, body: &mut Vec<String>) -> String {
        let factors = self.parts(name, parts, reading);
        if reading != Reading::Gradient {
            return factors.join(" * ");
        }
        body.push("float4 product = float4(1.0, 0.0, 0.0, 0.0);".into());
        for (index, factor) in factors.iter().enumerate() {
            body.push(format!("float4 factor{index} = {factor};"));
            body.push(format!(
                "product = product * factor{index}.x + float4(0.0, factor{index}.yzw * product.x);"
            ));
        }
        "product".into()
    }

    /// Lays in its space a source whose `lines` turn `p` into `value`, with its slope in y and z.
    fn planar(
        &mut self,
        name: &str,
        field: &Field,
        reading: Reading,
        lines: Vec<String>,
        body: &mut Vec<String>,
    ) -> String {
        let scale = self.constant(name, "scale", field.scale);
        body.push(format!("float2 p = {} * {scale};", coordinates(field.space, reading)));
        body.extend(lines);
        if reading != Reading::Gradient {
            return "value.x".into();
        }
        let [first, second] = self.coordinate_gradients(field.space);
        body.push(format!("float2 slope = value.yz * {scale};"));
        body.push(format!("float3 gradient = {first} * slope.x + {second} * slope.y;"));
        "float4(value.x, gradient)".into()
    }

    fn noise(&mut self, name: &str, noise: &Noise) -> Vec<String> {
        self.effects.push("noise");
        let mut lines = vec![
            "Noise fractal;".into(),
            self.member(name, "fractal", "octaves", noise.octaves.clamp(1, 12) as i32),
            self.member(name, "fractal", "roughness", noise.roughness),
            self.member(name, "fractal", "seed", noise.seed),
            self.member(name, "fractal", "period", noise.period.unwrap_or(0) as i32),
        ];
        lines.extend(self.scroll(name, "fractal", &noise.scroll));
        lines.push("float3 value = noise_value_and_gradient(fractal, p);".into());
        lines
    }

    fn red_channel(
        &mut self,
        name: &str,
        texture: &Arc<Texture>,
        scroll: &Scroll,
        reading: Reading,
    ) -> Vec<String> {
        let (size, scroll) = (self.size(texture), self.constant(name, "scroll_fraction", scroll.fraction));
        let level = match reading {
            Reading::AtVertex => "0.0".into(),
            _ => self.mip_level(texture, "coarse_derivatives(place, p)"),
        };
        let mut red = |uv: &str| self.sample(texture, uv, Mip::Level("level")) + ".x";
        let mut lines = vec![
            format!("float2 uv = p + {scroll};"),
            format!("float level = {level};"),
            format!("float3 value = float3({}, 0.0, 0.0);", red("uv")),
        ];
        if reading == Reading::Gradient {
            lines.push(
                "// Differences across one texel, which unlike the filter's slope are continuous.".into(),
            );
            lines.push(format!("float2 texel = exp2(level) / {size};"));
            for (member, axis, half) in
                [("y", "x", "float2(0.5 * texel.x, 0.0)"), ("z", "y", "float2(0.0, 0.5 * texel.y)")]
            {
                let (ahead, behind) = (red(&format!("uv + {half}")), red(&format!("uv - {half}")));
                lines.push(format!("value.{member} = ({ahead} - {behind}) / texel.{axis};"));
            }
        }
        lines
    }
}

/// A place's coordinates in a space.
pub fn coordinates(space: Space, reading: Reading) -> &'static str {
    match space {
        Space::Uv => "place.uv",
        Space::World => "place.rest.xz",
        Space::Object => "place.object_xz",
        Space::Screen if reading == Reading::AtVertex => "float2(0.0, 0.0)",
        Space::Screen => "(float2(place.clip.x, frame.resolution.y - place.clip.y) / frame.resolution)",
    }
}
