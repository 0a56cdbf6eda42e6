//! Moves data between lanes and memory that holds four numbers for each lane.

use super::block::{self, Floats, PIXELS, Row};
use super::{Float, LANES, Uint};
use bytemuck::{Pod, cast};

/// Four values from the four pieces that each part has of them.
#[cfg_attr(optimized, inline(always))]
pub fn interleave(parts: [[Floats; 4]; super::PARTS]) -> [Float; 4] {
    [
        Float(parts!(|i| parts[i][0])),
        Float(parts!(|i| parts[i][1])),
        Float(parts!(|i| parts[i][2])),
        Float(parts!(|i| parts[i][3])),
    ]
}

/// Hands each lane's row of four values to `put`.
#[cfg_attr(optimized, inline(always))]
pub fn store([a, b, c, d]: [Float; 4], mut put: impl FnMut(usize, Row)) {
    for part in 0..super::PARTS {
        let rows: [[Row; 4]; 4] = cast(block::transpose([a.0[part], b.0[part], c.0[part], d.0[part]]));
        for lane in 0..PIXELS {
            put(part * PIXELS + lane, rows[lane % 4][lane / 4]);
        }
    }
}

/// Hints that the element at `index` will soon be needed. It may lie outside the table.
#[inline(always)]
pub fn prefetch<T>(table: &[T], index: usize) {
    let _address = table.as_ptr().wrapping_add(index);
    // SAFETY: every x86-64 processor has the instruction, and it reads nothing, whatever the address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// The 16 bytes that start at each lane's element of `table`. An index too near the end is moved back.
///
/// # Panics
/// If the table is shorter than 16 bytes.
#[cfg_attr(optimized, inline(always))]
pub fn gather<T: Pod>(table: &[T], index: Uint) -> [Float; 4] {
    // Offsets are in the largest unit that an address can be scaled by for free.
    let unit = if size_of::<T>().is_multiple_of(8) { 8 } else { 4 };
    let units = size_of::<T>() / unit;
    const { assert!(cfg!(target_endian = "little")) };
    const { assert!(size_of::<T>() >= 4 && size_of::<T>().is_multiple_of(4)) };
    let last = table.len().checked_sub(16usize.div_ceil(size_of::<T>())).expect("a table holds a row");
    let pairs: [u64; LANES / 2] = cast(index.min(last.min(u32::MAX as usize / units) as u32) * units as u32);
    let rows = |pair: usize| {
        // SAFETY: `pairs[pair]` is a live reference. Each half of it is the offset of an element that is at most
        // `last`, and did not overflow, so 16 bytes from there lie within the table. `T` is plain data, and any
        // bits are a valid row. The volatile read keeps the offsets in memory, which is cheaper than extracting
        // each from a register.
        unsafe {
            let both = std::ptr::read_volatile(&pairs[pair]);
            let row =
                |offset: u32| table.as_ptr().byte_add(offset as usize * unit).cast::<Row>().read_unaligned();
            [row(both as u32), row((both >> 32) as u32)]
        }
    };
    interleave(parts!(|part| {
        let mut joined = [Floats::ZERO; 4];
        for half in 0..2 {
            let first = part * PIXELS / 2 + half;
            let [a, b, c, d] = [rows(first), rows(first + 2), rows(first + 4), rows(first + 6)];
            joined[2 * half] = block::join([a[0], b[0], c[0], d[0]]);
            joined[2 * half + 1] = block::join([a[1], b[1], c[1], d[1]]);
        }
        block::transpose(joined)
    }))
}
