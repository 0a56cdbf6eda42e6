//! Perspective-correct interpolation for a batch of quads, each of which may have its own triangle.
//!
//! Edge functions are computed exactly from the snapped positions and rounded once, so slivers and huge
//! triangles are as accurate as any other. Pixels outside the triangle extrapolate it.

use super::setup::exact_cross;
use super::shader::Packing;
use super::tile::{BLOCKS_ACROSS, Hit};
use super::vertex::Chunk;
use crate::math::block::{self, Floats, Row, SIDE};
use crate::math::*;
use glam::UVec2;

pub const QUADS: usize = LANES / 4;

/// One quad of one hit, as `4·hit + quad`.
#[derive(Clone, Copy, Default)]
pub struct Quad(pub u32);

impl Quad {
    #[inline(always)]
    pub fn hit(self) -> usize {
        self.0 as usize / 4
    }

    #[inline(always)]
    pub fn in_block(self) -> usize {
        self.0 as usize % 4
    }
}

/// The quads that are shaded in one call.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub quads: &'a [Quad; QUADS],
    pub hits: &'a [Hit],
    pub chunks: &'a [Chunk],
    pub origin: UVec2,
}

/// The rows of each quad's three vertices.
type Sources<'a> = [[&'a [Row]; 3]; QUADS];

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn hit(&self, quad: usize) -> &'a Hit {
        &self.hits[self.quads[quad].hit()]
    }

    /// Fills in the packed components of `varyings`. `WHOLE` promises that each part is all of one hit.
    #[inline(always)]
    pub fn interpolate<const WHOLE: bool>(
        &self,
        packing: &Packing,
        varyings: &mut [Float; Packing::CAPACITY],
    ) {
        if packing.stride() == 1 {
            return;
        }
        let sources = self.sources::<WHOLE>(packing.stride());
        let (edges, corners) = self.edges::<WHOLE>(&sources);
        let [a, b, c] = [edges[0] * corners[0][3], edges[1] * corners[1][3], edges[2] * corners[2][3]];
        let scale = 1.0 / (a + b + c);
        let (weight_b, weight_c) = (b * scale, c * scale);
        for (index, components) in packing.rows().enumerate() {
            let first = load::<WHOLE>(&sources, 0, index + 1);
            let to_b = spread(load::<WHOLE>(&sources, 1, index + 1) - first);
            let to_c = spread(load::<WHOLE>(&sources, 2, index + 1) - first);
            let first = spread(first);
            for i in 0..4 {
                if let Some(&component) = components.get(i) {
                    varyings[usize::from(component) % Packing::CAPACITY] =
                        first[i] + (to_b[i] * weight_b + to_c[i] * weight_c);
                }
            }
        }
    }

    /// Each corner's weight on the screen, and the depth at the pixel's centre.
    pub fn screen_weights_and_depth(&self) -> (Float3, Float) {
        let ([a, b, c], corners) = self.edges::<false>(&self.sources::<false>(1));
        let weights = float3(a, b, c) / (a + b + c);
        let [first, second, third] = corners.map(|corner| corner[2]);
        (weights, first + ((second - first) * weights.y + (third - first) * weights.z))
    }

    /// Each pixel's centre, in the viewport's rows.
    #[inline(always)]
    pub fn centres<const WHOLE: bool>(&self) -> Float2 {
        let place = |quad: usize| {
            let bits = u32::from(self.hit(quad).block) * 4 + self.quads[quad].in_block() as u32;
            Row::splat(f32::from_bits(bits))
        };
        let (place, x, y) = if WHOLE {
            let blocks = Int(parts!(|i| i32::from(self.hit(4 * i).block).into()));
            (blocks, Int([block::X; PARTS]), Int([block::Y; PARTS]))
        } else {
            let place = Float(parts!(|i| block::join([
                place(4 * i),
                place(4 * i + 1),
                place(4 * i + 2),
                place(4 * i + 3)
            ])));
            let place = place.to_bits().to_int();
            (
                place >> 2,
                Int([block::X; PARTS]) & 1 | (place & 1) << 1,
                Int([block::Y; PARTS]) & 1 | place & 2,
            )
        };
        let x = x | (place & (BLOCKS_ACROSS as i32 - 1)) << SIDE.ilog2();
        let y = y | (place >> BLOCKS_ACROSS.ilog2()) << SIDE.ilog2();
        float2(x.to_float(), y.to_float()) + (self.origin.as_vec2() + 0.5)
    }

    #[inline(always)]
    fn sources<const WHOLE: bool>(&self, stride: usize) -> Sources<'a> {
        let mut sources: Sources = [[&[]; 3]; QUADS];
        for quad in (0..QUADS).step_by(if WHOLE { 4 } else { 1 }) {
            let hit = self.hit(quad);
            let (rows, [a, b, c]) = (&self.chunks[usize::from(hit.chunk)].rows, hit.triangle.corners);
            sources[quad] =
                [&rows[a as usize..][..stride], &rows[b as usize..][..stride], &rows[c as usize..][..stride]];
        }
        sources
    }

    /// The function of the edge opposite each corner, and the corners' projected positions.
    #[inline(always)]
    fn edges<const WHOLE: bool>(&self, sources: &Sources) -> ([Float; 3], [[Float; 4]; 3]) {
        let corners = [
            spread(load::<WHOLE>(sources, 0, 0)),
            spread(load::<WHOLE>(sources, 1, 0)),
            spread(load::<WHOLE>(sources, 2, 0)),
        ];
        let centre = self.centres::<WHOLE>();
        let a = float2(corners[0][0], corners[0][1]) - centre;
        let b = float2(corners[1][0], corners[1][1]) - centre;
        let c = float2(corners[2][0], corners[2][1]) - centre;
        ([exact_cross(b, c).to_float(), exact_cross(c, a).to_float(), exact_cross(a, b).to_float()], corners)
    }
}

/// One row of one corner, in each quad's four lanes.
#[inline(always)]
fn load<const WHOLE: bool>(sources: &Sources, corner: usize, row: usize) -> Float {
    let row = |quad: usize| sources[if WHOLE { quad & !3 } else { quad }][corner][row];
    Float(parts!(|i| block::join([row(4 * i), row(4 * i + 1), row(4 * i + 2), row(4 * i + 3)])))
}

/// The four numbers of each quad's row, each in all of that quad's lanes.
#[inline(always)]
fn spread(rows: Float) -> [Float; 4] {
    let parts: [[Floats; 4]; PARTS] = parts!(|i| block::spread(rows.0[i]));
    rows::interleave(parts)
}
