//! The integer hash behind cells, taps and debug colours.

use super::{Float3, Uint, float3};

/// Jarzynski and Olano's pcg3d ("Hash Functions for GPU Rendering", 2020), as three numbers in 0..1.
#[cfg_attr(optimized, inline(always))]
pub fn pcg3d(x: Uint, y: Uint, z: Uint) -> Float3 {
    const MULTIPLIER: u32 = 1_664_525;
    const INCREMENT: u32 = 1_013_904_223;
    let [x, y, z] = stir(x * MULTIPLIER + INCREMENT, y * MULTIPLIER + INCREMENT, z * MULTIPLIER + INCREMENT);
    let [x, y, z] = stir(x ^ x >> 16, y ^ y >> 16, z ^ z >> 16);
    float3(x.to_unit(), y.to_unit(), z.to_unit())
}

#[cfg_attr(optimized, inline(always))]
fn stir(x: Uint, y: Uint, z: Uint) -> [Uint; 3] {
    let x = x + y * z;
    let y = y + z * x;
    [x, y, z + x * y]
}
