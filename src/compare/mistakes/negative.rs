//! What truncation and `fmod` do to cells at negative coordinates.

use crate::effects::bombing::{Bombing, Method, Tap};
use crate::math::*;

/// How far a cell's number, and a place in it, are from what `floor` gives.
#[derive(Clone, Copy, PartialEq)]
pub struct Rounding {
    cell: f32,
    local: f32,
}

/// A number that is truncated, a place that comes from `fmod`, and both.
pub const ROUNDINGS: [Rounding; 3] = [
    Rounding { cell: 1.0, local: 0.0 },
    Rounding { cell: 0.0, local: -1.0 },
    Rounding { cell: 1.0, local: -1.0 },
];

impl Rounding {
    /// The corner of the cell at `p`, and the place in it.
    fn split(self, p: Float2) -> (Float2, Float2) {
        let negative = p.map(|p| select(p.lt(0.0), 1.0, 0.0));
        (floor(p) + negative * self.cell, fract(p) + negative * self.local)
    }

    /// How far a Voronoi pattern moves. Its search is also off its centre, which is not drawn.
    pub fn shift(self, p: Float2) -> Float2 {
        let (corner, local) = self.split(p);
        corner + local - p
    }

    /// Takes the true taps in the middle of the wrong cell, and moves them to the wrong place.
    pub fn for_each_tap(self, bombing: &Bombing, p: Float2, mut visit: impl FnMut(Tap)) {
        let p = p / bombing.cell_size;
        let moved = |tap: &Tap, by: Float2| tap.uv + rotate(by * bombing.tiling, tap.turn);
        match bombing.method {
            Method::Cell { average, .. } => {
                let (corner, local) = self.split(p);
                bombing.for_each_tap((corner + 0.5) * bombing.cell_size, |tap| {
                    let uv = moved(&tap, local - 0.5);
                    let weight = if average { Float::ONE } else { max(1.0 - 0.5 * length(uv - 0.5), 0.1) };
                    visit(Tap { uv, weight, ..tap });
                });
            }
            Method::Hex { sharpness } => {
                let height = 0.75f32.sqrt();
                let (corner, f) = self.split(float2(p.x - p.y * (0.5 / height), p.y / height));
                let up = select((f.x + f.y).ge(1.0), 1.0, 0.0);
                let skewed = corner + (up + 1.0) / 3.0;
                let middle = float2(skewed.x + 0.5 * skewed.y, skewed.y * height);
                let mut nearness = [1.0 - f.x - f.y, up - f.x, up - f.y].into_iter().map(abs);
                bombing.for_each_tap(middle * bombing.cell_size, |tap| {
                    let weight = pow(nearness.next().unwrap_or_default(), sharpness as f32);
                    visit(Tap { uv: moved(&tap, p - middle), weight, ..tap });
                });
            }
        }
    }
}
