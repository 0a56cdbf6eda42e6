//! Sixteen lanes as a block of 4x4 pixels, the unit in which triangles are rasterized.
//!
//! A block is four quads in reading order, and a quad is four pixels in reading order.

use super::arch;
use bytemuck::cast;

pub type Floats = wide::f32x16;
pub type Ints = wide::i32x16;
/// Four numbers side by side in memory: a quad's pixels, or a piece of a vertex.
pub type Row = wide::f32x4;

pub const SIDE: usize = 4;
pub const PIXELS: usize = SIDE * SIDE;

pub const LANE_NUMBERS: Ints = Ints::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
/// Each lane's column in the block.
pub const X: Ints = Ints::from_array([0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3]);
/// Each lane's row in the block.
pub const Y: Ints = Ints::from_array([0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3]);

/// The lane of a pixel, in blocks that lie side by side.
#[inline(always)]
pub const fn lane_at(x: usize, y: usize) -> usize {
    x / SIDE * PIXELS + y / 2 * 8 + x % SIDE / 2 * 4 + y % 2 * 2 + x % 2
}

/// A mask that is true in the lanes whose bit is set.
#[inline(always)]
pub fn mask(bits: u16) -> Floats {
    const BITS: Ints =
        Ints::from_array([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]);
    cast((Ints::splat(bits.into()) & BITS).simd_eq(BITS))
}

/// [`mask`] for one quad, from the low four bits.
#[inline(always)]
pub fn quad_mask(bits: u16) -> Row {
    const BITS: wide::i32x4 = wide::i32x4::from_array([1, 2, 4, 8]);
    cast((wide::i32x4::splat(bits.into()) & BITS).simd_eq(BITS))
}

/// `a` where it is less than `b`, else `b`.
#[inline(always)]
#[allow(clippy::disallowed_methods, reason = "on x86 the instruction is exactly this comparison")]
pub fn lesser(a: Floats, b: Floats) -> Floats {
    if cfg!(target_arch = "x86_64") { a.fast_min(b) } else { a.simd_lt(b).select(a, b) }
}

/// `a` where it is greater than `b`, else `b`.
#[inline(always)]
#[allow(clippy::disallowed_methods, reason = "on x86 the instruction is exactly this comparison")]
pub fn greater(a: Floats, b: Floats) -> Floats {
    if cfg!(target_arch = "x86_64") { a.fast_max(b) } else { a.simd_gt(b).select(a, b) }
}

/// Clamps to 0..1. NaN becomes 0.
#[inline(always)]
pub fn saturate(x: Floats) -> Floats {
    lesser(greater(x, Floats::ZERO), Floats::ONE)
}

/// One row in each quad.
#[inline(always)]
pub fn join([a, b, c, d]: [Row; 4]) -> Floats {
    arch::join(a, b, c, d)
}

/// Four values, each of which fills every quad with one of that quad's lanes.
#[inline(always)]
pub fn spread(rows: Floats) -> [Floats; 4] {
    use arch::shuffle;
    [
        shuffle::<0x00>(rows, rows),
        shuffle::<0x55>(rows, rows),
        shuffle::<0xaa>(rows, rows),
        shuffle::<0xff>(rows, rows),
    ]
}

/// Transposes the 4x4 matrix that the four values hold in each quad.
#[inline(always)]
pub fn transpose([a, b, c, d]: [Floats; 4]) -> [Floats; 4] {
    use arch::shuffle;
    let (ab_low, ab_high) = (shuffle::<0x44>(a, b), shuffle::<0xee>(a, b));
    let (cd_low, cd_high) = (shuffle::<0x44>(c, d), shuffle::<0xee>(c, d));
    [
        shuffle::<0x88>(ab_low, cd_low),
        shuffle::<0xdd>(ab_low, cd_low),
        shuffle::<0x88>(ab_high, cd_high),
        shuffle::<0xdd>(ab_high, cd_high),
    ]
}
