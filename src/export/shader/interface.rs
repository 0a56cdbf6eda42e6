//! Where the languages differ: resources, vertex inputs, varyings and entry points.

use super::code::{Code, Stage};
use super::{Language, wgsl};

/// A name, and how many floats it has. The first four change with the vertex, and the rest with the instance.
pub const ATTRIBUTES: [(&str, usize); 13] = [
    ("position", 3),
    ("normal", 3),
    ("tangent", 4),
    ("uv", 2),
    ("object_x", 3),
    ("object_y", 3),
    ("object_z", 3),
    ("origin", 3),
    ("normal_x", 3),
    ("normal_y", 3),
    ("normal_z", 3),
    ("handedness", 1),
    ("instance_and_draw", 2),
];

/// A name, how many floats it has, and its value before displacement.
type Varying = (&'static str, usize, &'static str);

const VARYINGS: [Varying; 11] = [
    ("rest", 3, "to_world(vertex, vertex.position) + vertex.origin"),
    ("position", 3, "place.rest"),
    ("normal", 3, "normalize(normal_to_world(vertex, vertex.normal))"),
    (
        "tangent",
        4,
        "float4(normalize(to_world(vertex, vertex.tangent.xyz)), vertex.tangent.w * vertex.handedness)",
    ),
    ("uv", 2, "vertex.uv"),
    ("corner", 3, "float3(0.0, 0.0, 0.0)"),
    ("bitangent", 3, "cross(place.normal, place.tangent.xyz) * place.tangent.w"),
    ("object_xz", 2, "vertex.position.xz"),
    ("object_x", 3, "vertex.object_x"),
    ("object_y", 3, "vertex.object_y"),
    ("object_z", 3, "vertex.object_z"),
];

pub struct Interface {
    language: Language,
    textures: usize,
    varyings: Vec<Varying>,
}

impl Interface {
    /// Has the varyings that finished code reads, and adds to it `place_vertex`, which fills them.
    pub fn new(code: &mut Code) -> Self {
        let is_read = |(name, ..): &Varying| {
            let uses = [&code.vertex, &code.fragment].map(|text| text.split("place.").skip(1));
            uses.into_iter().flatten().any(|after| after.split(|c| !wgsl::is_in_word(c)).next() == Some(name))
        };
        let varyings: Vec<_> = VARYINGS.into_iter().filter(is_read).collect();
        let mut body = vec!["Place place;".to_owned(), "place.clip = float4(0.0, 0.0, 0.0, 1.0);".into()];
        body.extend(varyings.iter().map(|(name, _, value)| format!("place.{name} = {value};")));
        body.push("place.position += displace(place);".into());
        body.push(match code.language {
            Language::Hlsl => {
                "place.clip = snapped(mul(frame.clip_from_world, float4(place.position, 1.0)));".into()
            }
            _ => "place.clip = snapped(frame.clip_from_world * float4(place.position, 1.0));".into(),
        });
        body.push("place.corner = view_corner(vertex, place.clip);\nreturn place;".into());
        code.define(Stage::Vertex, include_str!("vertex.hlsl"));
        code.function(Stage::Vertex, "Place place_vertex(Vertex vertex)", &body);
        Self { language: code.language, textures: code.textures.len(), varyings }
    }

    /// The resources, and the structs `Vertex` and `Place`.
    pub fn declarations(&self) -> String {
        let maps = |line: fn(usize, usize) -> String| {
            (0..self.textures).map(|map| line(map, map + 2)).collect::<String>()
        };
        let resources = match self.language {
            Language::Wgsl => {
                "struct Frame {\n    clip_from_world: mat4x4f,\n    eye: vec4f,\n    resolution: vec2f,\n}\n\n\
                 @group(0) @binding(0) var<uniform> frame: Frame;\n\
                 @group(0) @binding(1) var trilinear: sampler;\n"
                    .to_owned()
                    + &maps(|map, binding| format!("@group(0) @binding({binding}) var map{map}: texture_2d<f32>;\n"))
            }
            Language::Glsl => {
                "layout(binding = 0) uniform Frame {\n    mat4 clip_from_world;\n    vec4 eye;\n    vec2 resolution;\n} frame;\n\n\
                 layout(binding = 1) uniform sampler trilinear;\n"
                    .to_owned()
                    + &maps(|map, binding| format!("layout(binding = {binding}) uniform texture2D map{map};\n"))
            }
            Language::Hlsl => {
                "struct Frame {\n    float4x4 clip_from_world;\n    float4 eye;\n    float2 resolution;\n};\n\n\
                 cbuffer Uniforms : register(b0) {\n    Frame frame;\n};\n\
                 SamplerState trilinear : register(s1);\n"
                    .to_owned()
                    + &maps(|map, binding| format!("Texture2D map{map} : register(t{binding});\n"))
            }
        };
        let vertex = self.structure("Vertex", &ATTRIBUTES, ["index", "uint", "vertex_index", "SV_VertexID"]);
        let place = self.structure("Place", &self.members(), ["clip", "float4", "position", "SV_Position"]);
        format!(
            "{resources}\n{vertex}\n// In the fragment stage, clip is the pixel from the top left, and its depth.\n{place}"
        )
    }

