//! How a texture is filtered and addressed, as plain data.

/// How a texture is read. The default repeats, and filters trilinearly.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Sampler {
    /// Between texels, where the level is at most 0.
    pub magnify: Filter,
    /// Between texels, where it is above 0.
    pub minify: Filter,
    /// Between mip levels.
    pub mip: Filter,
    /// What lies beyond 0..1, in u and in v.
    pub wrap: [Wrap; 2],
    /// The most taps along a footprint that is longer than it is wide, up to 16. With 1 it is off.
    pub anisotropy: u8,
    /// Added to every level that comes from gradients.
    pub bias: f32,
    /// The least and the greatest level. Every level is clamped to them, so two equal ones fix it.
    pub levels: [f32; 2],
}

/// How two neighbouring texels or levels are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    /// The nearer one is taken.
    Nearest,
    /// They are blended.
    Linear,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// The texel at the edge.
    Clamp,
    /// Its mirror image, then the texture again.
    Mirror,
}

impl Sampler {
    /// The most taps of an anisotropic filter.
    pub const MAX_ANISOTROPY: u8 = 16;

    /// Four texels in each of the two nearest levels.
    pub const TRILINEAR: Self = Self {
        magnify: Filter::Linear,
        minify: Filter::Linear,
        mip: Filter::Linear,
        wrap: [Wrap::Repeat; 2],
        anisotropy: 1,
        bias: 0.0,
        levels: [0.0, 32.0],
    };
    /// Four texels of the nearest level.
    pub const BILINEAR: Self = Self { mip: Filter::Nearest, ..Self::TRILINEAR };
    /// One texel of the nearest level.
    pub const NEAREST: Self = Self { magnify: Filter::Nearest, minify: Filter::Nearest, ..Self::BILINEAR };

    /// The same filters with the top level alone, as for a texture that has no mipmaps.
    pub fn without_mips(self) -> Self {
        // A little above 0, so that minifying still differs from magnifying.
        Self { mip: Filter::Nearest, levels: [0.0, 0.25], ..self }
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self::TRILINEAR
    }
}
