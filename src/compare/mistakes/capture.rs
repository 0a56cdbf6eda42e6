//! Mistakes in taking the picture. They need no scene.

use super::Trials;
use crate::Image;
use crate::compare::theory::{Theory, decode};
use crate::math::srgb;
use glam::{Vec3Swizzles, vec2};
use image::imageops::{flip_horizontal_in_place, flip_vertical_in_place, rotate180_in_place};
use std::sync::Arc;

/// A name, a fix, and how to make the mistake.
type Habit = (&'static str, &'static str, fn(&mut Theory));

fn capture(theory: &mut Theory) -> &mut Image {
    Arc::make_mut(&mut theory.capture)
}

const TURNS: [Habit; 3] = [
    (
        "the capture is upside down",
        "Reverse the rows when reading back, as OpenGL's start at the bottom; or negate the projection's y only once.",
        |theory| flip_vertical_in_place(capture(theory)),
    ),
    (
        "the capture is mirrored left to right, as a view matrix of the other handedness makes it",
        "Build the view matrix for the scene's handedness, and do not mirror the image.",
        |theory| flip_horizontal_in_place(capture(theory)),
    ),
    (
        "the capture is upside down and mirrored",
        "Reverse only the order of rows, or check the camera's up vector.",
        |theory| rotate180_in_place(capture(theory)),
    ),
];

const SWAPS: [Habit; 1] = [(
    "red and blue are swapped",
    "The surface is BGRA: swap the two channels when reading back.",
    |theory| capture(theory).pixels_mut().for_each(|pixel| pixel.0.swap(0, 2)),
)];

const ENCODINGS: [Habit; 2] = [
    (
        "sRGB encoding is done twice",
        "Return linear colour from the shader when the target is sRGB.",
        |theory| decode(capture(theory)),
    ),
    (
        "sRGB encoding is missing",
        "Render to an sRGB target (in OpenGL, also enable GL_FRAMEBUFFER_SRGB), or encode before saving.",
        |theory| theory.unencoded = true,
    ),
];

pub fn try_all(trials: &mut Trials) {
    // A first read-back often has several of these at once, and then no one of them comes any nearer alone.
    let mut sets: Vec<Vec<Habit>> = vec![Vec::new()];
    for kind in [&TURNS[..], &SWAPS, &ENCODINGS] {
        let longer: Vec<_> =
            sets.iter().flat_map(|set| kind.iter().map(|&habit| [&set[..], &[habit]].concat())).collect();
        sets.extend(longer);
    }
    sets.sort_by_key(Vec::len);
    for set in &sets[1..] {
        let (names, fixes): (Vec<_>, Vec<_>) = set.iter().map(|&(name, fix, _)| (name, fix)).unzip();
        let theory = trials.base.with(|theory| set.iter().for_each(|(.., make)| make(theory)));
        trials.theory(&names.join(", and "), &fixes.join(" "), theory);
    }
    if trials.base.scene.is_some() {
        // When the shader encodes, the cleared background is still encoded only once.
        let (name, fix, make) = ENCODINGS[0];
        let darker = trials
            .base
            .with_scene(|scene| scene.background = scene.background.as_dvec3().map(srgb::decode).as_vec3());
        trials.theory(name, fix, darker.with(make));
        // Nor is it swapped, when the shader swaps.
        let (name, _, make) = SWAPS[0];
        let swapped = trials.base.with_scene(|scene| scene.background = scene.background.zyx());
        trials.theory(
            name,
            "Return red first from the shader: the target's format does any swapping.",
            swapped.with(make),
        );
        for blit in [vec2(0.5, 0.5), vec2(0.5, -0.5), vec2(-0.5, 0.5), vec2(-0.5, -0.5)] {
            trials.theory(
                &format!("the picture is shifted by half a pixel and blurred, in a copy: ({}, {})", blit.x, blit.y),
                "Texel centres are at half-integers. Copy with the nearest texel, or capture before the copy.",
                trials.base.with(|theory| theory.blit = blit),
            );
        }
    }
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
