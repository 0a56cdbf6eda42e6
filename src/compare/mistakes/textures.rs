//! Mistakes in how textures are uploaded.

use super::Trials;
use crate::material::Maps;
use crate::math::*;
use crate::{Sampler, Texture, Wrap};
use glam::{Vec4, Vec4Swizzles};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// Picks some of a surface's textures.
pub type Slots = fn(&mut Maps) -> Vec<&mut Arc<Texture>>;
pub const ALBEDO: Slots = |maps| maps.texture.iter_mut().collect();
pub const NORMAL_MAP: Slots = |maps| maps.normal_map.iter_mut().collect();
pub const BOTH: Slots = |maps| maps.texture.iter_mut().chain(&mut maps.normal_map).collect();

type Edit = fn(&Texture) -> Texture;

impl Trials<'_> {
    /// Replaces some textures of each material in scope.
    pub(super) fn textures(
        &mut self,
        name: &str,
        fix: &str,
        slots: Slots,
        mut edit: impl FnMut(&Texture) -> Texture,
    ) {
        let mut edited = HashMap::new();
        self.materials(name, fix, |_, material| {
            let replace = |texture: &mut Arc<Texture>| {
                *texture =
                    edited.entry(Arc::as_ptr(texture)).or_insert_with(|| Arc::new(edit(texture))).clone();
            };
            material.maps_mut().flat_map(slots).map(replace).count() > 0
        });
    }
}

pub fn try_all(trials: &mut Trials) {
    mips(trials);
    let green = match trials.any(super::cells::is_bombed) {
        true => "the normal map's green channel is flipped",
        false => "the normal map's green channel is flipped, or else the tangent's w is",
    };
    let mut edit = |name, fix, slots: Slots, edit: Edit| trials.textures(name, fix, slots, edit);
    edit(
        "the albedo texture is not decoded from sRGB",
        "Give it an sRGB format, so that sampling returns linear light.",
        ALBEDO,
        |texture| texture.edited(|_, texels| each(texels, encode)),
    );
    edit(
        "the albedo texture is decoded from sRGB twice",
        "Sampling an sRGB format returns linear light already.",
        ALBEDO,
        |texture| texture.edited(|_, texels| each(texels, decode)),
    );
    for slots in [ALBEDO, BOTH] {
        edit(
            "red and blue are swapped in textures",
            "Upload RGBA data to an RGBA format.",
            slots,
            |texture| texture.edited(|_, texels| texels.iter_mut().for_each(|texel| *texel = texel.zyxw())),
        );
    }
    edit(
        "the normal map is read as sRGB",
        "Give it a linear (unorm) format. In Unity, set its type to Normal map.",
        NORMAL_MAP,
        |texture| texture.edited(|_, texels| each(texels, decode)),
    );
    edit(
        green,
        "The map is +Y (OpenGL, Unity, glTF). Do not invert green; if you do not, check the sign of the tangent's w.",
        NORMAL_MAP,
        |texture| texture.edited(|_, texels| texels.iter_mut().for_each(|texel| texel.y = 1.0 - texel.y)),
    );
    edit(
        "the normal map's red channel is flipped",
        "Red leans along the tangent, towards growing u.",
        NORMAL_MAP,
        |texture| texture.edited(|_, texels| texels.iter_mut().for_each(|texel| texel.x = 1.0 - texel.x)),
    );
    edit(
        "the normal map is not applied",
        "Bind the normal map, and lean the normal by it.",
        NORMAL_MAP,
        |texture| texture.edited(|_, texels| texels.fill(Vec4::splat(0.5))),
    );
    let upside_down = "v = 0 is a texture's bottom row, and most image files start at the top. Flip the rows, or v, just once.";
    for (name, slots) in [
        ("V is flipped: textures are upside down", BOTH),
        ("V is flipped in the albedo texture", ALBEDO),
        ("V is flipped in the normal map", NORMAL_MAP),
    ] {
        edit(name, upside_down, slots, |texture| {
            texture.edited(|width, texels| {
                texels.reverse();
                texels.chunks_mut(width).for_each(<[_]>::reverse);
            })
        });
    }
    let samplers: [(_, _, Edit); 4] = [
        ("textures are read with the nearest texel", SAMPLER, |texture| filtered(texture, Sampler::NEAREST)),
        ("textures are filtered trilinearly", SAMPLER, |texture| filtered(texture, Sampler::TRILINEAR)),
        ("textures are clamped at their edges", SAMPLER, |texture| {
            resampled(texture, |it| it.wrap = [Wrap::Clamp; 2])
        }),
        ("textures repeat", SAMPLER, |texture| resampled(texture, |it| it.wrap = [Wrap::Repeat; 2])),
    ];
    for (name, fix, change) in samplers {
        edit(name, fix, BOTH, change);
    }
}

