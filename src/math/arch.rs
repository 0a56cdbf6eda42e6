//! The few operations that `wide` lacks. Each gives the same bits on every instruction set.
//!
//! They see a register as a row of 128-bit quads. The portable forms at the end define them.

use bytemuck::cast;
use wide::{f32x4, f32x16, i32x16};

/// The instruction set that this build uses.
pub const INSTRUCTION_SET: &str = if cfg!(target_feature = "avx512bw") {
    "AVX-512"
} else if cfg!(target_feature = "avx2") {
    "AVX2"
} else if cfg!(target_feature = "sse2") {
    "SSE2"
} else if cfg!(target_feature = "neon") {
    "NEON"
} else {
    "scalar"
};

/// Applies a two-operand function to each native register of two 16-lane values.
macro_rules! registers {
    ($register:ty, $function:expr, $a:expr, $b:expr) => {{
        const COUNT: usize = 64 / size_of::<$register>();
        let (mut a, b): ([$register; COUNT], [$register; COUNT]) = (cast($a), cast($b));
        for i in 0..COUNT {
            a[i] = $function(a[i], b[i]);
        }
        cast(a)
    }};
}

pub(super) use native::*;

#[cfg(all(target_arch = "x86_64", target_feature = "avx512bw"))]
mod native {
    use super::*;
    use std::arch::x86_64::*;

    #[inline(always)]
    pub fn shuffle<const PICKS: i32>(a: f32x16, b: f32x16) -> f32x16 {
        // SAFETY: the build enables AVX-512, and no memory is touched.
        unsafe { registers!(__m512, _mm512_shuffle_ps::<PICKS>, a, b) }
    }

    #[inline(always)]
    pub fn join(a: f32x4, b: f32x4, c: f32x4, d: f32x4) -> f32x16 {
        // SAFETY: the build enables AVX-512, and no memory is touched.
        unsafe {
            let low = _mm512_insertf32x4::<1>(_mm512_castps128_ps512(cast(a)), cast(b));
            cast(_mm512_insertf32x4::<3>(_mm512_insertf32x4::<2>(low, cast(c)), cast(d)))
        }
    }

    #[inline(always)]
    pub fn scale_halves(a: i32x16, b: i32x16) -> i32x16 {
        // SAFETY: the build enables AVX-512, and no memory is touched.
        unsafe { registers!(__m512i, _mm512_mulhrs_epi16, a, b) }
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "avx2", not(target_feature = "avx512bw")))]
mod native {
    use super::*;
    use std::arch::x86_64::*;

    #[inline(always)]
    pub fn shuffle<const PICKS: i32>(a: f32x16, b: f32x16) -> f32x16 {
        // SAFETY: the build enables AVX2, and no memory is touched.
        unsafe { registers!(__m256, _mm256_shuffle_ps::<PICKS>, a, b) }
    }

    #[inline(always)]
    pub fn join(a: f32x4, b: f32x4, c: f32x4, d: f32x4) -> f32x16 {
        // SAFETY: the build enables AVX2, and no memory is touched.
        unsafe { cast([_mm256_set_m128(cast(b), cast(a)), _mm256_set_m128(cast(d), cast(c))]) }
    }

    #[inline(always)]
    pub fn scale_halves(a: i32x16, b: i32x16) -> i32x16 {
        registers!(wide::i16x16, wide::i16x16::mul_scale_round, a, b)
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "avx2")))]
mod native {
    use super::*;

    /// In each quad, two lanes of `a` and then two of `b`, picked by two bits of `PICKS` each.
    #[inline(always)]
    pub fn shuffle<const PICKS: i32>(a: f32x16, b: f32x16) -> f32x16 {
        registers!(f32x4, shuffle_quad::<PICKS>, a, b)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn shuffle_quad<const PICKS: i32>(a: f32x4, b: f32x4) -> f32x4 {
        // SAFETY: every x86-64 processor has SSE2, and no memory is touched.
        cast(unsafe { std::arch::x86_64::_mm_shuffle_ps::<PICKS>(cast(a), cast(b)) })
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    fn shuffle_quad<const PICKS: i32>(a: f32x4, b: f32x4) -> f32x4 {
        let (a, b, picks) = (a.to_array(), b.to_array(), PICKS as usize);
        f32x4::from([a[picks & 3], a[picks >> 2 & 3], b[picks >> 4 & 3], b[picks >> 6 & 3]])
    }

    /// Four quads side by side.
    #[inline(always)]
    pub fn join(a: f32x4, b: f32x4, c: f32x4, d: f32x4) -> f32x16 {
        cast([a, b, c, d])
    }

    /// (a·b + 2¹⁴) >> 15 in each signed 16-bit half, for `b` that is not negative.
    #[inline(always)]
    pub fn scale_halves(a: i32x16, b: i32x16) -> i32x16 {
        registers!(wide::i16x8, scale_eight, a, b)
    }

    /// SSE2 lacks the instruction. From intrinsics, LLVM makes three times as many to make up for it.
    #[cfg(all(target_arch = "x86_64", not(target_feature = "ssse3")))]
    #[inline(always)]
    fn scale_eight(a: wide::i16x8, b: wide::i16x8) -> wide::i16x8 {
        use std::arch::x86_64::__m128i;
        let [mut high, low, b, zero]: [__m128i; 4] = cast([a, a, b, wide::i16x8::ZERO]);
        // SAFETY: every x86-64 processor has SSE2, and only the named registers are touched.
        unsafe {
            std::arch::asm!(
                "pmulhw {high}, {b}",
                "paddw {high}, {high}",
                "pmullw {low}, {b}",
                "psrlw {low}, 14",
                "pavgw {low}, {zero}",
                "paddw {high}, {low}",
                high = inout(xmm_reg) high,
                low = inout(xmm_reg) low => _,
                b = in(xmm_reg) b,
                zero = in(xmm_reg) zero,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        cast(high)
    }

    #[cfg(not(all(target_arch = "x86_64", not(target_feature = "ssse3"))))]
    #[inline(always)]
    fn scale_eight(a: wide::i16x8, b: wide::i16x8) -> wide::i16x8 {
        a.mul_scale_round(b)
    }
}
