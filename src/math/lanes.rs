//! The four lane-wide scalars and their operators.

use super::{LANES, PARTS, block};
use bytemuck::{Pod, Zeroable, cast, cast_ref};
use std::fmt;
use std::ops::*;
use wide::{f32x16, i32x16, u32x16};

/// One `f32` for each lane.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Float(pub(crate) [f32x16; PARTS]);

/// One `i32` for each lane. Arithmetic wraps, as on a GPU.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Int(pub(crate) [i32x16; PARTS]);

/// One `u32` for each lane. Arithmetic wraps, as on a GPU.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Uint(pub(crate) [u32x16; PARTS]);

/// One `bool` for each lane: the result of a comparison, and the first argument of [`select`](super::select).
#[derive(Clone, Copy)]
pub struct Bool(pub(crate) [f32x16; PARTS]);

macro_rules! operators {
    ($lanes:ident, $scalar:ty: $($trait:ident $method:ident $assign_trait:ident $assign:ident),+) => {$(
        impl<T: Into<$lanes>> $trait<T> for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                Self(parts!(|i| $trait::$method(self.0[i], other.0[i])))
            }
        }
        scalar_operators!($lanes, $scalar: $trait $method $assign_trait $assign);
    )+};
}

macro_rules! float_operators {
    ($($trait:ident $method:ident $assign_trait:ident $assign:ident),+) => {$(
        // Not generic over `Into`, which would rule out `Float * Float3`.
        impl $trait for Float {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(parts!(|i| $trait::$method(self.0[i], other.0[i])))
            }
        }
        impl $trait<f32> for Float {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                $trait::$method(self, Self::splat(other))
            }
        }
        scalar_operators!(Float, f32: $trait $method $assign_trait $assign);
    )+};
}

macro_rules! scalar_operators {
    ($lanes:ident, $scalar:ty: $trait:ident $method:ident $assign_trait:ident $assign:ident) => {
        impl $trait<$lanes> for $scalar {
            type Output = $lanes;
            #[inline(always)]
            fn $method(self, other: $lanes) -> $lanes {
                $trait::$method($lanes::from(self), other)
            }
        }
        impl<T: Into<$lanes>> $assign_trait<T> for $lanes {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = $trait::$method(*self, other.into());
            }
        }
    };
}

macro_rules! comparisons {
    ($($method:ident $wide:ident $symbol:literal),+) => {$(
        #[doc = concat!("`self ", $symbol, " other` in each lane.")]
        #[inline(always)]
        pub fn $method(self, other: impl Into<Self>) -> Bool {
            let other = other.into();
            Bool(parts!(|i| cast(self.0[i].$wide(other.0[i]))))
        }
    )+};
}

macro_rules! number {
    ($lanes:ident, $scalar:ty, $part:ty) => {
        impl $lanes {
            /// Zero in every lane.
            pub const ZERO: Self = Self::splat(0 as $scalar);

            /// The same value in every lane.
            #[inline(always)]
            pub const fn splat(value: $scalar) -> Self {
                Self([<$part>::splat(value); PARTS])
            }

            /// The value that `lane` gives for each lane's number.
            #[inline]
            pub fn from_fn(lane: impl FnMut(usize) -> $scalar) -> Self {
                cast::<[$scalar; LANES], Self>(std::array::from_fn(lane))
            }

            /// Every lane's value.
            #[inline(always)]
            pub fn lanes(&self) -> &[$scalar; LANES] {
                cast_ref(self)
            }

            /// One lane's value.
            #[inline(always)]
            pub fn lane(&self, lane: usize) -> $scalar {
                self.lanes()[lane]
            }

            /// The first lane's value. Unlike `lane`, this leaves `self` in registers.
            #[inline(always)]
            #[allow(dead_code, reason = "not every type needs it")]
            pub(crate) fn first(self) -> $scalar {
                self.0[0].to_array()[0]
            }

            comparisons!(lt simd_lt "<", le simd_le "<=", gt simd_gt ">", ge simd_ge ">=");
            comparisons!(eq simd_eq "==", ne simd_ne "!=");
        }

        impl From<$scalar> for $lanes {
            #[inline(always)]
            fn from(value: $scalar) -> Self {
                Self::splat(value)
            }
        }

        impl Default for $lanes {
            #[inline(always)]
            fn default() -> Self {
                Self::ZERO
            }
        }

        impl fmt::Debug for $lanes {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                self.lanes().fmt(formatter)
            }
        }
    };
}

