//! What the materials of both formats share.

use super::Parsed;
use crate::material::Material;
use crate::{Blend, ColorSpace, Texture};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// The albedo map's colour space, and the normal map's.
pub const SPACES: [ColorSpace; 2] = [ColorSpace::Srgb, ColorSpace::RedGreen];

/// Loads each wanted texture once, in parallel. The error is that of the first to fail, in their order.
pub fn load_textures<K: Ord + Send + Sync, T: Send>(
    wanted: impl Iterator<Item = K>,
    load: impl Fn(&K) -> Parsed<T> + Sync,
) -> Parsed<BTreeMap<K, T>> {
    let wanted = wanted.collect::<BTreeSet<_>>().into_par_iter();
    wanted.map(|key| load(&key).map(|texture| (key, texture))).collect::<Vec<_>>().into_iter().collect()
}

pub fn texture(image: image::DynamicImage, space: ColorSpace) -> Parsed<Texture> {
    Texture::new(image, space).map_err(|cause| cause.to_string())
}

/// The inverse of [`exponent`](crate::effects::lighting::exponent).
pub fn smoothness(exponent: f32) -> f32 {
    (libm::log2f(exponent.clamp(2.0, 2048.0)) - 1.0) / 10.0
}

pub fn make_blend(material: &mut Material) {
    (material.state.blend, material.state.depth_write) = (Blend::Alpha, false);
}
