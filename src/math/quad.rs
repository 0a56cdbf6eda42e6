//! Differences within 2x2 quads. Each four lanes are a quad's pixels in reading order.
//!
//! These ignore a frame's [`Rules`](crate::Rules); [`Fragment::ddx`](crate::Fragment::ddx) follows them.

use super::arch::shuffle;
use super::common::componentwise;
use super::{Float, Vector};

#[inline(always)]
fn difference<const FROM: i32, const TO: i32>(v: Float) -> Float {
    Float(parts!(|i| shuffle::<TO>(v.0[i], v.0[i]) - shuffle::<FROM>(v.0[i], v.0[i])))
}

componentwise! {
    /// The change to the right, in the lane's own row.
    fn ddx_fine(v) { difference::<0b10_10_00_00, 0b11_11_01_01>(v) }

    /// The change from the quad's first row to its second, in the lane's own column.
    fn ddy_fine(v) { difference::<0b01_00_01_00, 0b11_10_11_10>(v) }

    /// The change to the right, in the quad's first row.
    fn ddx_coarse(v) { difference::<0, 0b01_01_01_01>(v) }

    /// The change from the quad's first row to its second, in the left column.
    fn ddy_coarse(v) { difference::<0, 0b10_10_10_10>(v) }
}
