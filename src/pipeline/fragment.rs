//! What a fragment stage can ask of the pipeline.

use super::interpolate::Batch;
use super::notes::{Look, Note};
use super::tile::Pass;
use super::{Derivatives, Rules};
use crate::math::*;
use crate::texture::{Located, Texture};
use glam::Vec2;
use std::cell::{Cell, Ref, RefCell};

/// One pixel in each lane, in 2x2 quads.
///
/// Lanes that their triangle does not cover are helpers: they are shaded for the sake of derivatives, with
/// extrapolated varyings, and their colour is dropped.
pub struct Fragment<'a> {
    pass: &'a Pass<'a>,
    pub(super) batch: Batch<'a>,
    discarded: Cell<u64>,
    /// Shared with the tile's other batches, since allocating costs more than shading.
    notes: &'a RefCell<Vec<Note>>,
}

impl<'a> Fragment<'a> {
    #[inline(always)]
    pub(super) fn new(pass: &'a Pass, batch: Batch<'a>, notes: &'a RefCell<Vec<Note>>) -> Self {
        if pass.watched {
            notes.borrow_mut().clear();
        }
        Self { pass, batch, discarded: Cell::new(0), notes }
    }

    /// The pixel's centre, from the picture's top-left corner: (0.5, 0.5) for the first.
    pub fn position(&self) -> Float2 {
        let centre = self.batch.pixels::<false>() + (self.batch.origin.as_vec2() + 0.5);
        if self.rules().y_up { float2(centre.x, self.resolution().y - centre.y) } else { centre }
    }

    /// The picture's size in pixels, before any [supersampling](crate::Frame::supersample) is resolved.
    #[inline]
    pub fn resolution(&self) -> Vec2 {
        self.pass.viewport.size.as_vec2()
    }

    /// The depth at the pixel's centre, from 0 at the near plane to 1 at the far one.
    pub fn depth(&self) -> Float {
        self.batch.screen_weights_and_depth().1
    }

    /// Whether the triangle shows its front.
    pub fn is_front_facing(&self) -> Bool {
        self.batch.for_each_quad(|triangle| triangle.is_front_facing().into()).eq(1)
    }

    /// The triangle's number in its mesh.
    pub fn triangle(&self) -> Uint {
        self.batch.for_each_quad(|triangle| triangle.id() % self.triangles_per_instance())
    }

    /// Which of the draw's instances the triangle belongs to.
    pub fn instance(&self) -> Uint {
        self.batch.for_each_quad(|triangle| triangle.id() / self.triangles_per_instance())
    }

    /// Drops the lanes in which `condition` holds. They run on as helpers, so derivatives stay right.
    #[inline]
    pub fn discard(&self, condition: Bool) {
        self.discarded.set(self.discarded.get() | condition.to_bits());
    }

    /// The change in `value` one pixel to the right. Fine-grained unless the frame's [`Rules`] say coarse.
    #[inline(always)]
    pub fn ddx<T: Vector>(&self, value: T) -> T {
        match self.rules().derivatives {
            Derivatives::Fine => ddx_fine(value),
            Derivatives::Coarse => ddx_coarse(value),
        }
    }

    /// The change in `value` one pixel down. Fine-grained unless the frame's [`Rules`] say coarse.
    #[inline(always)]
    pub fn ddy<T: Vector>(&self, value: T) -> T {
        let change = match self.rules().derivatives {
            Derivatives::Fine => ddy_fine(value),
            Derivatives::Coarse => ddy_coarse(value),
        };
        if self.rules().y_up { -change } else { change }
    }

    /// `abs(ddx) + abs(ddy)`: about how much `value` changes across the pixel.
    #[inline(always)]
    pub fn fwidth<T: Vector>(&self, value: T) -> T {
        abs(self.ddx(value)) + abs(self.ddy(value))
    }

    /// Samples a texture at the mip level that the coarse derivatives of `uv` ask for.
    #[inline(always)]
    pub fn sample(&self, texture: &Texture, uv: Float2) -> Float4 {
        self.sample_grad(texture, uv, ddx_coarse(uv), ddy_coarse(uv))
    }

    /// [`Fragment::sample`], `bias` levels blurrier.
    #[inline(always)]
    pub fn sample_bias(&self, texture: &Texture, uv: Float2, bias: impl Into<Float>) -> Float4 {
        let scale = exp2(bias.into());
        self.sample_grad(texture, uv, ddx_coarse(uv) * scale, ddy_coarse(uv) * scale)
    }

