//! The fragment stage, in the order of [`Standard`](crate::material::Standard), so that views see the same values.

use super::code::{Code, Stage};
use super::field::Reading;
use crate::Cull;
use crate::effects::lighting::Light;
use crate::material::{Alpha, Layout, Maps, Material, Normals, Paint, Surface, World};

/// The parts of a [`Finish`](crate::material::Finish).
const FINISH: [(&str, &str); 4] =
    [("float3", "albedo"), ("float3", "normal"), ("float", "smoothness"), ("float3", "specular")];

/// Whether back faces are drawn with their normal turned round. Derivative normals face the viewer already.
pub fn flips_back_faces(material: &Material) -> bool {
    material.state.cull != Cull::Back && material.normals != Normals::Derivative
}

impl Code {
    /// Defines `shade`: the linear colour of a place, and its alpha.
    pub fn shade(&mut self, material: &Material, world: &World) {
        let to_viewer = ["return frame.eye.xyz - place.position * frame.eye.w;".into()];
        self.function(Stage::Fragment, "float3 to_viewer(Place place)", &to_viewer);
        let mut body = self.finish(material);
        let mut signature = "float4 shade(Place place)";
        if flips_back_faces(material) {
            signature = "float4 shade(Place place, bool is_front)";
            body.push("if (!is_front) {\n    normal = -normal;\n}".into());
        }
        body.extend(match material.unlit {
            true => vec!["float3 color = albedo;".into()],
            false => self.lit(material, world),
        });
        for (index, glow) in material.glow.iter().enumerate() {
            body.push(format!("color += {};", self.painted(&format!("glow{index}"), glow)));
        }
        body.push("note_signed(VIEW_NORMAL, normal);\nnote(VIEW_ALBEDO, albedo);".into());
        if material.normals != Normals::Analytic {
            body.extend(self.note_shaping_fields(material));
        }
        body.extend(self.result(material));
        self.function(Stage::Fragment, signature, &body);
    }

    /// Statements that discard what is cut out, and return `color` with the alpha to blend by.
    fn result(&mut self, material: &Material) -> Vec<String> {
        let Alpha { opacity, field, cutoff } = &material.alpha;
        if cutoff.is_none() && !material.blends() {
            return vec!["return float4(viewed(place, color), 1.0);".into()];
        }
        let factors = [
            material.surface.maps.as_ref().and_then(|maps| self.texel_alpha("surface", maps)),
            Some(self.constant("alpha", "opacity", *opacity)),
            material.vertex_colors.then(|| "place.color.w".into()),
            field.as_ref().map(|field| self.field("opacity", field, Reading::Value)),
        ];
        let mut body = vec![
            format!("float alpha = {};", Vec::from_iter(factors.into_iter().flatten()).join(" * ")),
            "note_grey(VIEW_NONE, alpha);\nfloat4 result = float4(viewed(place, color), 1.0);".into(),
        ];
        if material.blends() {
            body.push("if (VIEW == VIEW_NONE) {\n    result.w = saturate(alpha);\n}".into());
        }
        if let Some(cutoff) = *cutoff {
            body.push(
                "// Last, because derivatives are undefined once a neighbour has been discarded.".into(),
            );
            body.push(format!(
                "if (alpha < {}) {{\n    discard;\n}}",
                self.constant("alpha", "cutoff", cutoff)
            ));
        }
        body.push("return result;".into());
        body
    }

    /// Statements that declare the parts of the finish: the surface, its paint, and its cover over both.
    fn finish(&mut self, material: &Material) -> Vec<String> {
        let tint = if material.vertex_colors { "place.color.xyz" } else { "float3(1.0, 1.0, 1.0)" };
        let mut body = vec![format!("float3 tint = {tint};")];
        for (index, paint) in material.paint.iter().enumerate() {
            body.push(format!("tint *= {};", self.painted(&format!("paint{index}"), paint)));
        }
        self.surface_normal(material);
        body.push(
            "float3 unmapped = surface_normal(place);\nnote_signed(VIEW_DISPLACED_NORMAL, unmapped);".into(),
        );
        let mapped = material.surface.maps.as_ref().map(|maps| ("surface", maps));
        body.extend(mapped.into_iter().flat_map(|(name, maps)| self.texels(name, maps)));
        let below = self.surface("surface", &material.surface, mapped, material.normals);
        body.extend(
            FINISH.iter().zip(below).map(|((kind, part), value)| format!("{kind} {part} = {value};")),
        );
        body.push("albedo *= tint;".into());
        if let Some(cover) = &material.cover {
            let own = cover.surface.maps.as_ref().map(|maps| ("cover", maps));
            body.extend(own.into_iter().flat_map(|(name, maps)| self.texels(name, maps)));
            let above = self.surface("cover", &cover.surface, own.or(mapped), material.normals);
            body.push(format!("float mask = saturate({});", self.field("mask", &cover.mask, Reading::Value)));
            body.extend(
                FINISH
                    .iter()
                    .zip(above)
                    .map(|((_, part), value)| format!("{part} = lerp({part}, {value}, mask);")),
            );
            body.push("normal = normalize(normal);".into());
        }
        body
    }

