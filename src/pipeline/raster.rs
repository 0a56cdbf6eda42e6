//! Finds the samples that one triangle covers in a tile, and their depths, a 4x4 block at a time.

use super::Samples;
use super::setup::{Bounds, Setup};
use super::tile::BLOCKS_ACROSS;
use crate::math::block::{self, Floats, Ints, SIDE};
use crate::math::set_bits;
use bytemuck::cast;

const _: () = assert!(BLOCKS_ACROSS <= block::PIXELS, "a row of blocks is tested at once");

/// The blocks in a row up to which it is quicker to try each than to test the row.
const NARROW: usize = 3;
/// How many rows of blocks one mask holds. A small triangle is then one loop, whose end is mispredicted once.
const BAND: usize = 64 / BLOCKS_ACROSS;

/// The first pixel centre of each column or row of blocks.
const CENTRES: [f32; BLOCKS_ACROSS] = {
    let (mut centres, mut i) = ([0.0; BLOCKS_ACROSS], 0);
    while i < BLOCKS_ACROSS {
        centres[i] = (i * SIDE) as f32 + 0.5;
        i += 1;
    }
    centres
};

/// Calls `visit` with each block in which the triangle in `lane` may cover a sample: the block's number,
/// and for each sample a mask of the covered pixels and their depths.
#[inline(always)]
pub fn rasterize<const SAMPLES: usize>(
    setup: &Setup<SAMPLES>,
    lane: usize,
    mut visit: impl FnMut(usize, [Floats; SAMPLES], [Floats; SAMPLES]),
) {
    let Bounds { left, right, top, bottom } = &setup.blocks;
    let [left, right, mut top, bottom] = [left, right, top, bottom].map(|bound| bound.lane(lane) as usize);
    let steps = setup.edges.each_ref().map(|edge| (edge.step_x.lane(lane), edge.step_y.lane(lane)));
    let in_block = steps.map(|(x, y)| block::X * Ints::splat(x) + block::Y * Ints::splat(y));
    let (anchor, slope) = (setup.plane.anchor.lane(lane), setup.plane.slope.lane(lane));
    let from_anchor = (block::X.round_float() - anchor.x, block::Y.round_float() - anchor.y);
    let positions = if SAMPLES == 1 { Samples::One } else { Samples::Four }.positions();

    loop {
        let rows = (bottom - top + 1).min(BAND);
        let each_row = (u64::MAX / ((1 << BLOCKS_ACROSS) - 1)) >> (BLOCKS_ACROSS * (BAND - rows));
        let mut blocks = each_row * ((2 << right) - (1 << left));
        if right - left >= NARROW {
            blocks &=
                (0..rows).map(|row| touched(setup, lane, top + row) << (BLOCKS_ACROSS * row)).sum::<u64>();
        }
        for bit in set_bits(blocks) {
            let (column, row) = (bit % BLOCKS_ACROSS, (top + bit / BLOCKS_ACROSS) % BLOCKS_ACROSS);
            let (x, y) = ((column * SIDE) as i32, (row * SIDE) as i32);
            let rise = (from_anchor.0 + CENTRES[column]) * slope.x + (from_anchor.1 + CENTRES[row]) * slope.y;
            let (mut covered, mut depths) = ([Floats::ZERO; SAMPLES], [Floats::ZERO; SAMPLES]);
            for sample in 0..SAMPLES {
                let edge = |i: usize| {
                    in_block[i]
                        + Ints::splat(
                            setup.edges[i].start[sample].lane(lane) + x * steps[i].0 + y * steps[i].1,
                        )
                };
                covered[sample] = cast((edge(0) | edge(1) | edge(2)).simd_gt(Ints::splat(-1)));
                let [sample_x, sample_y] = positions[sample];
                let to_sample = (sample_x - 0.5) * slope.x + (sample_y - 0.5) * slope.y;
                depths[sample] =
                    (if SAMPLES == 1 { rise } else { rise + to_sample }) + setup.plane.depth.lane(lane);
            }
            visit(row * BLOCKS_ACROSS + column, covered, depths);
        }
        top += BAND;
        if top > bottom {
            return;
        }
    }
}

/// The blocks of a row that no edge has wholly outside it.
#[inline(always)]
fn touched<const SAMPLES: usize>(setup: &Setup<SAMPLES>, lane: usize, row: usize) -> u64 {
    let y = (row * SIDE) as i32;
    let mut outside = Ints::ZERO;
    for edge in &setup.edges {
        let (step_x, step_y) = (edge.step_x.lane(lane), edge.step_y.lane(lane));
        let start = edge.start.iter().fold(i32::MIN, |highest, start| highest.max(start.lane(lane)));
        let highest = start + y * step_y + (SIDE as i32 - 1) * (step_x.max(0) + step_y.max(0));
        outside |= block::LANE_NUMBERS * Ints::splat(SIDE as i32 * step_x) + Ints::splat(highest);
    }
    u64::from(!outside.to_bitmask()) & ((1 << BLOCKS_ACROSS) - 1)
}