    /// Samples a texture at the mip level that these gradients ask for.
    #[inline(always)]
    pub fn sample_grad(&self, texture: &Texture, uv: Float2, ddx: Float2, ddy: Float2) -> Float4 {
        if texture.sampler().anisotropy > 1 {
            return apart(self.sample_stretched(texture, apart(uv), apart(ddx), apart(ddy)));
        }
        self.sample_level(texture, uv, self.level_to_read(texture, ddx, ddy))
    }

    /// [`Fragment::sample`] for two textures. It is faster where they have the same size and sampler.
    #[inline(always)]
    pub fn sample_both(&self, first: &Texture, second: &Texture, uv: Float2) -> [Float4; 2] {
        if !first.lies_like(second) || first.sampler().anisotropy > 1 {
            return [apart(self.sample_apart(first, apart(uv))), apart(self.sample_apart(second, apart(uv)))];
        }
        let at = first.locate(uv, self.level_to_read(first, ddx_coarse(uv), ddy_coarse(uv)));
        [self.read(first, &at), self.read(second, &at)]
    }

    #[inline(never)]
    fn sample_apart(&self, texture: &Texture, uv: Float2) -> Float4 {
        self.sample(texture, uv)
    }

    /// [`Fragment::mip_level`], or another that reads the same.
    #[inline(always)]
    pub(crate) fn level_to_read(&self, texture: &Texture, ddx: Float2, ddy: Float2) -> Float {
        let magnified = self.rules().mip_bias <= 0.0 && !self.is_watched() && texture.is_magnified(ddx, ddy);
        if magnified { Float::ZERO } else { self.mip_level(texture, ddx, ddy) }
    }

    #[inline(always)]
    pub(crate) fn read(&self, texture: &Texture, at: &Located) -> Float4 {
        self.with_error(texture, texture.read(at))
    }

    #[inline(never)]
    fn sample_stretched(&self, texture: &Texture, uv: Float2, ddx: Float2, ddy: Float2) -> Float4 {
        let (axis, ratio) = texture.stretch(ddx, ddy);
        let level = self.mip_level(texture, axis / ratio, axis / ratio);
        // Some vendors' filters blur a magnified texture too.
        let bias = self.rules().anisotropic_bias;
        let level = if bias > 0.0 { level.greater(0.0) } else { level } + bias;
        self.with_error(texture, texture.sample_along(uv, axis, ratio, level))
    }

    /// [`Texture::sample_level`], under the frame's [`Rules`].
    #[inline(always)]
    pub fn sample_level(&self, texture: &Texture, uv: Float2, level: impl Into<Float>) -> Float4 {
        self.with_error(texture, texture.sample_level(uv, level))
    }

    #[inline(always)]
    fn with_error(&self, texture: &Texture, texel: Float4) -> Float4 {
        let error = if texture.is_data() { self.rules().texel_error } else { Vec2::ZERO };
        float4(texel.x + error.x, texel.y + error.y, texel.z, texel.w)
    }

    /// The mip level for these gradients, under the frame's [`Rules`]. It is noted as `mip-level`.
    #[inline(always)]
    pub fn mip_level(&self, texture: &Texture, ddx: Float2, ddy: Float2) -> Float {
        let level = texture.level(ddx, ddy) + self.rules().mip_bias;
        if self.is_watched() {
            self.note_as("mip-level", clamp(level, 0.0, (texture.level_count() - 1) as f32), Look::Steps);
        }
        level
    }

    /// Names a value for debug views and the probe. In a normal render this does nothing.
    #[inline(always)]
    pub fn note<T: Vector>(&self, name: &'static str, value: T) {
        self.note_as(name, value, Look::Plain);
    }

    /// [`Fragment::note`], with a way to turn the value into a colour.
    #[inline(always)]
    pub fn note_as<T: Vector>(&self, name: &'static str, value: T, look: Look) {
        if self.is_watched() {
            self.record(name, bytemuck::cast_slice(&[value]), look);
        }
    }

    #[cold]
    pub(super) fn record(&self, name: &'static str, components: &[Float], look: Look) {
        self.notes.borrow_mut().push(Note::new(name, components, look));
    }

    /// Whether notes are being kept. Work that only a note needs belongs under this test.
    #[inline(always)]
    pub fn is_watched(&self) -> bool {
        self.pass.watched
    }

    pub(super) fn notes(&self) -> Ref<'_, Vec<Note>> {
        self.notes.borrow()
    }

    /// One bit for each lane.
    #[inline(always)]
    pub(super) fn discarded(&self) -> u64 {
        self.discarded.get()
    }

    /// The choices under which the frame is drawn.
    #[inline(always)]
    pub fn rules(&self) -> &Rules {
        &self.pass.frame.rules
    }

    fn triangles_per_instance(&self) -> u32 {
        self.pass.frame.draws[self.batch.triangle(0).draw as usize].mesh.triangle_count() as u32
    }
}
