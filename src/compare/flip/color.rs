//! The colour spaces in which FLIP filters and measures.

use crate::math::{Float3, Vector, float3, pow, select};
use glam::{Mat3, vec3};

/// From linear sRGB to CIE XYZ, scaled so that white is 1 in each.
const TO_XYZ: Mat3 = Mat3::from_cols(
    vec3(0.412_386_56 / WHITE_X, 0.212_636_82, 0.019_330_62 / WHITE_Z),
    vec3(0.357_591_5 / WHITE_X, 0.715_183, 0.119_197_16 / WHITE_Z),
    vec3(0.180_450_5 / WHITE_X, 0.072_180_2, 0.950_372_6 / WHITE_Z),
);
const WHITE_X: f32 = 0.950_428_55;
const WHITE_Z: f32 = 1.088_900_4;

/// From linear sRGB to luminance, red−green and blue−yellow.
///
/// This is YyCxCz without its scales and offset, which a blur leaves as they are.
pub(super) fn to_opponent() -> Mat3 {
    Mat3::from_cols(vec3(0.0, 1.0, 0.0), vec3(1.0, -1.0, 1.0), vec3(0.0, 0.0, -1.0)) * TO_XYZ
}

/// L\*a\*b\* of a linear colour, with the Hunt effect: dark colours look less colourful.
#[inline(always)]
pub(super) fn hunt_lab(linear: Float3) -> Float3 {
    const KNEE: f32 = 6.0 / 29.0;
    let Float3 { x, y, z } = (TO_XYZ * linear).map(
        #[inline(always)]
        |t| select(t.gt(KNEE * KNEE * KNEE), pow(t, 1.0 / 3.0), t * (1.0 / (3.0 * KNEE * KNEE)) + 4.0 / 29.0),
    );
    let lightness = 116.0 * y - 16.0;
    let hunt = 0.01 * lightness;
    float3(lightness, hunt * 500.0 * (x - y), hunt * 200.0 * (y - z))
}
