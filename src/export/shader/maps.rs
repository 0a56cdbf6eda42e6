//! What a surface's maps give, tiled or bombed.

use super::code::{Code, Mip, Stage};
use crate::effects::bombing::{Bombing, Method};
use crate::material::{Layout, Maps};
use glam::Vec3;

impl Code {
    /// Statements that declare `{name}_texel` and `{name}_bump`.
    pub fn texels(&mut self, name: &str, maps: &Maps) -> Vec<String> {
        let mut body = Vec::new();
        let [color, bump] = match &maps.layout {
            Layout::Tiled { tiling, offset } => {
                let (tiling, offset) =
                    (self.constant(name, "tiling", *tiling), self.constant(name, "offset", *offset));
                let uv = format!("{name}_uv");
                body.push(format!("float2 {uv} = place.uv * {tiling} + {offset};"));
                body.extend(self.note_level(maps, &format!("coarse_derivatives(place, {uv})")));
                self.samples(maps, &uv, Mip::Implicit)
            }
            Layout::BombedFromAbove(bombing) => {
                self.bombed(name, maps, bombing, "place.position.xz", &mut body)
            }
            Layout::BombedInUv(bombing) => self.bombed(name, maps, bombing, "place.uv", &mut body),
        };
        body.extend([format!("float3 {name}_texel = {color};"), format!("float2 {name}_bump = {bump};")]);
        body
    }

    /// The colour and the bump at `uv`.
    fn samples(&mut self, maps: &Maps, uv: &str, mip: Mip) -> [String; 2] {
        let color = maps.texture.as_ref().map(|texture| self.sample(texture, uv, mip) + ".xyz");
        let bump = maps.normal_map.as_ref().map(|map| format!("normals_bump({})", self.sample(map, uv, mip)));
        [color.unwrap_or("float3(1.0, 1.0, 1.0)".into()), bump.unwrap_or("float2(0.0, 0.0)".into())]
    }

    /// A statement for the view of the first map's mip level.
    fn note_level(&mut self, maps: &Maps, gradients: &str) -> Option<String> {
        let mut textures: Vec<_> = maps.texture.iter().chain(&maps.normal_map).collect();
        if !matches!(maps.layout, Layout::Tiled { .. }) {
            // Bombing finds the level of a square map first.
            textures.sort_by_key(|texture| texture.size().x != texture.size().y);
        }
        Some(format!("note_grey(VIEW_NONE, mip_level({}, {gradients}));", self.size(textures.first()?)))
    }

    fn bombed(
        &mut self,
        name: &str,
        maps: &Maps,
        bombing: &Bombing,
        p: &str,
        caller: &mut Vec<String>,
    ) -> [String; 2] {
        self.effects.push("bombing");
        let (count, tap) = self.tap(name, maps, bombing.method);
        let mut body = vec![
            "Bombing bombing;".into(),
            self.member(name, "bombing", "cell_size", bombing.cell_size),
            self.member(name, "bombing", "tiling", bombing.tiling),
            self.member(name, "bombing", "rotation", bombing.rotation),
            self.member(name, "bombing", "offset", bombing.offset),
            "Taps taps = bombing_start();".into(),
        ];
        body.extend((0..count).map(|index| format!("taps = {tap}(taps, bombing, p, derivatives, {index});")));
        body.push("note_taps(taps.total);".into());
        body.push(if bombing.preserve_variance {
            let mean = maps.texture.as_ref().map_or(Vec3::ONE, |texture| texture.mean().truncate());
            format!("return bombing_texels_preserving_variance(taps, {});", self.constant(name, "mean", mean))
        } else {
            "return bombing_texels(taps);".into()
        });
        self.function(Stage::Fragment, &format!("Texels {name}_bombed(float2 p, float4 derivatives)"), &body);
        caller.push(format!("Texels {name}_texels = {name}_bombed({p}, coarse_derivatives(place, {p}));"));
        ["color", "bump"].map(|member| format!("{name}_texels.{member}"))
    }

    /// Defines the function that adds one tap. Returns how many taps there are, and its name.
    fn tap(&mut self, name: &str, maps: &Maps, method: Method) -> (u32, String) {
        let (count, mip, mut body) = match method {
            Method::Hex { sharpness } => {
                let sharpness = self.constant(name, "sharpness", sharpness as f32);
                let mut body = vec![
                    format!("Tap tap = bombing_hex_tap(bombing, p, index, {sharpness});"),
                    "float2 across = bombing_gradient(bombing, tap, derivatives.xy);".into(),
                    "float2 down = bombing_gradient(bombing, tap, derivatives.zw);".into(),
                    "note_tap(tap.cell, tap.weight, tap.cell.x - tap.cell.y);".into(),
                ];
                body.extend(self.note_level(maps, "float4(across, down)"));
                (3, Mip::Gradients("across", "down"), body)
            }
            Method::Cell { samples, sine_hash, average } => {
                self.uses_sine_hash |= sine_hash;
                let tap = format!("Tap tap = bombing_cell_tap(bombing, p, index, {sine_hash}, {average});");
                (samples, Mip::Level("0.0"), vec![tap, "note_tap(tap.cell, tap.weight, index);".into()])
            }
        };
        let [color, bump] = self.samples(maps, "tap.uv", mip);
        body.push(format!(
            "float3 color = {color};\nfloat2 bump = {bump};\nreturn bombing_add(taps, tap, color, bump);"
        ));
        self.function(
            Stage::Fragment,
            &format!("Taps {name}_tap(Taps taps, Bombing bombing, float2 p, float4 derivatives, int index)"),
            &body,
        );
        (count, format!("{name}_tap"))
    }
}