macro_rules! unary {
    ($lanes:ident: $trait:ident $method:ident) => {
        impl $trait for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self) -> Self {
                Self(parts!(|i| $trait::$method(self.0[i])))
            }
        }
    };
}

macro_rules! integer {
    ($lanes:ident, $scalar:ty, $part:ty) => {
        number!($lanes, $scalar, $part);
        operators!($lanes, $scalar: Add add AddAssign add_assign, Sub sub SubAssign sub_assign);
        operators!($lanes, $scalar: Mul mul MulAssign mul_assign, BitXor bitxor BitXorAssign bitxor_assign);
        operators!($lanes, $scalar: BitAnd bitand BitAndAssign bitand_assign, BitOr bitor BitOrAssign bitor_assign);
        unary!($lanes: Not not);

        impl Shl<u32> for $lanes {
            type Output = Self;
            #[inline(always)]
            fn shl(self, bits: u32) -> Self {
                Self(parts!(|i| self.0[i] << (bits & 31)))
            }
        }

        impl Shr<u32> for $lanes {
            type Output = Self;
            #[inline(always)]
            fn shr(self, bits: u32) -> Self {
                Self(parts!(|i| self.0[i] >> (bits & 31)))
            }
        }

        impl $lanes {
            /// The smaller value in each lane.
            #[inline(always)]
            pub fn min(self, other: impl Into<Self>) -> Self {
                let other = other.into();
                Self(parts!(|i| self.0[i].min(other.0[i])))
            }

            /// The larger value in each lane.
            #[inline(always)]
            pub fn max(self, other: impl Into<Self>) -> Self {
                let other = other.into();
                Self(parts!(|i| self.0[i].max(other.0[i])))
            }
        }
    };
}

number!(Float, f32, f32x16);
float_operators!(Add add AddAssign add_assign, Sub sub SubAssign sub_assign);
float_operators!(Mul mul MulAssign mul_assign, Div div DivAssign div_assign);
unary!(Float: Neg neg);
integer!(Int, i32, i32x16);
unary!(Int: Neg neg);
integer!(Uint, u32, u32x16);
operators!(Bool, bool: BitAnd bitand BitAndAssign bitand_assign, BitOr bitor BitOrAssign bitor_assign);
operators!(Bool, bool: BitXor bitxor BitXorAssign bitxor_assign);
unary!(Bool: Not not);

/// Adding this to a number below 2²² rounds it, ties to even, and leaves the integer in the low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;

impl Float {
    /// One in every lane.
    pub const ONE: Self = Self::splat(1.0);

    /// Rounds towards zero. Values out of range saturate, and NaN becomes 0.
    #[inline(always)]
    pub fn to_int(self) -> Int {
        Int(parts!(|i| self.0[i].trunc_int()))
    }

    /// The bits of each lane. Those of a NaN differ between processors.
    #[inline(always)]
    pub fn to_bits(self) -> Uint {
        cast(self)
    }

    /// The numbers that have these bits.
    #[inline(always)]
    pub fn from_bits(bits: Uint) -> Self {
        cast(bits)
    }

    /// Whether each lane is NaN.
    #[inline(always)]
    pub fn is_nan(self) -> Bool {
        !self.eq(self)
    }

