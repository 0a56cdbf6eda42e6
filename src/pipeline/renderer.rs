//! Runs a frame's two passes on rayon's current thread pool.

use super::Frame;
use super::resolve::{Channel, Image, Window};
use super::setup::Viewport;
use super::tile::{self, Pass};
use super::vertex::{self, Chunk};
use crate::Result;
use rayon::prelude::*;

/// Draws frames, keeping its working memory from one to the next. Nothing else carries over.
#[derive(Default)]
pub struct Renderer {
    chunks: Vec<Chunk>,
}

impl Renderer {
    /// A renderer that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Renders to a new image: sRGB for `u8` and `u16`, linear and unclamped for `f32`.
    pub fn render<C: Channel>(&mut self, frame: &Frame) -> Result<Image<C>>
    where
        image::Rgba<C>: image::Pixel<Subpixel = C>,
    {
        let mut image = Image::new(0, 0);
        self.render_into(frame, &mut image)?;
        Ok(image)
    }

    /// Renders into an image, which is reallocated only if its size is not the frame's.
    pub fn render_into<C: Channel>(&mut self, frame: &Frame, image: &mut Image<C>) -> Result<()>
    where
        image::Rgba<C>: image::Pixel<Subpixel = C>,
    {
        self.render_where(frame, image, &|_| true)
    }

    /// Draws only the tiles that `wanted` picks by their left, top and bottom. The rest stay as they are.
    pub(crate) fn render_where<C: Channel>(
        &mut self,
        frame: &Frame,
        image: &mut Image<C>,
        wanted: &(dyn Fn([u32; 3]) -> bool + Sync),
    ) -> Result<()>
    where
        image::Rgba<C>: image::Pixel<Subpixel = C>,
    {
        frame.check()?;
        if image.dimensions() != (frame.width, frame.height) {
            *image = Image::new(frame.width, frame.height);
        }
        let pixels = &mut image.as_chunks_mut().0[..frame.width as usize * frame.height as usize];
        // One hand-over to the pool serves both passes.
        rayon::scope(|_| {
            let pass = self.run_geometry(frame, frame.view.is_some());
            Window::for_each(pixels, &pass.viewport, |window| {
                if wanted(window.place(&pass.viewport)) {
                    tile::render(&pass, window);
                }
            });
        });
        Ok(())
    }

    pub(super) fn run_geometry<'a>(&'a mut self, frame: &'a Frame, watched: bool) -> Pass<'a> {
        let viewport = Viewport::new(frame);
        let plans = vertex::plan(frame);
        if self.chunks.len() < plans.len() {
            self.chunks.resize_with(plans.len(), Chunk::default);
        }
        let chunks = &mut self.chunks[..plans.len()];
        let work = chunks.par_iter_mut().zip(&plans).with_max_len(1);
        work.for_each(|(chunk, plan)| chunk.run(frame, plan, &viewport, watched));
        Pass::new(frame, viewport, chunks, watched)
    }
}
