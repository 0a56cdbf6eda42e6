//! Finds the samples that one triangle covers in a tile, and their depths, a 4x4 block at a time.

use super::Samples;
use super::setup::Setup;
use super::tile::{BLOCKS_ACROSS, TILE_SIDE};
use crate::math::block::{self, Floats, Ints, SIDE};
use crate::math::set_bits;
use bytemuck::cast;

const _: () = assert!(BLOCKS_ACROSS <= block::PIXELS, "a row of blocks is tested at once");

/// The blocks in a row up to which it is quicker to try each than to test the row.
const NARROW: usize = 3;

/// Calls `visit` with each block in which the triangle in `lane` may cover a sample: the block's number,
/// and for each sample a mask of the covered pixels and their depths.
#[inline(always)]
pub fn rasterize<const SAMPLES: usize>(
    setup: &Setup<SAMPLES>,
    lane: usize,
    mut visit: impl FnMut(usize, [Floats; SAMPLES], [Floats; SAMPLES]),
) {
    let block_of = |pixel: &crate::math::Int| pixel.lane(lane) as usize % TILE_SIDE / SIDE;
    let (left, right) = (block_of(&setup.bounds.left), block_of(&setup.bounds.right));
    let within_bounds = (2u64 << right) - (1 << left);
    let steps = setup.edges.each_ref().map(|edge| (edge.step_x.lane(lane), edge.step_y.lane(lane)));
    let in_block = steps.map(|(x, y)| block::X * Ints::splat(x) + block::Y * Ints::splat(y));
    let plane = &setup.plane;
    let (anchor, slope) = (plane.anchor.lane(lane), plane.slope.lane(lane));
    let positions = if SAMPLES == 1 { Samples::One } else { Samples::Four }.positions();

    for row in block_of(&setup.bounds.top)..block_of(&setup.bounds.bottom) + 1 {
        let y = (row * SIDE) as i32;
        let rise_y = (block::Y.round_float() + (y as f32 + 0.5 - anchor.y)) * slope.y;
        let columns =
            if right - left < NARROW { within_bounds } else { within_bounds & touched(setup, lane, y) };
        for column in set_bits(columns) {
            let x = (column * SIDE) as i32;
            let rise = (block::X.round_float() + (x as f32 + 0.5 - anchor.x)) * slope.x + rise_y;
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
                let rise = if SAMPLES == 1 {
                    rise
                } else {
                    rise + ((sample_x - 0.5) * slope.x + (sample_y - 0.5) * slope.y)
                };
                depths[sample] = rise + plane.depth.lane(lane);
            }
            visit(row * BLOCKS_ACROSS + column, covered, depths);
        }
    }
}

/// The blocks of the row at `y` that no edge has wholly outside it.
#[inline(always)]
fn touched<const SAMPLES: usize>(setup: &Setup<SAMPLES>, lane: usize, y: i32) -> u64 {
    let mut outside = Ints::ZERO;
    for edge in &setup.edges {
        let (step_x, step_y) = (edge.step_x.lane(lane), edge.step_y.lane(lane));
        let start = edge.start.iter().fold(i32::MIN, |highest, start| highest.max(start.lane(lane)));
        let highest = start + y * step_y + (SIDE as i32 - 1) * (step_x.max(0) + step_y.max(0));
        outside |= block::LANE_NUMBERS * Ints::splat(SIDE as i32 * step_x) + Ints::splat(highest);
    }
    (!outside.to_bitmask()).into()
}
