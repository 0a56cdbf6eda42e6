//! A frame: everything that decides a picture, recorded before any of it is drawn.

use super::shader::{Packing, Stages};
use super::{Blend, Image, Renderer, Rules, Samples, Shader, State};
use crate::mesh::{MAX_TRIANGLES, Mesh};
use crate::{Error, Result};
use glam::Vec4;

/// The longest side that a picture may have: 16,384.
pub const MAX_IMAGE_SIDE: u32 = crate::file::MAX_SIDE;

/// A list of draws and the picture that they go into. It is as if triangles were drawn one by one, in order.
pub struct Frame<'a> {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Multisampling.
    pub samples: Samples,
    /// Draws a picture that is 1, 2, 4 or 8 times as large each way, and averages it down in linear light.
    ///
    /// Shaders and [`Rules`] see the large picture, whose sides count towards [`MAX_IMAGE_SIDE`].
    pub supersample: u32,
    /// Linear RGBA where nothing is drawn.
    pub background: Vec4,
    /// The choices that are left to a GPU.
    pub rules: Rules,
    /// Shows, in place of colour, a value that shaders [`note`](super::Fragment::note) under this name, a
    /// varying, or one of [`PIPELINE_VIEWS`](super::PIPELINE_VIEWS). Shaders without that value are black.
    pub view: Option<String>,
    /// The draws, in order.
    pub draws: Vec<Draw<'a>>,
}

/// A mesh, a shader and their state.
pub struct Draw<'a> {
    /// Culling, depth and blending.
    pub state: State,
    /// How many times the mesh is drawn. The vertex stage is told [which](crate::Vertex::instance) it is.
    pub instances: usize,
    /// What a probe calls it. A scene gives its material's name.
    pub label: &'a str,
    pub(super) mesh: &'a Mesh,
    pub(super) shader: Box<dyn Stages + Send + 'a>,
}

impl<'a> Frame<'a> {
    /// An empty frame: opaque black, one sample, Direct3D's rules.
    pub fn new(width: u32, height: u32) -> Self {
        let (samples, rules) = Default::default();
        Self {
            width,
            height,
            samples,
            supersample: 1,
            background: Vec4::W,
            rules,
            view: None,
            draws: Vec::new(),
        }
    }

    /// Adds a draw with the default state, and returns it so that its state or instances can be set.
    pub fn draw(&mut self, mesh: &'a Mesh, shader: impl Shader + Send + 'a) -> &mut Draw<'a> {
        let index = self.draws.len();
        self.draws.push(Draw {
            state: State::default(),
            instances: 1,
            label: "",
            mesh,
            shader: Box::new(shader),
        });
        &mut self.draws[index]
    }

    /// Renders to 8-bit sRGB. A [`Renderer`] has other formats, and reuses its memory between frames.
    pub fn render(&self) -> Result<Image> {
        Renderer::new().render(self)
    }

    /// A view shows the last surface's own values, so nothing blends in one.
    pub(super) fn blend(&self, draw: &Draw) -> Blend {
        if self.view.is_some() { Blend::Replace } else { draw.state.blend }
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { width, height, rules, supersample, .. } = self;
        let too_many =
            |draw: &Draw| draw.instances.saturating_mul(draw.mesh.triangle_count()) > MAX_TRIANGLES;
        let cause = if ![width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)) {
            format!("a frame's sides must be 1 to {MAX_IMAGE_SIDE}, not {width}x{height}")
        } else if ![1, 2, 4, 8].contains(supersample) {
            format!("supersample must be 1, 2, 4 or 8, not {supersample}")
        } else if width.max(height) * supersample > MAX_IMAGE_SIDE {
            format!(
                "{width}x{height} with supersample = {supersample} is past the limit of {MAX_IMAGE_SIDE} a side"
            )
        } else if !(4..=8).contains(&rules.subpixel_bits) {
            format!("subpixel_bits must be 4 to 8, not {}", rules.subpixel_bits)
        } else if !(rules.shift.abs() + rules.depth_shift.abs() + rules.varying_shift.abs())
            .cmple(glam::Vec2::splat(8.0))
            .all()
        {
            "shift, depth_shift and varying_shift must be at most 8 pixels each way, together".to_owned()
        } else if let Some(draw) = self.draws.iter().position(too_many) {
            format!("draw {draw} has more than {MAX_TRIANGLES} triangles in all its instances")
        } else {
            return Ok(());
        };
        Err(Error::Invalid(cause))
    }
}

impl Draw<'_> {
    pub(super) fn packing(&self, watched: bool) -> Packing {
        Packing::new(self.shader.components(watched))
    }
}
