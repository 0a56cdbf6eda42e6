//! Voronoi cells around one random point in each square of a grid.
//!
//! ```
//! use goldrast::effects::voronoi::Voronoi;
//! use goldrast::prelude::*;
//!
//! let field = Voronoi::default();
//! let p = vec2(-3.2, 7.5);
//! // In a shader, for all lanes at once:
//! let [f1, f2] = field.distances(p.into());
//! // In game logic, for one point:
//! let cell = field.cell_at(p);
//! assert!((field.point(cell).distance(p) - f1.lane(0)).abs() < 1e-5);
//! ```

mod output;
mod query;
mod search;

use super::hash::{self, Cell};
use super::time::{Phase, Scroll};
use crate::math::*;
pub use output::{Lines, Output};
use std::f32::consts::TAU;

/// A Voronoi field. Coordinates are in grid squares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voronoi {
    /// Where each square's point comes from.
    pub hash: Hash,
    /// How distance is measured.
    pub metric: Metric,
    /// Which squares are searched.
    pub search: Search,
    /// A cap on every distance. May be infinite.
    pub max_distance: f32,
    /// From 0, every point at its square's centre, to 1, anywhere in it.
    pub jitter: f32,
    /// Each point's distances grow by a random share of this, from 0 to 1, so cells vary and borders curve.
    pub weight: f32,
    /// Picks another pattern of the pcg hash.
    pub seed: u32,
    /// After how many squares the pattern repeats.
    pub period: Option<u32>,
    /// How far points wander within their squares, from 0 to 1.
    pub motion: f32,
    /// Where they are in their wandering.
    pub motion_phase: Phase,
    /// How the whole pattern moves.
    pub scroll: Scroll,
}

/// Where each square's point comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hash {
    /// [`hash::pcg`].
    Pcg,
    /// [`hash::sine`], which no two GPUs agree on.
    Sine,
    /// Unity Shader Graph's Voronoi node.
    Unity {
        /// The node's Angle Offset, 2 by default.
        angle_offset: f32,
    },
}

/// How distance is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// In a straight line.
    Euclidean,
    /// |x| + |y|.
    Manhattan,
    /// The larger of |x| and |y|.
    Chebyshev,
}

/// Which squares are searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// As many as the true answer needs.
    Exact,
    /// The square that holds the position, and its eight neighbours.
    ThreeByThree,
    /// The four around the nearest corner of the grid.
    TwoByTwo,
}

impl Default for Voronoi {
    fn default() -> Self {
        Self {
            hash: Hash::Pcg,
            metric: Metric::Euclidean,
            search: Search::Exact,
            max_distance: f32::INFINITY,
            jitter: 1.0,
            weight: 0.0,
            seed: 0,
            period: None,
            motion: 0.0,
            motion_phase: Phase { angle: 0.0, speed: 1.0 },
            scroll: Scroll::default(),
        }
    }
}

/// A cell's point, as seen from a position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    /// The square that the point belongs to, which is the cell's id. Scrolling does not change it.
    pub cell: Cell,
    /// Where in that square the point is, from 0 to 1.
    pub point: Float2,
    /// The cell's own random number, from 0 to 1.
    pub random: Float,
    /// From the position to the point.
    pub offset: Float2,
    /// The distance, with the point's weight and the cap.
    pub distance: Float,
}

impl Voronoi {
    /// The field as it is at `time`, in seconds.
    pub fn at(self, time: f64) -> Self {
        Self { scroll: self.scroll.at(time, self.period), motion_phase: self.motion_phase.at(time), ..self }
    }

    /// The hash of a square: its point in x and y before jitter and motion, and its random number in z.
    #[inline(always)]
    pub fn random(&self, cell: Cell) -> Float3 {
        let cell = cell.wrapped(self.period);
        let point = match self.hash {
            Hash::Pcg => return self.plain_feature(cell),
            Hash::Sine => float2(hash::sine(cell.corner(), hash::K1), hash::sine(cell.corner(), hash::K2)),
            Hash::Unity { angle_offset } => {
                let angles = hash::unity(cell) * angle_offset;
                float2(sin(angles.y), cos(angles.x)) * 0.5 + 0.5
            }
        };
        // These hashes have only two numbers. Unity's node also gives the point's x as its Cells output.
        point.extend(point.x)
    }

    /// Where in its square a point is, in x and y, and its random number in z.
    #[inline(never)]
    fn feature(&self, cell: Cell) -> Float3 {
        let random = self.random(cell);
        let mut point = random.xy();
        if self.motion != 0.0 {
            // A blend of two places in the square, so that the point never leaves it.
            point = mix(
                point,
                sin(point.yx() * TAU + self.motion_phase.radians()) * 0.5 + 0.5,
                self.motion.clamp(0.0, 1.0),
            );
        }
        if self.jitter != 1.0 {
            point = (point - 0.5) * self.jitter.clamp(0.0, 1.0) + 0.5;
        }
        point.extend(random.z)
    }

    /// Whether a feature is just its square's pcg hash, so that options which are not in use cost nothing.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.hash == Hash::Pcg && self.period.is_none() && self.motion == 0.0 && self.jitter == 1.0
    }

    #[inline(always)]
    fn plain_feature(&self, cell: Cell) -> Float3 {
        hash::pcg(cell, self.seed)
    }
}
