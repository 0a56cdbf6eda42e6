//! Transcendental functions as minimax polynomials, with no fused multiply-add.
//!
//! The tests hold each function to the bound in its documentation.

use super::common::componentwise;
use super::lanes::ROUNDER;
use super::{Double, Float, Vector, abs, select, sqrt};
use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, LN_2, LOG2_E, PI};

/// The constant term comes first. Even and odd terms are summed apart, which halves the wait for the result.
#[cfg_attr(optimized, inline(always))]
pub(super) fn polynomial<const N: usize>(x: Float, coefficients: [f32; N]) -> Float {
    let (squared, mut sums) = (x * x, [Float::ZERO; 2]);
    for i in (0..N).rev() {
        sums[i % 2] =
            if i + 2 >= N { coefficients[i].into() } else { sums[i % 2] * squared + coefficients[i] };
    }
    sums[0] + sums[1] * x
}

/// The sine and cosine together, for little more than the price of one. See [`sin`] for the bounds.
#[cfg_attr(optimized, inline(always))]
pub fn sin_cos(angle: Float) -> (Float, Float) {
    let shifted = angle * FRAC_1_PI + ROUNDER;
    let half_turns = shifted - ROUNDER;
    // π in three pieces, the first two so short that their products are exact.
    let r = angle - half_turns * 3.140_625 - half_turns * 9.675_026e-4 - half_turns * 1.509_958e-7;
    // Keeps the result within ±1 for angles too large to reduce. NaN passes.
    let r = Float::splat(1.58).lesser(Float::splat(-1.58).greater(r));
    let squared = r * r;
    let sine =
        r + r * squared * polynomial(squared, [-0.166_666_57, 0.008_333_006, -1.980_581_1e-4, 2.598_275e-6]);
    let cosine = polynomial(squared, [1.0, -0.499_999_28, 0.041_663_896, -0.001_385_516_4, 2.317_607_9e-5]);
    let flip = shifted.to_bits() << 31;
    (Float::from_bits(sine.to_bits() ^ flip), Float::from_bits(cosine.to_bits() ^ flip))
}

/// The sine within 1 ULP for angles up to 10⁶, for hashes that magnify its last bits.
#[inline]
pub fn sin_precise(angle: Float) -> Float {
    let angle = Double::from(angle);
    let (half_turns, count) = (angle * std::f64::consts::FRAC_1_PI).round();
    // π in two pieces, the first of 33 bits.
    let r =
        angle - half_turns * (6_746_518_852.0 / 2_147_483_648.0) - half_turns * 1.215_420_101_301_238_4e-10;
    let squared = r * r;
    let mut series = Double::from(1.0);
    for n in [16.0, 14.0, 12.0, 10.0, 8.0, 6.0, 4.0, 2.0] {
        series = series * squared * (-1.0 / (n * (n + 1.0))) + 1.0;
    }
    Float::from_bits((r * series).to_float().to_bits() ^ (count.to_uint() << 31))
}

componentwise! {
    /// The sine, within 3·10⁻⁷ for angles up to 10⁴. Beyond, the error is about one ULP of the angle.
    fn sin(angle) { sin_cos(angle).0 }

    /// The cosine, with the bounds of [`sin`].
    fn cos(angle) { sin_cos(angle).1 }

    /// `sin / cos`.
    fn tan(angle) {
        let (sine, cosine) = sin_cos(angle);
        sine / cosine
    }

    /// The arcsine, within 10⁻⁶.
    fn asin(x) { atan2(x, sqrt((1.0 - x) * (1.0 + x))) }

    /// The arccosine, within 10⁻⁶.
    fn acos(x) { atan2(sqrt((1.0 - x) * (1.0 + x)), x) }

    /// The arctangent, within 10⁻⁶.
    fn atan(x) { atan2(x, 1.0) }

    /// 2 to the power `x`, within 2⁻²¹ of its size, and exact for integers. Zero below −126.
    fn exp2(x) {
        let bounded = x.lesser(128.0);
        let shifted = bounded + ROUNDER;
        let fraction = bounded - (shifted - ROUNDER);
        let power = polynomial(fraction, [1.0, LN_2, 0.240_222_42, 0.055_507_336, 0.009_671_513, 0.001_326_472_7]);
        let scaled = Float::from_bits(power.to_bits() + (shifted.to_bits() << 23));
        select(x.ge(-126.0), scaled, Float::ZERO.greater(x))
    }

    /// The base-2 logarithm, within 2⁻²¹ on 0.5..2 and 2⁻²¹ of its size elsewhere, and exact for powers of
    /// two. Denormals count as zero, as on a GPU.
    fn log2(x) {
        let exponent = (x.to_bits() - std::f32::consts::FRAC_1_SQRT_2.to_bits()).to_int() >> 23;
        let mantissa = Float::from_bits(x.to_bits() - (exponent << 23).to_uint());
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        let regular = s * polynomial(s * s, [2.885_391_2, 0.961_470_6, 0.598_981_1]) + exponent.to_float();
        let small = select(x.gt(-f32::MIN_POSITIVE), f32::NEG_INFINITY, f32::NAN);
        select(x.ge(f32::MIN_POSITIVE), select(x.lt(f32::INFINITY), regular, x), small)
    }

    /// `exp2(x * log2(e))`.
    fn exp(x) { exp2(x * LOG2_E) }

    /// The natural logarithm, as `log2(x) * ln(2)`.
    fn log(x) { log2(x) * LN_2 }
}

/// `exp2(y * log2(x))`, as on a GPU: NaN for a negative `x` and for 0⁰.
#[cfg_attr(optimized, inline(always))]
pub fn pow<T: Vector>(x: T, y: impl Into<T>) -> T {
    exp2(y.into() * log2(x))
}

/// The angle of the point (`x`, `y`), from −π to π, within 10⁻⁶. Zero at the origin.
#[inline]
pub fn atan2<T: Vector>(y: T, x: impl Into<T>) -> T {
    y.zip(x.into(), |y, x| {
        let steep = abs(y).gt(abs(x));
        let (short, long) = select(steep, (abs(x), abs(y)), (abs(y), abs(x)));
        let t = select(short.eq(0.0), 0.0, short / long);
        let terms = [
            -0.333_316_6,
            0.199_627_04,
            -0.139_765_81,
            0.097_942_32,
            -0.057_773_553,
            0.023_040_108,
            -0.004_355_398,
        ];
        let octant = t + t * t * t * polynomial(t * t, terms);
        let quadrant = select(steep, FRAC_PI_2 - octant, octant);
        let half = select(x.lt(0.0), PI - quadrant, quadrant);
        select(y.lt(0.0), -half, half)
    })
}
