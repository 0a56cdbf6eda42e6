//! LDR-FLIP, from Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020).
//!
//! The images are cut into tiles that are one [`Float`] wide, so memory does not grow with their size.

mod color;
mod filter;

use crate::Image;
use crate::math::{Float, Float3, LANES, abs, float3, length, pow, select, sqrt};
use filter::{Filters, Seen};
use rayon::prelude::*;
use std::f32::consts::FRAC_1_SQRT_2;

/// How many rows a tile has.
const BAND: u32 = 128;

/// The mean error of two images that have the same size, and at least one pixel.
pub(super) fn mean(reference: &Image, capture: &Image) -> f64 {
    let (width, height) = reference.dimensions();
    let filters = Filters::new();
    let [green, blue] = [float3(0.0, 1.0, 0.0), float3(0.0, 0.0, 1.0)];
    let farthest = color_distance(green, blue).lane(0);
    let band_total = |band: u32| {
        let rows = band * BAND..height.min((band + 1) * BAND);
        let tile_total = |left: u32| {
            let [a, b] = [reference, capture].map(|image| filters.look(image, left, rows.clone()));
            let columns = a.zip(b).fold(Float::ZERO, |sum, (a, b)| sum + error(&a, &b, farthest));
            columns.lanes().iter().take((width - left) as usize).copied().map(f64::from).sum::<f64>()
        };
        (0..width).step_by(LANES).map(tile_total).sum()
    };
    // Summed in order, so that the result does not depend on the threads.
    let totals: Vec<f64> = (0..height.div_ceil(BAND)).into_par_iter().map(band_total).collect();
    totals.iter().sum::<f64>() / (f64::from(width) * f64::from(height))
}

/// The difference in colour, which a difference in edges or points raises towards 1.
#[inline(always)]
fn error(a: &Seen, b: &Seen, farthest: f32) -> Float {
    // Large differences look much alike, so the top 60% of distances get the top 5% of errors.
    const KNEE: f32 = 0.4;
    const AT_KNEE: f32 = 0.95;
    let distance = color_distance(a.color, b.color) * (1.0 / farthest);
    let beyond = AT_KNEE + (distance - KNEE) * ((1.0 - AT_KNEE) / (1.0 - KNEE));
    let color = select(distance.lt(KNEE), distance * (AT_KNEE / KNEE), beyond);
    let feature = sqrt(abs(a.edge - b.edge).greater(abs(a.point - b.point)) * FRAC_1_SQRT_2);
    pow(color, 1.0 - feature)
}

/// The compressed HyAB distance between two linear colours.
#[inline(always)]
fn color_distance(a: Float3, b: Float3) -> Float {
    let difference = color::hunt_lab(a) - color::hunt_lab(b);
    pow(abs(difference.x) + length(difference.yz()), 0.7)
}
