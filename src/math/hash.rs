//! The integer hash behind cells, taps and debug colours.

use super::{Float3, Uint, float3};

/// Jarzynski and Olano's pcg3d ("Hash Functions for GPU Rendering", 2020), as three numbers in 0..1.
#[cfg_attr(optimized, inline(always))]
pub fn pcg3d(x: Uint, y: Uint, z: Uint) -> Float3 {
    pcg3d_each([[x, y, z]])[0]
}

/// Several hashes, step by step together, so that one's multiplications fill the waits of another's.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn pcg3d_each<const N: usize>(mut triples: [[Uint; 3]; N]) -> [Float3; N] {
    const MULTIPLIER: u32 = 1_664_525;
    const INCREMENT: u32 = 1_013_904_223;
    macro_rules! steps {
        ($x:ident $y:ident $z:ident: $($step:expr;)+) => {$(
            #[allow(unused_variables, reason = "not every step has all three")]
            for [$x, $y, $z] in &mut triples {
                $step;
            }
        )+};
    }
    steps! { x y z:
        (*x, *y, *z) = (*x * MULTIPLIER + INCREMENT, *y * MULTIPLIER + INCREMENT, *z * MULTIPLIER + INCREMENT);
        *x += *y * *z;
        *y += *z * *x;
        *z += *x * *y;
        (*x, *y, *z) = (*x ^ *x >> 16, *y ^ *y >> 16, *z ^ *z >> 16);
        *x += *y * *z;
        *y += *z * *x;
        *z += *x * *y;
    }
    let mut units = [Float3::ZERO; N];
    for (unit, [x, y, z]) in units.iter_mut().zip(&triples) {
        *unit = float3(x.to_unit(), y.to_unit(), z.to_unit());
    }
    units
}
