//! The sRGB transfer function.

use super::lanes::ROUNDER;
use super::transcendental::polynomial;
use super::{Float, Uint, pow, saturate, select, sqrt};

/// Where the linear segment ends, in linear light.
const KNEE: f32 = 0.003_130_8;

/// Linear light for an encoded value in 0..1.
pub fn decode(encoded: f64) -> f64 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::pow((encoded + 0.055) / 1.055, 2.4) }
}

/// The encoded value of linear light in 0..1.
pub fn encode(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055 }
}

/// The 8-bit code of linear light, within 0.52 of the exact value. NaN becomes 0.
#[cfg_attr(optimized, inline(always))]
pub fn encode_8(linear: Float) -> Uint {
    let linear = saturate(linear);
    let terms = [-11.164_611, 414.099_55, -618.5635, 1664.6643, -3012.1162, 3275.015, -1927.1128, 470.196_38];
    let curve = polynomial(sqrt(linear), terms);
    (select(linear.gt(KNEE), curve, linear * (12.92 * 255.0)) + ROUNDER).to_bits() & 0xff
}

/// The 16-bit code of linear light, within 0.6 of the exact value. NaN becomes 0.
#[inline]
pub fn encode_16(linear: Float) -> Uint {
    let linear = saturate(linear);
    let encoded = select(linear.gt(KNEE), 1.055 * pow(linear, 1.0 / 2.4) - 0.055, linear * 12.92);
    (encoded * 65535.0 + ROUNDER).to_bits() & 0xffff
}
