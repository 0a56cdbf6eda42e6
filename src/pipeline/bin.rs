//! Sorts a chunk's triangles into the tiles that they touch, in order.

use super::setup::{Survivors, Viewport};
use super::tile::TILE_SIDE;
use crate::math::block::Row;
use glam::{DVec2, dvec2};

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

    /// Adds the triangle in one lane of `survivors`.
    #[inline(always)]
    pub fn insert(&mut self, mut triangle: Triangle, survivors: &Survivors, lane: usize, rows: &[Row]) {
        if survivors.reversed >> lane & 1 == 1 {
            triangle.corners.swap(1, 2);
        }
        triangle.id_and_facing |= (survivors.back_facing >> lane) as u32 % 2 * BACK_FACING;
        let bounds = &survivors.bounds;
        let tile = |pixel: &crate::math::Int| pixel.lane(lane) as usize / TILE_SIDE;
        let (first, last) =
            ([tile(&bounds.left), tile(&bounds.top)], [tile(&bounds.right), tile(&bounds.bottom)]);
        if first == last {
            self.tiles[first[1] * self.columns + first[0]].push(triangle);
        } else {
            self.insert_across(triangle, first, last, rows);
        }
    }

    fn insert_across(&mut self, triangle: Triangle, first: [usize; 2], last: [usize; 2], rows: &[Row]) {
        let in_line = first[0] == last[0] || first[1] == last[1];
        let corners = triangle
            .corners
            .map(|row| rows[row as usize].to_array())
            .map(|[x, y, ..]| dvec2(x.into(), y.into()));
        for y in first[1]..=last[1] {
            for x in first[0]..=last[0] {
                if in_line || touches(corners, dvec2(x as f64, y as f64) * TILE_SIDE as f64) {
                    self.tiles[y * self.columns + x].push(triangle);
                }
            }
        }
    }
}

/// Whether no edge has the whole tile outside it.
fn touches([a, b, c]: [DVec2; 3], tile: DVec2) -> bool {
    [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
        let inward = (to - from).perp();
        inward.dot(tile - from) + inward.max(DVec2::ZERO).element_sum() * TILE_SIDE as f64 >= 0.0
    })
}
