//! Lane-wide numbers that read like a shading language.
//!
//! A [`Float`] holds one value for each of [`LANES`] vertices or pixels. Everything here is built from
//! operations that IEEE 754 defines exactly, so results are the same bits on every instruction set.

/// Repeats an expression for each part of a value. Unlike a closure, this never depends on inlining.
macro_rules! parts {
    (|$part:ident| $value:expr) => {
        [
            {
                let $part: usize = 0;
                $value
            },
            #[cfg(target_feature = "avx512bw")]
            {
                let $part: usize = 1;
                $value
            },
        ]
    };
}
pub(crate) use parts;

#[allow(unsafe_code)]
mod arch;
pub(crate) mod block;
mod common;
mod control;
mod double;
mod geometric;
mod hash;
mod lanes;
mod quad;
#[allow(unsafe_code)]
pub(crate) mod rows;
pub mod srgb;
mod transcendental;
mod vector;

pub use arch::INSTRUCTION_SET;
pub use common::*;
pub use control::*;
pub(crate) use double::Double;
pub use geometric::*;
pub use hash::pcg3d;
pub(crate) use hash::pcg3d_each;
pub use lanes::{Bool, Float, Int, Uint};
pub use quad::*;
pub use transcendental::*;
pub use vector::*;

/// How many vertices or pixels a shader handles in one call: 32 with AVX-512, and otherwise 16.
///
/// Shaders wait on latency, so a value is several registers wide. Pixels do not depend on this number.
pub const LANES: usize = PARTS * block::PIXELS;

/// How many 16-lane parts make one value.
pub(crate) const PARTS: usize = if cfg!(target_feature = "avx512bw") { 2 } else { 1 };
