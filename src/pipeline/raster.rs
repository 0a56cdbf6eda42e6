//! Finds the samples that triangles cover in a tile, and their depths.
//!
//! Each triangle first picks its blocks, sixteen at a time. The blocks of many triangles are then one loop,
//! because a loop for each small triangle would end at a moment that no processor can predict.

use super::Samples;
use super::setup::{Bounds, Setup};
use super::tile::BLOCKS_ACROSS;
use crate::math::LANES;
use crate::math::block::{self, Floats, Ints, SIDE};
use bytemuck::{Zeroable, cast};
use std::hint::select_unpredictable;
use std::ops::Range;

const MOST_SQUARES: usize = 64;
const SQUARES_IN_TILE: usize = (BLOCKS_ACROSS / SIDE).pow(2);

/// The first pixel centre of each column or row of blocks.
const CENTRES: [f32; BLOCKS_ACROSS] = {
    let (mut centres, mut i) = ([0.0; BLOCKS_ACROSS], 0);
    while i < BLOCKS_ACROSS {
        centres[i] = (i * SIDE) as f32 + 0.5;
        i += 1;
    }
    centres
};

/// One triangle in 4x4 blocks, which lie as the pixels of a block do.
#[derive(Clone, Copy, Zeroable)]
struct Square {
    /// How much each edge function grows from a block's first pixel to each of its others.
    to_pixel: [Ints; 3],
    /// Its value at the first sample of each block.
    at_block: [Ints; 3],
    /// Each block's number in the tile.
    numbers: Ints,
    /// A bit for each block that no edge has wholly outside it.
    touched: u32,
    lane: u32,
}

/// The blocks that some triangles may cover, in order.
pub struct Raster {
    squares: Box<[Square; MOST_SQUARES]>,
    block_count: usize,
}

impl Default for Raster {
    fn default() -> Self {
        Self { squares: Box::new([Square::zeroed(); MOST_SQUARES]), block_count: 0 }
    }
}

impl Raster {
    /// Takes the triangles in some of the first `lanes`, at least one, and returns how many blocks they have.
    #[inline(always)]
    pub fn take<const SAMPLES: usize>(&mut self, setup: &Setup<SAMPLES>, lanes: &mut Range<usize>) -> usize {
        let (mut count, mut block_count) = (0, 0);
        while count + SQUARES_IN_TILE < MOST_SQUARES
            && let Some(lane) = lanes.next().map(|lane| lane % LANES)
        {
            let Bounds { left, right, top, bottom } = &setup.blocks;
            let [left, right, top, bottom] = [left, right, top, bottom].map(|bound| bound.lane(lane));
            let to_pixel = setup.edges.each_ref().map(|edge| {
                block::X * Ints::splat(edge.step_x.lane(lane))
                    + block::Y * Ints::splat(edge.step_y.lane(lane))
            });
            let (mut column, mut row) = (left, top);
            loop {
                let (columns, rows) = (block::X + column, block::Y + row);
                let (mut outside, mut at_block) = ((right - columns) | (bottom - rows), to_pixel);
                for (edge, growth) in setup.edges.iter().zip(&mut at_block) {
                    let to_square = column * edge.step_x.lane(lane) + row * edge.step_y.lane(lane);
                    *growth = (*growth + to_square) << SIDE.ilog2();
                    outside |= *growth + edge.highest.lane(lane);
                    *growth += Ints::splat(edge.start.lane(lane));
                }
                let numbers = (rows << BLOCKS_ACROSS.ilog2()) + columns;
                // Only x86 takes a bitmask from the signs alone, so this needs a real mask.
                let touched = outside.simd_gt(Ints::splat(-1)).to_bitmask();
                self.squares[count % MOST_SQUARES] =
                    Square { to_pixel, at_block, numbers, touched, lane: lane as u32 };
                count += usize::from(touched != 0);
                block_count += touched.count_ones() as usize;
                column += SIDE as i32;
                if column > right {
                    (column, row) = (left, row + SIDE as i32);
                    if row > bottom {
                        break;
                    }
                }
            }
        }
        self.block_count = block_count;
        block_count
    }

    /// Calls `visit` with each block that was taken: the triangle's lane, the block's number, and for each sample
    /// a mask of the covered pixels and their depths.
    #[inline(always)]
    pub fn for_each_block<const SAMPLES: usize>(
        &self,
        setup: &Setup<SAMPLES>,
        mut visit: impl FnMut(usize, usize, [Floats; SAMPLES], [Floats; SAMPLES]),
    ) {
        let positions = if SAMPLES == 1 { Samples::One } else { Samples::Four }.positions();
        let (mut index, mut left) = (0, self.squares[0].touched);
        for _ in 0..self.block_count {
            let (square, bit) =
                (&self.squares[index % MOST_SQUARES], left.trailing_zeros() as usize % block::PIXELS);
            left &= left.wrapping_sub(1);
            let following = self.squares[(index + 1) % MOST_SQUARES].touched;
            (index, left) =
                (index + usize::from(left == 0), select_unpredictable(left == 0, following, left));

            let (lane, number) = (square.lane as usize % LANES, square.numbers.as_array()[bit] as usize);
            let (column, row) = (number % BLOCKS_ACROSS, number / BLOCKS_ACROSS % BLOCKS_ACROSS);
            let (anchor, slope) = (setup.plane.anchor.lane(lane), setup.plane.slope.lane(lane));
            let rise = (block::X.round_float() - anchor.x + CENTRES[column]) * slope.x
                + (block::Y.round_float() - anchor.y + CENTRES[row]) * slope.y;
            let (mut covered, mut depths) = ([Floats::ZERO; SAMPLES], [Floats::ZERO; SAMPLES]);
            for sample in 0..SAMPLES {
                let edge = |i: usize| {
                    let first = square.to_pixel[i] + square.at_block[i].as_array()[bit];
                    if sample == 0 { first } else { first + setup.edges[i].to_sample[sample].lane(lane) }
                };
                covered[sample] = cast((edge(0) | edge(1) | edge(2)).simd_gt(Ints::splat(-1)));
                let [sample_x, sample_y] = positions[sample];
                let to_sample = (sample_x - 0.5) * slope.x + (sample_y - 0.5) * slope.y;
                depths[sample] =
                    (if SAMPLES == 1 { rise } else { rise + to_sample }) + setup.plane.depth.lane(lane);
            }
            visit(lane, row * BLOCKS_ACROSS + column, covered, depths);
        }
    }
}
