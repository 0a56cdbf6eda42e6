//! The usual measures of how far apart two images are.

use super::flip;
use crate::{Error, Image, Result};
use rayon::prelude::*;

/// How far a capture is from its reference. Alpha is ignored.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Metrics {
    /// How many pixels differ in red, green or blue.
    pub differing_pixels: u64,
    /// The largest difference in one channel, in 8-bit codes.
    pub max_error: u8,
    /// The peak signal-to-noise ratio in decibels. It is infinite for equal images, and then `null` in JSON.
    pub psnr: f64,
    /// Mean LDR-FLIP at 67 pixels per degree: 0 for equal images, and at most 1.
    pub flip_mean: f64,
}

impl Metrics {
    const EQUAL: Self = Self { differing_pixels: 0, max_error: 0, psnr: f64::INFINITY, flip_mean: 0.0 };

    /// Measures two images. It is an error if their sizes differ.
    pub fn of(reference: &Image, capture: &Image) -> Result<Self> {
        let ((width, height), (other_width, other_height)) = (reference.dimensions(), capture.dimensions());
        if (width, height) != (other_width, other_height) {
            return Err(Error::Invalid(format!(
                "the capture is {other_width}x{other_height}, but the reference is {width}x{height}"
            )));
        }
        let (differing_pixels, max_error, squares) = (reference
            .par_chunks_exact(4)
            .zip(capture.par_chunks_exact(4)))
        .map(|(a, b)| {
            let [red, green, blue] = [0, 1, 2].map(|channel| u64::from(a[channel].abs_diff(b[channel])));
            let largest = red.max(green).max(blue);
            (largest.min(1), largest as u8, red * red + green * green + blue * blue)
        })
        .reduce(|| (0, 0, 0), |a, b| (a.0 + b.0, a.1.max(b.1), a.2 + b.2));
        if differing_pixels == 0 {
            return Ok(Self::EQUAL);
        }
        let mean_square = squares as f64 / (3.0 * f64::from(width) * f64::from(height));
        let psnr = 10.0 * libm::log10(255.0 * 255.0 / mean_square);
        Ok(Self { differing_pixels, max_error, psnr, flip_mean: flip::mean(reference, capture) })
    }
}
