//! What a surface's maps give, tiled or bombed.

use super::code::{Code, Stage};
use super::sample::Mip;
use crate::effects::bombing::{Bombing, Method};
use crate::material::{Layout, Maps};
use glam::{Vec4, Vec4Swizzles};

/// What is read from the maps.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Channels {
    ColorAndBump,
    /// The albedo map's alpha, as a grey colour.
    Alpha,
}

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
                self.samples(maps, Channels::ColorAndBump, &uv, Mip::Implicit)
            }
            Layout::BombedFromAbove(bombing) | Layout::BombedInUv(bombing) => {
                let texels = self.bombed(name, maps, Channels::ColorAndBump, bombing);
                body.push(format!("Texels {name}_texels = {texels};"));
                ["color", "bump"].map(|member| format!("{name}_texels.{member}"))
            }
        };
        body.extend([format!("float3 {name}_texel = {color};"), format!("float2 {name}_bump = {bump};")]);
        body
    }

    /// An expression for the albedo map's alpha, if there is such a map. It goes after [`Code::texels`].
    pub fn texel_alpha(&mut self, name: &str, maps: &Maps) -> Option<String> {
        let texture = maps.texture.as_ref()?;
        Some(match &maps.layout {
            Layout::Tiled { .. } => self.sample(texture, &format!("{name}_uv"), Mip::Implicit) + ".w",
            Layout::BombedFromAbove(bombing) | Layout::BombedInUv(bombing) => {
                self.bombed(name, maps, Channels::Alpha, bombing) + ".color.x"
            }
        })
    }

    /// The colour and the bump at `uv`.
    fn samples(&mut self, maps: &Maps, channels: Channels, uv: &str, mip: Mip) -> [String; 2] {
        let (swizzle, normal_map) = match channels {
            Channels::ColorAndBump => (".xyz", maps.normal_map.as_ref()),
            Channels::Alpha => (".www", None),
        };
        let color = maps.texture.as_ref().map(|texture| self.sample(texture, uv, mip) + swizzle);
        let bump = normal_map.map(|map| format!("normals_bump({})", self.sample(map, uv, mip)));
        [color.unwrap_or("float3(1.0, 1.0, 1.0)".into()), bump.unwrap_or("float2(0.0, 0.0)".into())]
    }

    /// A statement for the view of the first map's mip level.
    fn note_level(&mut self, maps: &Maps, gradients: &str) -> Option<String> {
        let mut textures: Vec<_> = maps.texture.iter().chain(&maps.normal_map).collect();
        if !matches!(maps.layout, Layout::Tiled { .. }) {
            // Bombing finds the level of a square, isotropic map first.
            textures.sort_by_key(|map| map.size().x != map.size().y || map.sampler().anisotropy > 1);
        }
        let first = textures.first()?;
        let gradients = self.per_tap(first, gradients);
        Some(format!("note_grey(VIEW_NONE, {});", self.mip_level(first, &gradients)))
    }

    /// Defines the function that blends the taps into `Texels`, and returns a call to it.
    fn bombed(&mut self, name: &str, maps: &Maps, channels: Channels, bombing: &Bombing) -> String {
        self.effects.push("bombing");
        let stem = if channels == Channels::Alpha { format!("{name}_alpha") } else { name.to_owned() };
        let (count, tap_body) = self.tap(name, maps, channels, bombing.method);
        let tap = format!("{stem}_tap");
        let signature =
            format!("Taps {tap}(Taps taps, Bombing bombing, float2 p, float4 derivatives, int index)");
        self.function(Stage::Fragment, &signature, &tap_body);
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
            let mean = maps.texture.as_ref().map_or(Vec4::ONE, |texture| texture.mean());
            let mean = if channels == Channels::Alpha { mean.www() } else { mean.xyz() };
            format!(
                "return bombing_texels_preserving_variance(taps, {});",
                self.constant(&stem, "mean", mean)
            )
        } else {
            "return bombing_texels(taps);".into()
        });
        self.function(Stage::Fragment, &format!("Texels {stem}_bombed(float2 p, float4 derivatives)"), &body);
        let p = if matches!(maps.layout, Layout::BombedInUv(_)) { "place.uv" } else { "place.position.xz" };
        format!("{stem}_bombed({p}, coarse_derivatives(place, {p}))")
    }

    /// How many taps there are, and the statements that add one.
    fn tap(&mut self, name: &str, maps: &Maps, channels: Channels, method: Method) -> (u32, Vec<String>) {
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
        let [color, bump] = self.samples(maps, channels, "tap.uv", mip);
        body.push(format!(
            "float3 color = {color};\nfloat2 bump = {bump};\nreturn bombing_add(taps, tap, color, bump);"
        ));
        (count, body)
    }
}
