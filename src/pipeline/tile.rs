//! The tile pass: draws one tile's triangles in order, in memory that stays in cache.
//!
//! Opaque draws settle visibility first, and only what is left is shaded. Other draws are shaded as they
//! come. A shader need not declare that it discards: the first tile to see it do so starts again.

use super::bin::Triangle;
use super::interpolate::Primitive;
use super::raster::Raster;
use super::resolve::{Channel, Window, halve};
use super::setup::{Corners, Setup, Viewport};
use super::shade::{Order, Queue};
use super::vertex::Chunk;
use super::{DepthTest, Fragment, Frame, Samples};
use crate::math::block::{self, Floats};
use crate::math::{Float, Float4, Int, LANES, rows};
use glam::{UVec2, Vec4};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub const TILE_SIDE: usize = 64;
pub const BLOCKS_ACROSS: usize = TILE_SIDE / block::SIDE;
pub const BLOCKS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;

/// Hits are shaded once there are this many, so that overdraw cannot make the list grow without end.
const MOST_HITS: [usize; 2] = [1 << 15, 256];

/// Is shown each batch once it is shaded: its fragments, its varyings and its colour.
pub type Observer<'a> = &'a (dyn Fn(&Pass, &Fragment, &[Float], &Float4) + Sync);

/// What all tiles of a frame share.
pub struct Pass<'a> {
    pub frame: &'a Frame<'a>,
    pub viewport: Viewport,
    pub chunks: &'a [Chunk],
    pub watched: bool,
    pub observer: Option<Observer<'a>>,
    /// The draws that must be shaded as they come. Learning of more changes speed, never pixels.
    pub in_order: Vec<AtomicBool>,
}

impl<'a> Pass<'a> {
    pub fn new(frame: &'a Frame, viewport: Viewport, chunks: &'a [Chunk], watched: bool) -> Self {
        let in_order = frame.draws.iter().map(|draw| AtomicBool::new(!draw.state.is_opaque())).collect();
        Self { frame, viewport, chunks, watched, observer: None, in_order }
    }

    fn tile_index(&self, origin: UVec2) -> usize {
        let tile = origin / TILE_SIDE as u32;
        (tile.y * self.viewport.tiles.x + tile.x) as usize
    }
}

/// The samples of one block in which a triangle has passed the depth test so far.
#[derive(Clone, Copy, Default)]
pub struct Hit {
    /// Sixteen bits for each sample, one for each pixel.
    pub samples: u64,
    pub primitive: u32,
    pub block: u32,
}

/// A tile's samples. Each list has, for each block, one entry for each sample.
#[derive(Default)]
pub struct Buffers {
    pub depth: Vec<Floats>,
    pub color: Vec<[Floats; 4]>,
    has_background: bool,
}

impl Buffers {
    /// Clears the colours, unless that is done. It waits for the first shading, and so can pass over the
    /// samples that are `filled` by then: a mask for each block, as in a [`Hit`].
    pub fn lay_background<const SAMPLES: usize>(&mut self, background: Vec4, filled: &[u64; BLOCKS]) {
        if !std::mem::replace(&mut self.has_background, true) {
            let blocks = self.color.as_chunks_mut::<SAMPLES>().0.iter_mut().zip(filled);
            let showing = blocks.filter(|(_, filled)| **filled != u64::MAX >> (64 - block::PIXELS * SAMPLES));
            showing.for_each(|(color, _)| *color = [background.to_array().map(Floats::splat); SAMPLES]);
        }
    }
}

/// Working memory that each thread keeps.
#[derive(Default)]
pub struct Tile {
    pub origin: UVec2,
    pub buffers: Buffers,
    pub raster: Raster,
    pub primitives: Vec<Primitive>,
    pub hits: Vec<Hit>,
    /// The depths of hits that are shaded in order, which are tested again afterwards.
    pub hit_depths: Vec<Floats>,
    pub queue: Queue,
}

thread_local! {
    static SPARE: Cell<Option<Box<Tile>>> = const { Cell::new(None) };
}

