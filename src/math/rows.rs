//! Moves data between lanes and memory that holds four numbers for each lane.

use super::block::{self, Floats, PIXELS, Row};
use super::{Float, LANES, Uint};
use bytemuck::{Pod, cast};

/// Four values from the row that `row` gives for each lane.
#[cfg_attr(optimized, inline(always))]
fn load(row: impl Fn(usize) -> Row) -> [Float; 4] {
    interleave(parts!(|i| load_part(&row, i * PIXELS)))
}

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

#[cfg_attr(optimized, inline(always))]
fn load_part(row: &impl Fn(usize) -> Row, first: usize) -> [Floats; 4] {
    let mut rows = [Floats::ZERO; 4];
    for (i, rows) in rows.iter_mut().enumerate() {
        *rows = block::join([row(first + i), row(first + 4 + i), row(first + 8 + i), row(first + 12 + i)]);
    }
    block::transpose(rows)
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

/// The 16 bytes that start at each lane's element of `table`. An index too near the end is moved back.
///
/// # Panics
/// If the table is shorter than 16 bytes.
#[cfg_attr(optimized, inline(always))]
pub fn gather<T: Pod>(table: &[T], index: Uint) -> [Float; 4] {
    let last = table.len().checked_sub(16usize.div_ceil(size_of::<T>())).expect("a table holds a row");
    let index: [u32; LANES] = cast(index.min(last.min(u32::MAX as usize) as u32));
    load(
        #[cfg_attr(optimized, inline(always))]
        |lane| {
            // SAFETY: `index[lane]` is a live reference, and is at most `last`, so 16 bytes from that element
            // lie within the table. `T` is plain data, and any bits are a valid row. The volatile read keeps
            // the indices in memory, which is cheaper than extracting each from a register.
            unsafe {
                table
                    .as_ptr()
                    .add(std::ptr::read_volatile(&index[lane]) as usize)
                    .cast::<Row>()
                    .read_unaligned()
            }
        },
    )
}