    /// An expression for each part of a surface's finish. `mapped` has the name of the surface whose texels it uses.
    fn surface(
        &mut self,
        name: &str,
        surface: &Surface,
        mapped: Option<(&str, &Maps)>,
        normals: Normals,
    ) -> [String; 4] {
        let (mut albedo, mut normal) = (self.constant(name, "color", surface.color), "unmapped".to_owned());
        if let Some((owner, maps)) = mapped {
            albedo += &format!(" * {owner}_texel");
            if maps.normal_map.is_some() {
                let basis = match (&maps.layout, normals) {
                    (Layout::BombedFromAbove(_), _) => "basis_from_above(unmapped)",
                    (_, Normals::Mesh) => "basis_new(place.tangent.xyz, place.bitangent, place.normal)",
                    _ => "basis_around(unmapped, place.tangent)",
                };
                let strength = self.constant(name, "normal_strength", surface.normal_strength);
                normal = format!("basis_lean({basis}, {owner}_bump * {strength})");
            }
        }
        [
            albedo,
            normal,
            self.constant(name, "smoothness", surface.smoothness),
            self.constant(name, "specular", surface.specular),
        ]
    }

    /// Defines the function that gives a paint's colour, and returns a call to it.
    fn painted(&mut self, name: &str, paint: &Paint) -> String {
        let mut body = vec![format!("float value = {};", self.field(name, &paint.field, Reading::Value))];
        let stops = paint.stops.iter().enumerate().map(|(index, &(value, color))| {
            (
                self.constant(name, &format!("stop{index}"), value),
                self.constant(name, &format!("color{index}"), color),
            )
        });
        let stops: Vec<_> = stops.collect();
        body.push(format!(
            "float3 color = {};",
            stops.first().map_or("float3(0.0, 0.0, 0.0)", |stop| &stop.1)
        ));
        for ((low, low_color), (high, high_color)) in stops.iter().zip(stops.iter().skip(1)) {
            body.push(format!("color += ramp(value, {low}, {low_color}, {high}, {high_color});"));
        }
        body.push("return color;".into());
        self.function(Stage::Fragment, &format!("float3 {name}(Place place)"), &body);
        format!("{name}(place)")
    }

    /// Statements that light the finish, and declare `color`.
    fn lit(&mut self, material: &Material, world: &World) -> Vec<String> {
        self.effects.push("lighting");
        let mut body = vec![
            "float3 viewer = normalize(to_viewer(place));".to_owned(),
            "float exponent = lighting_exponent(smoothness);".into(),
            format!(
                "Reflected light = lighting_ambient({});",
                self.constant("ambient", "color", world.ambient)
            ),
        ];
        for (index, light) in world.lights.iter().enumerate() {
            let light = self.arriving(&format!("light{index}"), light);
            body.push(format!("light = blinn_phong(light, {light}, normal, viewer, exponent);"));
        }
        body.push("float3 color = light.diffuse * albedo;\nnote(VIEW_DIFFUSE, color);".into());
        if let Some(rim) = material.rim {
            let (color, power) =
                (self.constant("rim", "color", rim.color), self.constant("rim", "power", rim.power));
            body.push(format!(
                "color = lerp(color, {color}, pow(saturate(1.0 - dot(normal, viewer)), {power}));"
            ));
        }
        body.push(
            "note(VIEW_SPECULAR, light.specular * specular);\ncolor += light.specular * specular;".into(),
        );
        body
    }

    fn arriving(&mut self, name: &str, light: &Light) -> String {
        match *light {
            Light::Directional { to_light, color } => {
                let (to_light, color) =
                    (self.constant(name, "to_light", to_light), self.constant(name, "color", color));
                format!("light_directional({to_light}, {color})")
            }
            Light::Point { position, color, range } => {
                let (position, color) =
                    (self.constant(name, "position", position), self.constant(name, "color", color));
                format!(
                    "light_point({position}, {color}, {}, place.position)",
                    self.constant(name, "range", range)
                )
            }
        }
    }
}