pub fn render<C: Channel>(pass: &Pass, mut window: Window<C>) {
    let index = pass.tile_index(window.origin);
    if pass.chunks.iter().all(|chunk| chunk.bins.tile(index).is_empty()) {
        return window.fill(pass.frame.background);
    }
    let mut tile = SPARE.take().unwrap_or_default();
    tile.origin = window.origin;
    match pass.viewport.samples {
        Samples::One => tile.render::<1, C>(pass, window),
        Samples::Four => tile.render::<4, C>(pass, window),
    }
    SPARE.set(Some(tile));
}

impl Tile {
    fn render<const SAMPLES: usize, C: Channel>(&mut self, pass: &Pass, mut window: Window<C>) {
        if !self.draw::<SAMPLES>(pass, C::CLAMPED, Order::Deferred) {
            self.draw::<SAMPLES>(pass, C::CLAMPED, Order::AsSubmitted);
        }
        let color = &mut self.buffers.color;
        if pass.viewport.supersample == 1 {
            return window.store::<SAMPLES>(color);
        }
        halve::<SAMPLES>(color, BLOCKS_ACROSS, C::CLAMPED);
        for step in 1..pass.viewport.supersample.ilog2() {
            halve::<1>(color, BLOCKS_ACROSS >> step, C::CLAMPED);
        }
        window.store::<1>(color);
    }

    /// Draws every triangle, deferring those that can be if `order` allows. Fails if one of them discards.
    fn draw<const SAMPLES: usize>(&mut self, pass: &Pass, clamped: bool, order: Order) -> bool {
        self.clear::<SAMPLES>();
        let (mut last_draw, mut current, mut test) = (u32::MAX, order, DepthTest::Less);
        let mut right = true;
        self.for_each_group::<SAMPLES>(
            pass,
            #[inline(always)]
            |tile, setup, triangles, first| {
                let mut end = 0;
                for run in triangles.chunk_by(|a, b| a.draw == b.draw) {
                    let (draw, mut lanes) = (run[0].draw, end..end + run.len());
                    end = lanes.end;
                    if draw != last_draw {
                        let next = if pass.in_order[draw as usize].load(Relaxed) {
                            Order::AsSubmitted
                        } else {
                            order
                        };
                        if !tile.hits.is_empty() && (current, next) != (Order::Deferred, Order::Deferred) {
                            right &= tile.shade::<SAMPLES>(pass, clamped, current);
                        }
                        (last_draw, current, test) =
                            (draw, next, pass.frame.draws[draw as usize].state.depth_test);
                    }
                    while !lanes.is_empty() {
                        let most = tile.raster.take(setup, &mut lanes);
                        match current {
                            Order::Deferred => tile.claim(setup, first, most),
                            Order::AsSubmitted => tile.propose(setup, first, test),
                        }
                        if tile.hits.len() >= MOST_HITS[current as usize] {
                            right &= tile.shade::<SAMPLES>(pass, clamped, current);
                        }
                    }
                }
            },
        );
        right & self.shade::<SAMPLES>(pass, clamped, current)
    }

    /// Sets up the tile's triangles in order, one in each lane. `visit` also gets the first one's primitive.
    #[inline(always)]
    pub fn for_each_group<const SAMPLES: usize>(
        &mut self,
        pass: &Pass,
        mut visit: impl FnMut(&mut Self, &Setup<SAMPLES>, &[Triangle], u32),
    ) {
        let (index, origin) = (pass.tile_index(self.origin), self.origin);
        pass.chunks.iter().for_each(|chunk| prefetch_triangles(chunk.bins.tile(index), 0));
        let chunks = pass.chunks.iter().enumerate();
        let mut groups = chunks
            .flat_map(|(number, chunk)| {
                chunk.bins.tile(index).chunks(LANES).map(move |group| (number, group))
            })
            .peekable();
        while let Some((number, triangles)) = groups.next() {
            let [a, b, c, _] = rows::gather(triangles, Int::lane_numbers().to_uint());
            let corners = Corners::load(&pass.chunks[number].rows, [a.to_bits(), b.to_bits(), c.to_bits()]);
            if let Some(&(number, next)) = groups.peek() {
                let corners = next.iter().flat_map(|triangle| triangle.corners);
                corners.for_each(|row| rows::prefetch(&pass.chunks[number].rows, row as usize));
                prefetch_triangles(next, LANES);
            }
            let bounds = corners.bounds(&pass.viewport);
            let setup = Setup::new(&corners, &bounds, &pass.viewport, origin);
            // Primitives after the last hit's are hidden or done with.
            let first = self.hits.last().map_or(0, |hit| hit.primitive as usize + 1);
            if self.primitives.len() < first + LANES {
                self.primitives.resize(first + LANES, bytemuck::Zeroable::zeroed());
            }
            Primitive::set_up(
                &mut self.primitives[first..],
                triangles,
                number,
                &corners,
                &bounds,
                origin,
                pass.viewport.centre,
            );
            visit(self, &setup, triangles, first as u32);
        }
    }

