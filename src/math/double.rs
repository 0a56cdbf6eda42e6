//! Lane-wide `f64`, in which products of two `f32` are exact.

use super::{Float, Int, PARTS};
use bytemuck::cast;
use std::ops::{Add, Mul, Sub};
use wide::f64x8;

/// Adding this to a number below 2⁵¹ rounds it, ties to even, and leaves the integer in the low bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

#[derive(Clone, Copy)]
pub struct Double([[f64x8; 2]; PARTS]);

/// Converts 16 lanes in a loop that compiles to vector conversions.
macro_rules! convert {
    ($part:expr, $from:ty => $to:ty) => {{
        let (from, mut to): ([$from; 16], _) = (cast($part), [0 as $to; 16]);
        for lane in 0..16 {
            to[lane] = from[lane] as $to;
        }
        cast(to)
    }};
}

impl Double {
    #[cfg_attr(optimized, inline(always))]
    pub fn to_float(self) -> Float {
        Float(parts!(|i| convert!(self.0[i], f64 => f32)))
    }

    /// Limits numbers, which must not be NaN, to ±`limit`.
    #[cfg_attr(optimized, inline(always))]
    #[allow(clippy::disallowed_methods, reason = "they agree everywhere on numbers other than zero")]
    pub fn limit(self, limit: f64) -> Self {
        let limited = |x: f64x8| x.fast_min(f64x8::splat(limit)).fast_max(f64x8::splat(-limit));
        Self(parts!(|i| [limited(self.0[i][0]), limited(self.0[i][1])]))
    }

    /// The nearest integer, ties to even, and its low 32 bits, for magnitudes below 2⁵¹.
    #[cfg_attr(optimized, inline(always))]
    pub fn round(self) -> (Self, Int) {
        let shifted = self + ROUNDER;
        (shifted - ROUNDER, Int(parts!(|i| convert!(shifted.0[i], i64 => i32))))
    }
}

impl From<Float> for Double {
    #[cfg_attr(optimized, inline(always))]
    fn from(value: Float) -> Self {
        Self(parts!(|i| convert!(value.0[i], f32 => f64)))
    }
}

impl From<f64> for Double {
    #[cfg_attr(optimized, inline(always))]
    fn from(value: f64) -> Self {
        Self([[f64x8::splat(value); 2]; PARTS])
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),+) => {$(
        impl<T: Into<Double>> $trait<T> for Double {
            type Output = Self;
            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: T) -> Self {
                let (a, b) = (self.0, other.into().0);
                Self(parts!(|i| [a[i][0].$method(b[i][0]), a[i][1].$method(b[i][1])]))
            }
        }
    )+};
}
operators!(Add add, Sub sub, Mul mul);