    /// The entry point of a stage.
    pub fn entry(&self, stage: Stage) -> String {
        match (self.language, stage) {
            (Language::Wgsl, Stage::Vertex) => {
                "@vertex\nfn vertex_main(vertex: Vertex) -> Place {\n    return place_vertex(vertex);\n}\n".into()
            }
            (Language::Wgsl, Stage::Fragment) => {
                "@fragment\nfn fragment_main(place: Place) -> @location(0) vec4f {\n    return shade(place);\n}\n".into()
            }
            (Language::Hlsl, Stage::Vertex) => "Place vertex_main(Vertex vertex) {\n    return place_vertex(vertex);\n}\n".into(),
            (Language::Hlsl, Stage::Fragment) => {
                "float4 fragment_main(Place place) : SV_Target {\n    return shade(place);\n}\n".into()
            }
            (Language::Glsl, Stage::Vertex) => {
                let ((inputs, arguments), (outputs, _)) = (globals("in", &ATTRIBUTES), globals("out", &self.members()));
                let copies: String = self.varyings.iter().map(|(name, ..)| format!("    out_{name} = place.{name};\n")).collect();
                format!(
                    "{inputs}{outputs}\nvoid main() {{\n    Place place = place_vertex(Vertex({arguments}uint(gl_VertexIndex)));\n\
                     {copies}    gl_Position = place.clip;\n}}\n"
                )
            }
            (Language::Glsl, Stage::Fragment) => {
                let ((inputs, arguments), (output, _)) = (globals("in", &self.members()), globals("out", &[("color", 4)]));
                format!("{inputs}{output}\nvoid main() {{\n    out_color = shade(Place({arguments}gl_FragCoord));\n}}\n")
            }
        }
    }

    fn members(&self) -> Vec<(&'static str, usize)> {
        self.varyings.iter().map(|&(name, floats, _)| (name, floats)).collect()
    }

    /// A struct of members at rising locations, and then one that the pipeline gives.
    fn structure(&self, name: &str, members: &[(&str, usize)], built_in: [&str; 4]) -> String {
        let member = |name: &str, kind: &str, attribute: &str, semantic: &str| match self.language {
            Language::Wgsl => format!("    @{attribute} {name}: {},\n", wgsl::words(kind)),
            Language::Glsl => format!("    {kind} {name};\n"),
            Language::Hlsl => format!("    {kind} {name} : {semantic};\n"),
        };
        let located = members.iter().enumerate().map(|(location, &(name, floats))| {
            member(name, &kind(floats), &format!("location({location})"), &format!("TEXCOORD{location}"))
        });
        let [last, kind, attribute, semantic] = built_in;
        let members: String =
            located.chain([member(last, kind, &format!("builtin({attribute})"), semantic)]).collect();
        format!("struct {name} {{\n{members}}}{}\n", if self.language == Language::Wgsl { "" } else { ";" })
    }
}

/// GLSL's inputs or outputs: their declarations, and their names as arguments.
fn globals(direction: &str, members: &[(&str, usize)]) -> (String, String) {
    let each = members.iter().enumerate().map(|(location, &(name, floats))| {
        let name = format!("{direction}_{name}");
        (format!("layout(location = {location}) {direction} {} {name};\n", kind(floats)), name + ", ")
    });
    each.collect()
}

fn kind(floats: usize) -> String {
    if floats == 1 { "float".into() } else { format!("float{floats}") }
}
