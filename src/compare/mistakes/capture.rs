//! Mistakes in taking the picture. They need no scene.

use super::Trials;
use crate::Image;
use crate::compare::theory::decode;
use glam::vec2;
use image::imageops::{flip_horizontal_in_place, flip_vertical_in_place, rotate180_in_place};
use std::sync::Arc;

pub fn try_all(trials: &mut Trials) {
    let mut undo = |name, fix, undo: fn(&mut Image)| {
        trials.theory(name, fix, trials.base.with(|theory| undo(Arc::make_mut(&mut theory.capture))));
    };
    undo(
        "the capture is upside down",
        "Reverse the rows when reading back, as OpenGL's start at the bottom; or negate the projection's y only once.",
        flip_vertical_in_place,
    );
    undo(
        "the capture is mirrored left to right, as a view matrix of the other handedness makes it",
        "Build the view matrix for the scene's handedness, and do not mirror the image.",
        flip_horizontal_in_place,
    );
    undo(
        "the capture is upside down and mirrored",
        "Reverse only the order of rows, or check the camera's up vector.",
        rotate180_in_place,
    );
    undo(
        "red and blue are swapped",
        "The surface is BGRA: swap the two channels when reading back.",
        |image| {
            image.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
        },
    );
    undo(
        "sRGB encoding is done twice",
        "Return linear colour from the shader when the target is sRGB.",
        decode,
    );
    trials.theory(
        "sRGB encoding is missing",
        "Render to an sRGB target (in OpenGL, also enable GL_FRAMEBUFFER_SRGB), or encode before saving.",
        trials.base.with(|theory| theory.unencoded = true),
    );
    for (size, name) in [(0.5, "half a pixel"), (1.0, "one pixel")] {
        for (x, y) in (-1..2)
            .flat_map(|y| (-1..2).map(move |x| (x as f32, y as f32)))
            .filter(|&shift| shift != (0.0, 0.0))
        {
            trials.theory(
                &format!("the picture is shifted by {name}: ({}, {})", x * size, y * size),
                "Pixel centres are at half-integers. Remove any half-pixel offset or camera jitter, and check the viewport.",
                trials.base.with(|theory| theory.shift = vec2(x, y) * size),
            );
        }
    }
}
