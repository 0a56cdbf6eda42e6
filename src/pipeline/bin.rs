//! Sorts a chunk's triangles into the tiles that they touch, in order.

use super::setup::{Bounds, Survivors, Viewport};
use super::tile::TILE_SIDE;
use crate::math::block::Row;
use crate::math::{Int, rows};
use glam::{DVec2, Vec2, dvec2};

const BACK_FACING: u32 = 1 << 31;
const _: () = assert!(crate::mesh::MAX_TRIANGLES <= BACK_FACING as usize);

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Triangle {
    /// Each corner's first row in the chunk. Once binned, they run clockwise with y down.
    pub corners: [u32; 3],
    pub draw: u32,
    id_and_facing: u32,
}

impl Triangle {
    #[inline(always)]
    pub fn new(corners: [u32; 3], draw: u32, id: u32) -> Self {
        Self { corners, draw, id_and_facing: id }
    }

    pub fn with_corners(self, corners: [u32; 3]) -> Self {
        Self { corners, ..self }
    }

    /// Its number in the draw, counted through all instances.
    pub fn id(&self) -> u32 {
        self.id_and_facing & !BACK_FACING
    }

    pub fn is_front_facing(&self) -> bool {
        self.id_and_facing & BACK_FACING == 0
    }
}

#[derive(Default)]
pub struct Bins {
    tiles: Vec<Vec<Triangle>>,
    columns: usize,
}

impl Bins {
    pub fn reset(&mut self, viewport: &Viewport) {
        self.columns = viewport.tiles.x as usize;
        self.tiles.resize_with(viewport.tiles.element_product() as usize, Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
    }

    pub fn tile(&self, index: usize) -> &[Triangle] {
        &self.tiles[index]
    }

    #[inline(always)]
    fn push(&mut self, column: usize, row: usize, triangle: Triangle) {
        let tile = &mut self.tiles[row * self.columns + column];
        // There are too many lists for the processor to follow them all.
        rows::prefetch(tile, tile.len() + 8);
        // Field by field, because a copy of the whole would wait for the fields to reach memory.
        let Triangle { corners: [a, b, c], draw, id_and_facing } = triangle;
        tile.push(Triangle { corners: [a, b, c], draw, id_and_facing });
    }

    /// Adds the triangle in one lane of `survivors`.
    #[inline(always)]
    pub fn insert(&mut self, mut triangle: Triangle, survivors: &Survivors, lane: usize, rows: &[Row]) {
        let [first, second, third] = triangle.corners;
        let (second, third) =
            if survivors.reversed >> lane & 1 == 1 { (third, second) } else { (second, third) };
        triangle.corners = [first, second, third];
        triangle.id_and_facing |= (survivors.back_facing >> lane) as u32 % 2 * BACK_FACING;
        let tile = |pixel: &Int| pixel.lane(lane) as usize / TILE_SIDE;
        let Bounds { left, right, top, bottom } = &survivors.bounds;
        let (left, right, top, bottom) = (tile(left), tile(right), tile(top), tile(bottom));
        if left == right && top == bottom {
            return self.push(left, top, triangle);
        }
        let corner = |row: u32| Vec2::from_slice(rows[row as usize].as_array()).as_dvec2();
        let corners = [corner(first), corner(second), corner(third)];
        for y in top..bottom + 1 {
            for x in left..right + 1 {
                if left == right
                    || top == bottom
                    || touches(&corners, dvec2(x as f64, y as f64) * TILE_SIDE as f64)
                {
                    self.push(x, y, triangle);
                }
            }
        }
    }
}

/// Whether no edge has the whole tile outside it.
fn touches(&[a, b, c]: &[DVec2; 3], tile: DVec2) -> bool {
    [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
        let inward = (to - from).perp();
        inward.dot(tile - from) + inward.max(DVec2::ZERO).element_sum() * TILE_SIDE as f64 >= 0.0
    })
}