pub fn mips(trials: &mut Trials) {
    let all_levels = "Upload every mip level, and sample with a trilinear filter.";
    if trials.scope.is_none() {
        trials.theory(
            "textures have no mipmaps",
            all_levels,
            trials.base.with(|theory| theory.mip_bias = -64.0),
        );
        for bias in [-1.0, -2.0, 2.0] {
            let theory = trials.base.with(|theory| theory.mip_bias = bias);
            trials.theory(
                &format!("textures are read with a mip bias of {bias}"),
                "Set the bias to 0.",
                theory,
            );
        }
    }
    let may_be_anisotropic = trials.base.may_be_anisotropic();
    let mut edit = |name, fix, slots: Slots, edit: Edit| trials.textures(name, fix, slots, edit);
    for (name, slots) in [
        ("textures have no mipmaps", BOTH),
        ("the albedo texture has no mipmaps", ALBEDO),
        ("the normal map has no mipmaps", NORMAL_MAP),
    ] {
        edit(name, all_levels, slots, |texture| resampled(texture, |it| it.levels = [0.0; 2]));
    }
    edit(
        "mips are averaged in gamma space",
        "Average linear light when making mips, or upload the exported ones.",
        ALBEDO,
        gamma_mips,
    );
    if may_be_anisotropic {
        edit("anisotropic filtering is off", "Give the sampler the scene's anisotropy.", BOTH, |texture| {
            resampled(texture, |it| it.anisotropy = 1)
        });
    }
    edit("mip levels are not blended: the filter is bilinear", SAMPLER, BOTH, |texture| {
        filtered(texture, Sampler::BILINEAR)
    });
}

const SAMPLER: &str = "Give the sampler the scene's filter and wrap modes.";

pub fn resampled(texture: &Texture, change: impl FnOnce(&mut Sampler)) -> Texture {
    let mut sampler = *texture.sampler();
    change(&mut sampler);
    texture.with_sampler(sampler)
}

fn filtered(texture: &Texture, Sampler { magnify, minify, mip, .. }: Sampler) -> Texture {
    texture.with_sampler(Sampler { magnify, minify, mip, ..*texture.sampler() })
}

pub fn encode(linear: Float) -> Float {
    srgb::encode_8(linear).to_int().to_float() / 255.0
}

pub fn decode(encoded: Float) -> Float {
    select(encoded.gt(0.04045), pow((encoded + 0.055) / 1.055, 2.4), encoded / 12.92)
}

pub fn each(texels: &mut [Vec4], curve: fn(Float) -> Float) {
    texels.par_chunks_mut(LANES).for_each(|texels| {
        let lanes = Float4::from_fn(|lane| texels[lane.min(texels.len() - 1)]);
        let curved = lanes.xyz().map(curve).extend(lanes.w);
        texels.iter_mut().enumerate().for_each(|(lane, texel)| *texel = curved.lane(lane));
    });
}

fn gamma_mips(texture: &Texture) -> Texture {
    let mut above: Option<(usize, Vec<Vec4>)> = None;
    texture.edited(|width, texels| {
        match &above {
            None => each(texels, encode),
            Some((above_width, above)) => {
                let at = |x: usize, y: usize| {
                    above[y.min(above.len() / above_width - 1) * above_width + x.min(above_width - 1)]
                };
                for (index, texel) in texels.iter_mut().enumerate() {
                    let (x, y) = (index % width * 2, index / width * 2);
                    *texel = (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) / 4.0;
                }
            }
        }
        above = Some((width, texels.to_vec()));
        each(texels, decode);
    })
}