    /// Whether each lane is neither NaN nor infinite.
    #[inline(always)]
    pub fn is_finite(self) -> Bool {
        super::abs(self).lt(f32::INFINITY)
    }

    /// `self` where it is less than `other`, else `other`. Cheaper than [`min`](super::min), from which it
    /// differs only where `other` is NaN.
    #[inline(always)]
    pub fn lesser(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self(parts!(|i| block::lesser(self.0[i], other.0[i])))
    }

    /// `self` where it is greater than `other`, else `other`. Cheaper than [`max`](super::max), from which
    /// it differs only where `other` is NaN.
    #[inline(always)]
    pub fn greater(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self(parts!(|i| block::greater(self.0[i], other.0[i])))
    }

    /// [`Float::to_int`] for lanes known to be in range. Others give a value that depends on the processor.
    #[inline(always)]
    #[allow(clippy::disallowed_methods, reason = "the caller bounds the value")]
    pub(crate) fn to_int_in_range(self) -> Int {
        Int(parts!(|i| self.0[i].fast_trunc_int()))
    }

    /// The nearest integer, ties to even, for magnitudes up to 2²².
    #[inline(always)]
    pub(crate) fn round_small(self) -> Self {
        (self + ROUNDER) - ROUNDER
    }
}

impl Int {
    /// The nearest `f32`.
    #[inline(always)]
    pub fn to_float(self) -> Float {
        Float(parts!(|i| self.0[i].round_float()))
    }

    /// The same bits, unsigned.
    #[inline(always)]
    pub fn to_uint(self) -> Uint {
        cast(self)
    }

    /// Each lane's own number.
    #[inline(always)]
    pub(crate) fn lane_numbers() -> Self {
        Self(parts!(|i| block::LANE_NUMBERS + i32x16::splat((i * block::PIXELS) as i32)))
    }
}

impl Uint {
    /// The same bits, signed.
    #[inline(always)]
    pub fn to_int(self) -> Int {
        cast(self)
    }

    /// The top 24 bits as a number from 0 up to, but not including, 1.
    #[inline(always)]
    pub fn to_unit(self) -> Float {
        (self >> 8).to_int().to_float() * (1.0 / 16_777_216.0)
    }

    /// Moves each 16-bit half towards `other`'s by `weight`/32768. Halves and weights are below 2¹⁵.
    #[inline(always)]
    pub(crate) fn mix_halves(self, other: Self, weight: Self) -> Self {
        let halves = cast::<u32x16, wide::i16x32>;
        Self(parts!(|i| {
            let step =
                super::arch::scale_halves(cast(halves(other.0[i]) - halves(self.0[i])), cast(weight.0[i]));
            cast(halves(self.0[i]) + cast::<_, wide::i16x32>(step))
        }))
    }
}

impl Bool {
    /// True in every lane.
    pub const TRUE: Self = Self([f32x16::splat(f32::from_bits(u32::MAX)); PARTS]);
    /// False in every lane.
    pub const FALSE: Self = Self([f32x16::ZERO; PARTS]);

    /// Whether any lane is true.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0[1..].iter().fold(self.0[0], |any, &part| any | part).any()
    }

    /// Whether every lane is true.
    #[inline(always)]
    pub fn all(self) -> bool {
        self.0[1..].iter().fold(self.0[0], |all, &part| all & part).all()
    }

    /// One lane's value.
    #[inline(always)]
    pub fn lane(self, lane: usize) -> bool {
        assert!(lane < LANES);
        self.to_bits() >> lane & 1 == 1
    }

    /// One bit for each lane, the first lane lowest.
    #[inline(always)]
    pub(crate) fn to_bits(self) -> u64 {
        parts!(|i| u64::from(self.0[i].to_bitmask()) << (i * block::PIXELS)).iter().sum()
    }
}

impl From<bool> for Bool {
    #[inline(always)]
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

impl fmt::Debug for Bool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries((0..LANES).map(|lane| self.lane(lane))).finish()
    }
}
