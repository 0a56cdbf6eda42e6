//! Renders one batch of frames while the batch before it is encoded.

use super::Animation;
use crate::{Renderer, Result, Scene};
use image::{ColorType, DynamicImage};
use rayon::prelude::*;

/// The most frames in a batch. Encoders are serial, so this is how many threads they can keep busy.
const BATCH_FRAMES: usize = 4;
/// The most bytes in a batch of more than one frame.
const BATCH_BYTES: usize = 128 << 20;

/// Hands each frame and its number to `encode` in parallel, and the results to `deliver` in order.
pub fn run<T: Send>(
    scene: &Scene,
    animation: &Animation,
    color: ColorType,
    encode: impl Fn(u32, &DynamicImage) -> T + Sync,
    mut deliver: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let pixels = (scene.width as usize).saturating_mul(scene.height as usize);
    let fit = BATCH_BYTES / usize::from(color.bytes_per_pixel()) / pixels.max(1);
    let batch = fit.min(rayon::current_num_threads()).clamp(1, BATCH_FRAMES);
    let (mut scene, mut renderer, mut frames) = (scene.clone(), Renderer::new(), animation.frames.clone());
    let (mut drawing, mut drawn) = (Vec::new(), Vec::<(u32, DynamicImage)>::new());
    while !(frames.is_empty() && drawn.is_empty()) {
        drawing.resize(batch.min(frames.len()), (0, DynamicImage::new(0, 0, color)));
        let (encoded, rendered) = rayon::join(
            || drawn.par_iter().map(|(frame, image)| encode(*frame, image)).collect::<Vec<_>>(),
            || {
                drawing.iter_mut().zip(&mut frames).try_for_each(|((number, image), frame)| {
                    (*number, scene.time) = (frame, animation.time(frame));
                    render_into(&mut renderer, &scene, image)
                })
            },
        );
        encoded.into_iter().try_for_each(&mut deliver).and(rendered)?;
        std::mem::swap(&mut drawing, &mut drawn);
    }
    Ok(())
}

/// Renders in the format that an RGBA image already has.
pub fn render_into(renderer: &mut Renderer, scene: &Scene, image: &mut DynamicImage) -> Result<()> {
    let frame = scene.frame();
    match image {
        DynamicImage::ImageRgba8(image) => renderer.render_into(&frame, image),
        DynamicImage::ImageRgba16(image) => renderer.render_into(&frame, image),
        DynamicImage::ImageRgba32F(image) => renderer.render_into(&frame, image),
        _ => unreachable!("every format is RGBA"),
    }
}
