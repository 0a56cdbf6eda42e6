//! Fixed-function state, as plain data.

use glam::Vec2;

/// The choices that graphics APIs leave to a GPU. The default is Direct3D's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// Vertices snap to 2<sup>−bits</sup> of a pixel. From 4, the least that Vulkan allows, to 8.
    pub subpixel_bits: u32,
    /// Interpolates a clipped triangle from its own vertices, snapped, and not from those that clipping makes.
    /// A vertex behind the camera can then move the near ground by whole pixels. SwiftShader does this.
    pub snap_before_clipping: bool,
    /// Snaps the vertices that are in front of the near plane before clipping too, as the exported shaders do.
    pub snap_in_vertex_stage: bool,
    /// Rasterizes from the bottom row, as OpenGL does. This mirrors ties on an edge, the sample pattern
    /// and the quads. The picture stays upright, and a shader's y still runs down.
    pub y_up: bool,
    /// What [`Fragment::ddx`](super::Fragment::ddx) and [`ddy`](super::Fragment::ddy) are.
    pub derivatives: Derivatives,
    /// Added to every mip level that comes from gradients.
    pub mip_bias: f32,
    /// Also added where the sampler is [anisotropic](crate::Sampler::anisotropy), since each vendor has its own filter.
    pub anisotropic_bias: f32,
    /// Moves every vertex by this many pixels, right and down, before it snaps.
    pub shift: Vec2,
    /// Moves each triangle's depths by this many pixels, and so moves only the lines where surfaces cross.
    pub depth_shift: Vec2,
    /// Moves each triangle's varyings by this many pixels, and leaves its edges where they are.
    pub varying_shift: Vec2,
    /// Added to red and green that are sampled from a data texture, as a filter that rounds to 8 bits may.
    pub texel_error: Vec2,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            subpixel_bits: 8,
            snap_before_clipping: false,
            snap_in_vertex_stage: false,
            y_up: false,
            derivatives: Derivatives::Fine,
            mip_bias: 0.0,
            anisotropic_bias: 0.0,
            depth_shift: Vec2::ZERO,
            varying_shift: Vec2::ZERO,
            shift: Vec2::ZERO,
            texel_error: Vec2::ZERO,
        }
    }
}

/// How differences are taken within a 2x2 quad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Derivatives {
    /// In the pixel's own row or column.
    Fine,
    /// In the quad's first row and left column.
    Coarse,
}

/// How many coverage and depth samples a pixel has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Samples {
    /// One, at the centre.
    #[default]
    One,
    /// 4x MSAA in the standard pattern. Shading is once for each pixel and triangle, at the centre.
    Four,
}

impl Samples {
    /// Where the samples lie, in pixels from the top-left corner.
    pub const fn positions(self) -> &'static [[f32; 2]] {
        match self {
            Self::One => &[[0.5, 0.5]],
            Self::Four => &[[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]],
        }
    }
}

/// What a draw does around its shader. The default draws opaque front faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    /// Which way the corners of a front face run in the picture.
    pub front: Winding,
    /// Which faces are left out.
    pub cull: Cull,
    /// When a sample passes.
    pub depth_test: DepthTest,
    /// Whether a sample that passes stores its depth.
    pub depth_write: bool,
    /// How colour joins what is already there.
    pub blend: Blend,
}

impl Default for State {
    fn default() -> Self {
        Self {
            front: Winding::CounterClockwise,
            cull: Cull::Back,
            depth_test: DepthTest::Less,
            depth_write: true,
            blend: Blend::Replace,
        }
    }
}

impl State {
    /// Whether the nearest sample alone decides the colour, so that hidden ones need no shading.
    pub(super) fn is_opaque(&self) -> bool {
        self.depth_test == DepthTest::Less && self.depth_write && self.blend == Blend::Replace
    }
}

/// The order of a triangle's corners, as seen in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winding {
    /// The front in OpenGL, wgpu and glTF.
    CounterClockwise,
    /// The front in Unity and Direct3D.
    Clockwise,
}

/// Which faces are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cull {
    /// Back faces.
    Back,
    /// Front faces.
    Front,
    /// None.
    None,
}

/// How a sample's depth is compared with the stored one, which starts at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DepthTest {
    /// Passes if nearer.
    Less,
    /// Passes if nearer or equal.
    LessEqual,
    /// Always passes.
    Always,
}

/// How a fragment's colour joins the stored one, in linear light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Blend {
    /// The fragment's RGBA replaces it.
    Replace,
    /// The fragment lies over it: `rgb·a + stored·(1 − a)`, and `a + stored·(1 − a)` for alpha.
    Alpha,
    /// `rgb·a + stored`. Alpha stays.
    Add,
}
