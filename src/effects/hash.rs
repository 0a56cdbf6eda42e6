//! Random numbers for the cells of a grid.

use crate::math::*;
use glam::{IVec2, Vec2};
use std::ops::Add;

/// A cell of the integer grid in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    /// The column.
    pub x: Int,
    /// The row.
    pub y: Int,
}

impl Cell {
    /// The cell that holds `p`, and where in it `p` lies.
    #[inline(always)]
    pub fn holding(p: Float2) -> (Self, Float2) {
        let corner = floor(p);
        (Self { x: corner.x.to_int(), y: corner.y.to_int() }, p - corner)
    }

    /// The cell's lowest corner.
    #[inline(always)]
    pub fn corner(self) -> Float2 {
        float2(self.x.to_float(), self.y.to_float())
    }

    /// One lane's cell.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> IVec2 {
        IVec2::new(self.x.lane(lane), self.y.lane(lane))
    }

    /// The same cell in the first tile of a grid that may repeat after `period` cells.
    #[inline(always)]
    pub fn wrapped(self, period: Option<u32>) -> Self {
        period.map_or(self, |period| self.within(period))
    }

    #[inline(never)]
    fn within(self, period: u32) -> Self {
        // From the cell's centre, so that rounding cannot cross into the next tile.
        let (tile, _) = Self::holding((self.corner() + 0.5) / period as f32);
        Self { x: self.x - tile.x * period as i32, y: self.y - tile.y * period as i32 }
    }
}

impl From<IVec2> for Cell {
    #[inline(always)]
    fn from(cell: IVec2) -> Self {
        Self { x: cell.x.into(), y: cell.y.into() }
    }
}

impl<T: Into<Cell>> Add<T> for Cell {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: T) -> Self {
        let other = other.into();
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

/// Three numbers in 0..1 from [`pcg3d`]. Every GPU gets the same ones.
#[inline(always)]
pub fn pcg(cell: Cell, index: impl Into<Uint>) -> Float3 {
    pcg3d(cell.x.to_uint(), cell.y.to_uint(), index.into())
}

/// The usual first key of the [`sine`] hash.
pub const K1: Vec2 = Vec2::new(127.1, 311.7);
/// The usual second key of the [`sine`] hash.
pub const K2: Vec2 = Vec2::new(269.5, 183.3);

/// The commonly published `fract(sin(dot(p, key)) * 43758.5453)`, with a sine that is within 1 ULP.
///
/// It magnifies the sine's last bits, so no GPU can be expected to agree with it, or with another GPU.
#[inline]
pub fn sine(p: Float2, key: Vec2) -> Float {
    fract(sin_precise(dot(p, key)) * 43_758.547)
}

/// The deterministic hash of Unity Shader Graph's Voronoi node: two numbers from 0 to 1.
#[inline(always)]
pub fn unity(cell: Cell) -> Float2 {
    let y = cell.y.to_uint() ^ 1_103_515_245;
    let x = (cell.x.to_uint() + y) * y;
    let x = (x ^ x >> 5) * 0x27d4_eb2d;
    let y = y ^ x << 3;
    float2((x >> 8).to_int().to_float(), (y >> 8).to_int().to_float()) / 16_777_215.0
}
