//! The keys of a sampler.

use super::values::*;

table! {
    /// How textures are read: the `sampler` of a material, a cover or a field.
    Sampler {
        /// `"nearest"` and `"bilinear"` read the nearest mip level, and `"trilinear"` blends two.
        filter: Filter = Filter::Trilinear,
        /// The most taps along a slanted footprint. Above 1 it needs `"trilinear"`, and GPUs differ.
        anisotropy: Count<1, 16> = 1u32,
        /// What lies beyond the edges.
        wrap: Wrap = Wrap::Repeat,
        /// Another choice for the top and bottom edges.
        wrap_v: Option<Wrap> = None,
        /// Added to the mip level. Below 0 is sharper.
        bias: Real = 0.0,
        /// Reads this mip level everywhere. 0 turns mipmapping off.
        level: Option<Real> = None,
    }
}

choice!(Filter: Nearest = "nearest", Bilinear = "bilinear", Trilinear = "trilinear");
choice!(Wrap: Repeat = "repeat", Clamp = "clamp", Mirror = "mirror");
