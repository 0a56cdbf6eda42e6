//! Where the languages differ: resources, vertex inputs, varyings and entry points.

use super::code::{Code, Stage};
use super::shade::flips_back_faces;
use super::{Language, wgsl};
use crate::material::Material;

/// A name, and how many floats it has. The first four change with the vertex, and the next nine with the
/// instance. The last changes with the vertex, and only a material with vertex colours has it.
pub const ATTRIBUTES: [(&str, usize); 14] = [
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
    ("color", 4),
];

/// A name, how many floats it has, and its value before displacement.
type Varying = (&'static str, usize, &'static str);

const VARYINGS: [Varying; 12] = [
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
    ("color", 4, "vertex.color"),
];

const WGSL_UNIFORMS: &str = "struct Frame {
    clip_from_world: mat4x4f,
    eye: vec4f,
    resolution: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var trilinear: sampler;
";

const GLSL_UNIFORMS: &str = "layout(binding = 0) uniform Frame {
    mat4 clip_from_world;
    vec4 eye;
    vec2 resolution;
} frame;

layout(binding = 1) uniform sampler trilinear;
";

const HLSL_UNIFORMS: &str = "struct Frame {
    float4x4 clip_from_world;
    float4 eye;
    float2 resolution;
};

cbuffer Uniforms : register(b0) {
    Frame frame;
};
SamplerState trilinear : register(s1);
";

pub struct Interface {
    language: Language,
    textures: usize,
    samplers: usize,
    attributes: &'static [(&'static str, usize)],
    varyings: Vec<Varying>,
    reads_facing: bool,
}

impl Interface {
    /// Has the varyings that finished code reads, and adds to it `place_vertex`, which fills them.
    pub fn new(code: &mut Code, material: &Material) -> Self {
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
        Self {
            language: code.language,
            textures: code.textures.len(),
            samplers: code.samplers.len(),
            attributes: &ATTRIBUTES[..ATTRIBUTES.len() - usize::from(!material.vertex_colors)],
            varyings,
            reads_facing: flips_back_faces(material),
        }
    }

    /// The resources, and the structs `Vertex` and `Place`.
    pub fn declarations(&self) -> String {
        let mut text = match self.language {
            Language::Wgsl => WGSL_UNIFORMS,
            Language::Glsl => GLSL_UNIFORMS,
            Language::Hlsl => HLSL_UNIFORMS,
        }
        .to_owned();
        for (map, binding) in (0..self.textures).zip(2..) {
            text += &match self.language {
                Language::Wgsl => format!("@group(0) @binding({binding}) var map{map}: texture_2d<f32>;\n"),
                Language::Glsl => format!("layout(binding = {binding}) uniform texture2D map{map};\n"),
                Language::Hlsl => format!("Texture2D map{map} : register(t{binding});\n"),
            };
        }
        for (filter, binding) in (0..self.samplers).zip(2 + self.textures..) {
            text += &match self.language {
                Language::Wgsl => format!("@group(0) @binding({binding}) var filter{filter}: sampler;\n"),
                Language::Glsl => format!("layout(binding = {binding}) uniform sampler filter{filter};\n"),
                Language::Hlsl => format!("SamplerState filter{filter} : register(s{binding});\n"),
            };
        }
        let vertex =
            self.structure("Vertex", self.attributes, ["index", "uint", "vertex_index", "SV_VertexID"]);
        let place = self.structure("Place", &self.members(), ["clip", "float4", "position", "SV_Position"]);
        let comment = "// In the fragment stage, clip is the pixel from the top left, and its depth.";
        format!("{text}\n{vertex}\n{comment}\n{place}")
    }

    /// The entry points of the vertex stage and the fragment stage.
    pub fn entries(&self) -> [String; 2] {
        let (vertex, fragment) = match self.language {
            Language::Wgsl => {
                let facing = self.facing(", @builtin(front_facing) is_front: bool");
                (
                    "@vertex\nfn vertex_main(vertex: Vertex) -> Place",
                    format!("@fragment\nfn fragment_main(place: Place{facing}) -> @location(0) vec4f"),
                )
            }
            Language::Hlsl => {
                let facing = self.facing(", bool is_front : SV_IsFrontFace");
                (
                    "Place vertex_main(Vertex vertex)",
                    format!("float4 fragment_main(Place place{facing}) : SV_Target"),
                )
            }
            Language::Glsl => return self.glsl_entries(),
        };
        [(vertex, "place_vertex(vertex)"), (&fragment, &format!("shade(place{})", self.facing(", is_front")))]
            .map(|(signature, result)| format!("{signature} {{\n    return {result};\n}}\n"))
    }

    fn glsl_entries(&self) -> [String; 2] {
        let members = self.members();
        let ((attributes, vertex), (outputs, _)) = (globals("in", self.attributes), globals("out", &members));
        let ((inputs, place), (color, _)) = (globals("in", &members), globals("out", &[("color", 4)]));
        let copies: String =
            members.iter().map(|(name, _)| format!("    out_{name} = place.{name};\n")).collect();
        let facing = self.facing(", gl_FrontFacing");
        let call = format!("    Place place = place_vertex(Vertex({vertex}uint(gl_VertexIndex)));\n");
        [
            format!(
                "{attributes}{outputs}\nvoid main() {{\n{call}{copies}    gl_Position = place.clip;\n}}\n"
            ),
            format!(
                "{inputs}{color}\nvoid main() {{\n    out_color = shade(Place({place}gl_FragCoord){facing});\n}}\n"
            ),
        ]
    }

    /// The text, if `shade` asks which side it sees.
    fn facing(&self, text: &'static str) -> &'static str {
        if self.reads_facing { text } else { "" }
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