    pub fn clear<const SAMPLES: usize>(&mut self) {
        let Buffers { depth, color, has_background } = &mut self.buffers;
        depth.clear();
        depth.resize(BLOCKS * SAMPLES, Floats::ONE);
        color.resize(BLOCKS * SAMPLES, [Floats::ZERO; 4]);
        *has_background = false;
    }

    /// Gives opaque triangles the samples in which they are the nearest so far. They have `most` blocks.
    #[inline(always)]
    fn claim<const SAMPLES: usize>(&mut self, setup: &Setup<SAMPLES>, first: u32, most: usize) {
        let stored = &mut self.buffers.depth.as_chunks_mut::<SAMPLES>().0[..BLOCKS];
        let mut count = self.hits.len();
        self.hits.resize(count + most, Hit::default());
        let hits = &mut self.hits[..];
        self.raster.for_each_block(
            setup,
            #[inline(always)]
            |lane, block, covered, depths| {
                let (stored, mut samples) = (&mut stored[block], 0);
                for sample in 0..SAMPLES {
                    let depth = covered[sample].select(depths[sample], Floats::ONE);
                    let passed = depth.simd_lt(stored[sample]);
                    // Not a masked store, which the next triangle's load would have to wait for.
                    stored[sample] = block::lesser(depth, stored[sample]);
                    samples |= u64::from(passed.to_bitmask()) << (block::PIXELS * sample);
                }
                // No branch, because one on small triangles cannot be predicted.
                hits[count] = Hit { samples, primitive: first + lane as u32, block: block as u32 };
                count += usize::from(samples != 0);
            },
        );
        self.hits.truncate(count);
    }

    /// Lists the samples in which triangles may pass. One that fails now would also fail after the rest of
    /// its draw that is still waiting.
    fn propose<const SAMPLES: usize>(&mut self, setup: &Setup<SAMPLES>, first: u32, test: DepthTest) {
        self.raster.for_each_block(setup, |lane, block, covered, depths| {
            let samples = (0..SAMPLES).fold(0, |samples, sample| {
                let passed = covered[sample]
                    & test.passes(depths[sample], self.buffers.depth[block * SAMPLES + sample]);
                samples | u64::from(passed.to_bitmask()) << (block::PIXELS * sample)
            });
            if samples != 0 {
                self.hits.push(Hit { samples, primitive: first + lane as u32, block: block as u32 });
                self.hit_depths.extend(depths);
            }
        });
    }
}

/// Asks for one group of a bin, which was written too long ago to be in cache.
#[inline(always)]
fn prefetch_triangles(triangles: &[Triangle], first: usize) {
    let indices = (first..first + triangles.len().min(LANES)).step_by(64 / size_of::<Triangle>());
    indices.for_each(|index| rows::prefetch(triangles, index));
}

impl DepthTest {
    #[inline(always)]
    pub(super) fn passes(self, depth: Floats, stored: Floats) -> Floats {
        match self {
            Self::Less => depth.simd_lt(stored),
            Self::LessEqual => depth.simd_le(stored),
            Self::Always => block::mask(u16::MAX),
        }
    }
}
