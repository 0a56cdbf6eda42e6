//! Packs a tile's visible quads into full batches, shades them, and merges the colours into the tile.

use super::interpolate::{Batch, Primitive, QUADS, Quad};
use super::notes::{self, Note};
use super::shader::Packing;
use super::tile::{BLOCKS, Buffers, Hit, Pass, Tile};
use super::{Blend, Draw, Fragment, State};
use crate::math::block::{self, Floats, PIXELS, Row};
use crate::math::*;
use bytemuck::{cast_mut, cast_ref};
use glam::UVec2;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

/// When a draw's fragments are shaded.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// Once visibility is settled, and only where they are left.
    Deferred,
    /// As they come, with the depth test, the depth write and blending after the shader.
    AsSubmitted,
}

/// The quads of one draw that wait for shading.
pub struct Queue {
    /// Blocks of which all four quads show one triangle. They are cheaper to interpolate and to store.
    blocks: Vec<Quad>,
    quads: Vec<Quad>,
    varyings: Box<[Float; Packing::CAPACITY]>,
    notes: RefCell<Vec<Note>>,
}

impl Default for Queue {
    fn default() -> Self {
        let varyings = Box::new([Float::ZERO; Packing::CAPACITY]);
        Self { blocks: Vec::new(), quads: Vec::new(), varyings, notes: RefCell::default() }
    }
}

/// The numbers of the set bits of each number below 16, lowest first.
const SET_BITS: [[u32; 4]; 16] = {
    let (mut table, mut index) = ([[0; 4]; 16], 0);
    while index < 4 * 16 {
        let (number, bit) = (index / 4, index % 4);
        if number >> bit & 1 == 1 {
            table[number][(number & ((1usize << bit) - 1)).count_ones() as usize] = bit as u32;
        }
        index += 1;
    }
    table
};

impl Queue {
    /// Lists the quads of these hits that hold a sample.
    fn fill<const SAMPLES: usize>(&mut self, hits: &[Hit], range: Range<usize>, order: Order) {
        self.blocks.resize(4 * range.len(), Quad(0));
        self.quads.resize(4 * range.len(), Quad(0));
        let (blocks, quads) = (&mut self.blocks[..], &mut self.quads[..]);
        let (mut in_blocks, mut loose) = (0, 0);
        // No branch depends on a hit, because it could not be predicted.
        for (index, hit) in range.clone().zip(&hits[range.clone()]) {
            let mut pixels = 0;
            for sample in 0..SAMPLES {
                pixels |= (hit.samples >> (PIXELS * sample)) as u16;
            }
            let pairs = pixels | pixels >> 1;
            // The product brings the lowest bit of each quad's four together.
            let occupied = (usize::from((pairs | pairs >> 2) & 0x1111) * 0x249) >> 9 & 0xf;
            let listed = SET_BITS[occupied].map(|quad| Quad(4 * index as u32 + quad));
            blocks[in_blocks..][..4].copy_from_slice(&listed);
            quads[loose..][..4].copy_from_slice(&listed);
            let whole = usize::from(occupied == 0xf) & usize::from(order == Order::Deferred);
            in_blocks += 4 * whole;
            loose += occupied.count_ones() as usize - 4 * whole;
        }
        self.blocks.truncate(in_blocks);
        self.quads.truncate(loose);
        if order == Order::Deferred {
            // Blocks that do not fill a batch share one with the loose quads.
            self.quads.extend(self.blocks.drain(self.blocks.len() / QUADS * QUADS..));
        } else if loose >= 3 * range.len() {
            // Their order must stand, so all go in one list. Few of these blocks' quads are empty.
            self.quads.clear();
            self.blocks.extend((4 * range.start as u32..4 * range.end as u32).map(Quad));
        }
    }
}

impl Tile {
    /// Shades the waiting hits. Fails if a deferred draw discards, which leaves the tile wrong.
    pub fn shade<const SAMPLES: usize>(&mut self, pass: &Pass, clamped: bool, order: Order) -> bool {
        let mut filled = [0; BLOCKS];
        if order == Order::Deferred {
            // A hit passed the depth test against all before it, so the last one at a sample is the one that shows.
            for hit in self.hits.iter_mut().rev() {
                let later = &mut filled[hit.block as usize % BLOCKS];
                (hit.samples, *later) = (hit.samples & !*later, hit.samples | *later);
            }
        }
        self.buffers.lay_background::<SAMPLES>(pass.frame.background, &filled);
        let (mut start, mut right) = (0, true);
        let draw_of = |hit: &Hit| self.primitives[hit.primitive as usize].triangle.draw;
        while let Some(first) = self.hits.get(start) {
            let index = draw_of(first);
            let end = start + self.hits[start..].partition_point(|hit| draw_of(hit) == index);
            self.queue.fill::<SAMPLES>(&self.hits, start..end, order);
            let draw = &pass.frame.draws[index as usize];
            let Queue { blocks, quads, varyings, notes } = &mut self.queue;
            let mut shading = Shading::<SAMPLES> {
                pass,
                draw,
                packing: draw.packing(pass.watched),
                origin: self.origin,
                hits: &self.hits,
                primitives: &self.primitives,
                hit_depths: &self.hit_depths,
                buffers: &mut self.buffers,
                varyings,
                notes,
                clamped,
            };
            let discards = shading.run::<true>(blocks, order) | shading.run::<false>(quads, order);
            if discards && order == Order::Deferred {
                pass.in_order[index as usize].store(true, Relaxed);
                right = false;
            }
            start = end;
        }
        self.hits.clear();
        self.hit_depths.clear();
        right
    }
}

