//! Component-wise functions whose results are exact, or a short formula of exact steps.

use super::{Float, Operand, Vector, select};

/// Defines a function on any [`Vector`] from its body for one component.
macro_rules! componentwise {
    ($($(#[$doc:meta])* fn $name:ident($x:ident) $body:block)+) => {$(
        $(#[$doc])*
        #[cfg_attr(optimized, inline(always))]
        pub fn $name<T: Vector>($x: T) -> T {
            $x.map(#[cfg_attr(optimized, inline(always))] |$x| $body)
        }
    )+};
}
pub(super) use componentwise;

componentwise! {
    /// The magnitude.
    fn abs(x) { Float::from_bits(x.to_bits() & 0x7fff_ffff) }

    /// −1, 0 or 1.
    fn sign(x) { select(x.gt(0.0), 1.0, select(x.lt(0.0), -1.0, 0.0)) }

    /// Rounds down.
    fn floor(x) { Float(parts!(|i| x.0[i].floor())) }

    /// Rounds up.
    fn ceil(x) { -floor(-x) }

    /// Rounds towards zero.
    fn trunc(x) { select(x.lt(0.0), ceil(x), floor(x)) }

    /// Rounds to the nearest integer, ties to even.
    fn round(x) {
        const WHOLE: f32 = 8_388_608.0;
        let magnitude = select(abs(x).lt(WHOLE), (abs(x) + WHOLE) - WHOLE, abs(x));
        Float::from_bits(magnitude.to_bits() | (x.to_bits() & 0x8000_0000))
    }

    /// `x - floor(x)`, so never negative.
    fn fract(x) { x - floor(x) }

    /// The correctly rounded square root.
    fn sqrt(x) { Float(parts!(|i| x.0[i].sqrt())) }

    /// `1 / sqrt(x)`.
    fn rsqrt(x) { 1.0 / sqrt(x) }

    /// Clamps to 0..1. NaN becomes 0.
    fn saturate(x) { x.greater(0.0).lesser(1.0) }
}

/// The smaller value. Where one is NaN, the other, as in Direct3D.
#[cfg_attr(optimized, inline(always))]
pub fn min<T: Vector>(a: T, b: impl Into<T>) -> T {
    a.zip(
        b.into(),
        #[cfg_attr(optimized, inline(always))]
        |a, b| select(b.is_nan(), a, a.lesser(b)),
    )
}

/// The larger value. Where one is NaN, the other, as in Direct3D.
#[cfg_attr(optimized, inline(always))]
pub fn max<T: Vector>(a: T, b: impl Into<T>) -> T {
    a.zip(
        b.into(),
        #[cfg_attr(optimized, inline(always))]
        |a, b| select(b.is_nan(), a, a.greater(b)),
    )
}

/// `min(max(x, low), high)`.
#[cfg_attr(optimized, inline(always))]
pub fn clamp<T: Vector>(x: T, low: impl Into<T>, high: impl Into<T>) -> T {
    min(max(x, low), high)
}

/// `a + (b - a) * t`: HLSL's `lerp`.
#[cfg_attr(optimized, inline(always))]
pub fn mix<A: Operand<Lanes = T>, T: Vector>(a: A, b: impl Into<T>, t: impl Into<T>) -> T {
    let a = a.into();
    a + (b.into() - a) * t.into()
}

/// 1 where `x` has reached `edge`, else 0.
#[cfg_attr(optimized, inline(always))]
pub fn step<T: Vector>(edge: impl Into<T>, x: T) -> T {
    x.zip(
        edge.into(),
        #[cfg_attr(optimized, inline(always))]
        |x, edge| select(x.ge(edge), 1.0, 0.0),
    )
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
#[cfg_attr(optimized, inline(always))]
pub fn smoothstep<T: Vector>(low: impl Into<T>, high: impl Into<T>, x: T) -> T {
    let low = low.into();
    let t = saturate((x - low) / (high.into() - low));
    t * t * (T::from(3.0) - (t + t))
}

/// The remainder with the sign of `y`: GLSL's `mod`.
#[cfg_attr(optimized, inline(always))]
pub fn modulo<T: Vector>(x: T, y: impl Into<T>) -> T {
    let y = y.into();
    x - y * floor(x / y)
}

/// The remainder with the sign of `x`: HLSL's `fmod` and `%`.
#[cfg_attr(optimized, inline(always))]
pub fn fmod<T: Vector>(x: T, y: impl Into<T>) -> T {
    let y = y.into();
    x - y * trunc(x / y)
}
