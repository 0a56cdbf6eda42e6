//! What an engine's texture importer turns on by itself. Each vendor has its own form of both.

use super::Trials;
use super::textures::{ALBEDO, BOTH, NORMAL_MAP, decode, each, encode, resampled};
use crate::Texture;
use glam::{Vec3, Vec4};
use rayon::prelude::*;
use std::collections::HashMap;

/// The largest red, green and blue of a BC1 block's ends.
const LEVELS: Vec3 = Vec3::new(31.0, 63.0, 31.0);

/// Compresses the texels of one 4x4 block, as codes from 0 to 1.
type Encoder = fn(&mut [Vec3]);

pub const COMPRESSION: (&str, &str) =
    ("block compression is left on", "Turn texture compression off for the capture.");

pub fn try_all(trials: &mut Trials) {
    try_commonest(trials);
    anisotropy(trials, 2);
    compression(trials, |block| bc1(block, corners(block, 0.0)));
    compression(trials, |block| bc1(block, corners(block, 1.0 / 16.0)));
    compression(trials, |block| bc1(block, darkest_and_lightest(block)));
    compression(trials, |block| bc1(block, least_and_greatest(block)));
}

pub fn try_commonest(trials: &mut Trials) {
    anisotropy(trials, 16);
    anisotropy(trials, 4);
    compression(trials, |block| bc1(block, principal_axis(block)));
}

fn anisotropy(trials: &mut Trials, taps: u8) {
    trials.textures(
        "anisotropic filtering is left on",
        "Turn anisotropic filtering off for the capture: each vendor does it differently.",
        BOTH,
        |texture| {
            resampled(texture, |it| it.anisotropy = if it.anisotropy == 1 { taps } else { it.anisotropy })
        },
    );
}

fn compression(trials: &mut Trials, encoder: Encoder) {
    // Each texture is compressed once, whatever is done to the other.
    let mut done = HashMap::new();
    for (slots, has_bc5) in [(ALBEDO, false), (NORMAL_MAP, false), (BOTH, false), (BOTH, true)] {
        let (name, fix) = COMPRESSION;
        trials.textures(name, fix, slots, |texture| {
            let is_bc5 = has_bc5 && texture.is_data();
            let new = || compressed(texture, if is_bc5 { bc5 } else { encoder });
            done.entry((std::ptr::from_ref(texture), is_bc5)).or_insert_with(new).clone()
        });
    }
}

/// The corners of the box around some colours, moved inwards by a share of its size.
fn corners(colors: &[Vec3], inset: f32) -> [Vec3; 2] {
    let (low, high) = (
        colors.iter().copied().fold(Vec3::ONE, Vec3::min),
        colors.iter().copied().fold(Vec3::ZERO, Vec3::max),
    );
    [low.lerp(high, inset), high.lerp(low, inset)]
}

/// The ends of the quickest encoders, which cut each colour to 16 bits and sort those as numbers.
fn least_and_greatest(colors: &[Vec3]) -> [Vec3; 2] {
    let cut = || {
        colors.iter().map(|color| ((color * 255.0).round() * (LEVELS + 1.0) / 256.0).as_uvec3().to_array())
    };
    [cut().min(), cut().max()].map(|end| glam::UVec3::from(end.unwrap_or_default()).as_vec3() / LEVELS)
}

fn darkest_and_lightest(colors: &[Vec3]) -> [Vec3; 2] {
    let luma = |color: &&Vec3| color.dot(Vec3::new(0.299, 0.587, 0.114)).to_bits();
    [colors.iter().min_by_key(luma), colors.iter().max_by_key(luma)]
        .map(|end| end.copied().unwrap_or_default())
}

/// The ends of the line that fits some colours best.
fn principal_axis(colors: &[Vec3]) -> [Vec3; 2] {
    let mean = colors.iter().sum::<Vec3>() / colors.len() as f32;
    let offsets = || colors.iter().map(|color| color - mean);
    let furthest = offsets().max_by_key(|offset| offset.length_squared().to_bits()).unwrap_or_default();
    let axis = (0..3)
        .fold(furthest, |axis, _| offsets().map(|it| it * it.dot(axis)).sum::<Vec3>().normalize_or_zero());
    [f32::min, f32::max].map(|end| (mean + axis * offsets().map(|it| it.dot(axis)).fold(0.0, end)).saturate())
}

/// Four colours on the line between two ends of 5, 6 and 5 bits.
fn bc1(block: &mut [Vec3], ends: [Vec3; 2]) {
    let [low, high] = ends.map(|end| (end * LEVELS).round() / LEVELS);
    let scale = 3.0 / (high - low).length_squared().max(1e-9);
    for color in block {
        *color = low.lerp(high, ((*color - low).dot(high - low) * scale).round().clamp(0.0, 3.0) / 3.0);
    }
}

/// Eight values for each channel.
fn bc5(block: &mut [Vec3]) {
    let [low, high] = corners(block, 0.0);
    let step = ((high - low) / 7.0).max(Vec3::splat(1e-9));
    block.iter_mut().for_each(|texel| *texel = low + ((*texel - low) / step).round() * step);
}

fn compressed(texture: &Texture, encoder: Encoder) -> Texture {
    let curve = |texels: &mut [Vec4], curve| (!texture.is_data()).then(|| each(texels, curve));
    texture.edited(|width, texels| {
        curve(texels, encode);
        texels.par_chunks_mut(4 * width).for_each(|band| {
            let (rows, mut colors) = (band.len() / width, Vec::new());
            for left in (0..width).step_by(4) {
                let block = (0..rows).flat_map(|y| (left..width.min(left + 4)).map(move |x| y * width + x));
                colors.clear();
                colors.extend(block.clone().map(|index| band[index].truncate()));
                encoder(&mut colors);
                for (index, color) in block.zip(&colors) {
                    band[index] = ((color * 255.0).round() / 255.0).extend(band[index].w);
                }
            }
        });
        curve(texels, decode);
    })
}