/// One draw at work in one tile.
struct Shading<'a, const SAMPLES: usize> {
    pass: &'a Pass<'a>,
    draw: &'a Draw<'a>,
    packing: Packing,
    origin: UVec2,
    hits: &'a [Hit],
    primitives: &'a [Primitive],
    hit_depths: &'a [Floats],
    buffers: &'a mut Buffers,
    varyings: &'a mut [Float; Packing::CAPACITY],
    notes: &'a RefCell<Vec<Note>>,
    clamped: bool,
}

impl<const SAMPLES: usize> Shading<'_, SAMPLES> {
    /// Returns whether the shader discarded anything.
    fn run<const WHOLE: bool>(&mut self, queue: &mut Vec<Quad>, order: Order) -> bool {
        let Some(&last) = queue.last() else { return false };
        let count = queue.len();
        queue.resize(count.next_multiple_of(QUADS), last);
        let mut discards = false;
        for (number, quads) in queue.as_chunks::<QUADS>().0.iter().enumerate() {
            let batch = Batch {
                quads,
                hits: self.hits,
                primitives: self.primitives,
                chunks: self.pass.chunks,
                origin: self.origin,
            };
            batch.interpolate::<WHOLE>(&self.packing, self.varyings);
            let fragment = Fragment::new(self.pass, batch, self.notes);
            let mut color = self.draw.shader.fragment(self.varyings, &fragment);
            if let Some(observer) = self.pass.observer {
                observer(self.pass, &fragment, self.varyings, &color);
            }
            if let Some(view) = &self.pass.frame.view {
                color = notes::view(view, &fragment, self.draw, self.varyings, color, self.clamped);
            }
            discards |= fragment.discarded() != 0;
            match order {
                Order::Deferred => self.replace::<WHOLE>(&batch, &color),
                Order::AsSubmitted => {
                    self.merge::<WHOLE>(&batch, count - number * QUADS, &color, fragment.discarded())
                }
            }
        }
        discards
    }

    /// Stores the colours of samples whose visibility is settled.
    #[inline(always)]
    fn replace<const WHOLE: bool>(&mut self, batch: &Batch, color: &Float4) {
        let stored = self.buffers.color.as_chunks_mut::<SAMPLES>().0;
        for quad in (0..QUADS).step_by(if WHOLE { 4 } else { 1 }) {
            let (hit, in_block) = (batch.hit(quad), batch.quads[quad].in_block());
            for (sample, stored) in stored[hit.block as usize].iter_mut().enumerate() {
                let pixels = (hit.samples >> (PIXELS * sample)) as u16;
                for (stored, channel) in stored.iter_mut().zip(cast_ref::<_, [Float; 4]>(color)) {
                    if WHOLE {
                        *stored = block::mask(pixels).select(channel.0[quad / 4], *stored);
                    } else {
                        let stored = &mut cast_mut::<_, [Row; 4]>(stored)[in_block];
                        let mask = block::quad_mask(pixels >> (4 * in_block));
                        *stored = mask.select(cast_ref::<_, [Row; QUADS]>(channel)[quad], *stored);
                    }
                }
            }
        }
    }

    /// Tests, writes and blends the first `count` quads, one quad or one block after another.
    fn merge<const WHOLE: bool>(&mut self, batch: &Batch, count: usize, color: &Float4, discarded: u64) {
        let State { depth_test, depth_write, .. } = self.draw.state;
        let blend = self.pass.frame.blend(self.draw);
        let color = if self.clamped { saturate(*color) } else { *color };
        let channels = cast_ref::<_, [Float; 4]>(&color);
        for index in (0..count.min(QUADS)).step_by(if WHOLE { 4 } else { 1 }) {
            let (hit, quad, kept) =
                (batch.hit(index), batch.quads[index], (!discarded >> (4 * index)) as u16);
            let kept = if WHOLE { kept } else { (kept & 0xf) << (4 * quad.in_block()) };
            let source = channels.each_ref().map(|channel| match WHOLE {
                true => channel.0[index / 4],
                false => block::join([cast_ref::<_, [Row; QUADS]>(channel)[index]; 4]),
            });
            for sample in 0..SAMPLES {
                let at = hit.block as usize * SAMPLES + sample;
                let (depth, stored_depth) =
                    (self.hit_depths[quad.hit() * SAMPLES + sample], &mut self.buffers.depth[at]);
                let covered = block::mask((hit.samples >> (PIXELS * sample)) as u16 & kept);
                let passed = covered & depth_test.passes(depth, *stored_depth);
                if depth_write {
                    *stored_depth = passed.select(depth, *stored_depth);
                }
                let stored = &mut self.buffers.color[at];
                let below = if self.clamped { stored.map(block::saturate) } else { *stored };
                for (blended, stored) in blend.apply(source, below).into_iter().zip(stored) {
                    *stored = passed.select(blended, *stored);
                }
            }
        }
    }
}

impl Blend {
    #[inline(always)]
    fn apply(self, [r, g, b, a]: [Floats; 4], stored: [Floats; 4]) -> [Floats; 4] {
        let (kept, alpha) = match self {
            Self::Replace => return [r, g, b, a],
            Self::Alpha => (Floats::ONE - a, a),
            Self::Add => (Floats::ONE, Floats::ZERO),
        };
        [
            r * a + stored[0] * kept,
            g * a + stored[1] * kept,
            b * a + stored[2] * kept,
            alpha + stored[3] * kept,
        ]
    }
}
