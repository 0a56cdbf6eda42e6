//! Questions about one point or cell, for game logic. The answers come from the code that draws the picture.

use super::{Metric, Search, Voronoi};
use crate::effects::hash::Cell;
use crate::math::*;
use glam::{IVec2, Vec2};
use std::f32::consts::TAU;

impl Voronoi {
    /// The id of the cell that holds `p`.
    pub fn cell_at(&self, p: Vec2) -> IVec2 {
        self.nearest::<1>(p.into())[0].cell.lane(0)
    }

    /// Where a cell's point is. With a period, this is one of its copies.
    pub fn point(&self, cell: IVec2) -> Vec2 {
        let square = cell.wrapping_sub(self.scroll.whole).as_vec2();
        square - self.scroll.fraction + self.feature(cell.into()).xy().lane(0)
    }

    /// A cell's random number, from 0 to 1.
    pub fn random_value(&self, cell: IVec2) -> f32 {
        self.random(cell.into()).z.lane(0)
    }

    /// The ids of the cells that share a border with this one, counter-clockwise.
    ///
    /// Borders shorter than about 10⁻⁴ of a square do not count. A cell that weights have squeezed out of
    /// the picture has no neighbours.
    pub fn neighbours(&self, cell: IVec2) -> Vec<IVec2> {
        // Seen from the cell's own square, so that far cells are as exact as near ones.
        let mut field = Self { search: Search::Exact, max_distance: f32::INFINITY, ..*self };
        (field.scroll.whole, field.scroll.fraction) = (cell, Vec2::ZERO);
        let centre = field.point(cell);
        let beyond = |angles: Float| field.first_beyond(centre, angles);
        let own = Cell::from(cell).wrapped(self.period).lane(0);
        if field.cell_at(centre) != own {
            return Vec::new();
        }
        let mut found = vec![beyond(Float::ZERO).lane(0)];
        trace(&beyond, 0.0, TAU, &mut found);
        if found.len() > 1 && found.first() == found.last() {
            found.pop();
        }
        found
    }

    /// The first other cell that a ray from a cell's point meets. Every cell is star-shaped about its point.
    fn first_beyond(&self, centre: Vec2, angle: Float) -> Cell {
        let (sine, cosine) = sin_cos(angle);
        let site_at = |reach: Float| self.nearest::<1>(centre + float2(cosine, sine) * reach)[0];
        let longest = if self.metric == Metric::Euclidean && self.weight == 0.0 { 1.5 } else { 3.0 };
        let (mut inside, mut outside) = (Float::ZERO, Float::splat(longest));
        for _ in 0..20 {
            let middle = (inside + outside) * 0.5;
            // By position, because with a short period another copy of the cell has the same id.
            let own = length(site_at(middle).offset + float2(cosine, sine) * middle).lt(1e-5);
            (inside, outside) = select(own, (middle, outside), (inside, middle));
        }
        site_at(outside).cell
    }
}

/// Appends each new cell that rays meet from one angle to the other, looking closer wherever the cell changes.
fn trace(beyond: &impl Fn(Float) -> Cell, from: f32, to: f32, found: &mut Vec<IVec2>) {
    // Every build has this many lanes, so all find the same short borders.
    const RAYS: usize = 16;
    let angles = Float::from_fn(|lane| from + (to - from) * lane as f32 / (RAYS - 1) as f32);
    let cells = beyond(angles);
    for lane in 1..RAYS {
        let (before, after) = (angles.lane(lane - 1), angles.lane(lane));
        if cells.lane(lane) != cells.lane(lane - 1) && after - before > 1e-3 {
            trace(beyond, before, after, found);
        }
        if found.last() != Some(&cells.lane(lane)) {
            found.push(cells.lane(lane));
        }
    }
}
