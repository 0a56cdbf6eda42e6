//! Perspective-correct interpolation for a batch of quads, each of which may have its own triangle.
//!
//! A triangle's weights are planes that start from exact edge functions of the snapped positions, at a pixel
//! that is never more than 64 away. So huge triangles are as accurate as small ones, and pixels outside the
//! triangle extrapolate it.

use super::bin::Triangle;
use super::setup::{Bounds, Corners, exact_cross};
use super::shader::Packing;
use super::tile::{BLOCKS_ACROSS, Hit, TILE_SIDE};
use super::vertex::Chunk;
use crate::math::block::{self, Floats, Row, SIDE};
use crate::math::*;
use glam::{UVec2, Vec2};

pub const QUADS: usize = LANES / 4;

/// Planes start afresh in each square of this size, so that smaller tiles would give the same bits.
const ANCHOR_GRID: usize = 64;
const _: () = assert!(ANCHOR_GRID.is_multiple_of(TILE_SIDE));

/// A triangle as one tile needs it for shading.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Primitive {
    /// The second and third corners' weights over w, and 1/w: at the anchor, their steps in x, and in y.
    /// The spare numbers of the last two rows are the anchor's column and row in the tile.
    planes: [Row; 3],
    pub triangle: Triangle,
    chunk: u32,
}

impl Primitive {
    /// Writes the triangles that are in the lanes of `corners`. `centre` is where in a pixel they are read.
    #[inline(always)]
    pub fn set_up(
        slots: &mut [Self],
        triangles: &[Triangle],
        chunk: usize,
        corners: &Corners,
        bounds: &Bounds,
        origin: UVec2,
        centre: Vec2,
    ) {
        let square = (origin / ANCHOR_GRID as u32 * ANCHOR_GRID as u32).as_ivec2();
        let anchor = float2(bounds.left.max(square.x).to_float(), bounds.top.max(square.y).to_float());
        let [a, b, c] = [
            corners.position[0] - anchor - centre,
            corners.position[1] - anchor - centre,
            corners.position[2] - anchor - centre,
        ];
        let inverse_w = float3(corners.inverse_w[0], corners.inverse_w[1], corners.inverse_w[2]);
        // From the least 1/w, so that nothing cancels towards the horizon.
        let (least, per_area) = (inverse_w.x.lesser(inverse_w.y).lesser(inverse_w.z), 1.0 / corners.area());
        let plane = |edges: Float3, spare: Float| {
            let weights = edges * per_area;
            [weights.y * inverse_w.y, weights.z * inverse_w.z, dot(weights, inverse_w - least), spare]
        };
        let mut start = plane(
            float3(exact_cross(b, c).to_float(), exact_cross(c, a).to_float(), exact_cross(a, b).to_float()),
            Float::ZERO,
        );
        start[2] += least;

        let slots = &mut slots[..LANES];
        rows::store(start, |lane, row| slots[lane].planes[0] = row);
        let across = plane(float3(b.y - c.y, c.y - a.y, a.y - b.y), anchor.x - origin.x as f32);
        rows::store(across, |lane, row| slots[lane].planes[1] = row);
        let down = plane(float3(c.x - b.x, a.x - c.x, b.x - a.x), anchor.y - origin.y as f32);
        rows::store(down, |lane, row| slots[lane].planes[2] = row);
        for (slot, triangle) in slots.iter_mut().zip(triangles) {
            (slot.triangle, slot.chunk) = (*triangle, chunk as u32);
        }
    }
}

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
    pub primitives: &'a [Primitive],
    pub chunks: &'a [Chunk],
    pub origin: UVec2,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn hit(&self, quad: usize) -> &'a Hit {
        &self.hits[self.quads[quad].hit()]
    }

    #[inline(always)]
    pub fn triangle(&self, quad: usize) -> &'a Triangle {
        &self.primitive(quad).triangle
    }

    /// A number from each quad's triangle, in that quad's four lanes.
    #[inline(always)]
    pub fn for_each_quad(&self, number: impl Fn(&Triangle) -> u32) -> Uint {
        join::<false>(|quad| Row::splat(f32::from_bits(number(self.triangle(quad))))).to_bits()
    }

    #[inline(always)]
    fn primitive(&self, quad: usize) -> &'a Primitive {
        &self.primitives[self.hit(quad).primitive as usize]
    }

    /// Fills in the packed components of `varyings`. `WHOLE` promises that each part is all of one hit.
    #[inline(always)]
    pub fn interpolate<const WHOLE: bool>(
        &self,
        packing: &Packing,
        varyings: &mut [Float; Packing::CAPACITY],
    ) {
        let weights = self.weights::<WHOLE>();
        let count = packing.stride();
        let vertices = each_quad::<WHOLE, _>(
            #[inline(always)]
            |quad| self.vertices(quad, count),
        );
        for (index, components) in (0..count - 1).zip(packing.rows()) {
            let first = join::<WHOLE>(|quad| vertices[quad][0][index + 1]);
            let to_second = spread(join::<WHOLE>(|quad| vertices[quad][1][index + 1]) - first);
            let to_third = spread(join::<WHOLE>(|quad| vertices[quad][2][index + 1]) - first);
            let first = spread(first);
            for i in 0..4 {
                if let Some(&component) = components.get(i) {
                    let value = first[i] + (to_second[i] * weights.x + to_third[i] * weights.y);
                    varyings[usize::from(component) % Packing::CAPACITY] = value;
                }
            }
        }
    }

    /// The perspective-correct weights of the second and third corners.
    #[inline(always)]
    pub fn weights<const WHOLE: bool>(&self) -> Float2 {
        let planes = self.planes::<WHOLE>();
        planes.xy() * (1.0 / planes.z)
    }

    /// Each corner's weight on the screen, and the depth at the pixel's centre.
    pub fn screen_weights_and_depth(&self) -> (Float3, Float) {
        let corner = |corner: usize| spread(join::<false>(|quad| self.vertices(quad, 1)[corner][0]));
        let [[.., first, _], [.., second, second_inverse_w], [.., third, third_inverse_w]] =
            [0, 1, 2].map(corner);
        let weights = self.planes::<false>().xy() / float2(second_inverse_w, third_inverse_w);
        (
            float3(1.0 - weights.sum(), weights.x, weights.y),
            first + dot(weights, float2(second - first, third - first)),
        )
    }

    /// Each pixel's column and row in the tile.
    #[inline(always)]
    pub fn pixels<const WHOLE: bool>(&self) -> Float2 {
        let (x, y) = (Int([block::X; PARTS]), Int([block::Y; PARTS]));
        let (place, x, y) = if WHOLE {
            (Int(parts!(|i| (self.hit(4 * i).block as i32).into())), x, y)
        } else {
            let place = |quad: usize| self.hit(quad).block * 4 + self.quads[quad].in_block() as u32;
            let place = join::<false>(|quad| Row::splat(f32::from_bits(place(quad)))).to_bits().to_int();
            (place >> 2, x & 1 | (place & 1) << 1, y & 1 | place & 2)
        };
        let x = x | (place & (BLOCKS_ACROSS as i32 - 1)) << SIDE.ilog2();
        let y = y | (place >> BLOCKS_ACROSS.ilog2()) << SIDE.ilog2();
        float2(x.to_float(), y.to_float())
    }

    /// The second and third corners' weights over w, and 1/w.
    #[inline(always)]
    fn planes<const WHOLE: bool>(&self) -> Float3 {
        let start = spread(join::<WHOLE>(|quad| self.primitive(quad).planes[0]));
        let across = spread(join::<WHOLE>(|quad| self.primitive(quad).planes[1]));
        let down = spread(join::<WHOLE>(|quad| self.primitive(quad).planes[2]));
        let offset = self.pixels::<WHOLE>() - float2(across[3], down[3]);
        let steps =
            float3(across[0], across[1], across[2]) * offset.x + float3(down[0], down[1], down[2]) * offset.y;
        float3(start[0], start[1], start[2]) + steps
    }

    /// The first `count` rows of each of a quad's three vertices.
    #[inline(always)]
    pub fn vertices(&self, quad: usize, count: usize) -> [&'a [Row]; 3] {
        let Primitive { triangle, chunk, .. } = self.primitive(quad);
        let (rows, [a, b, c]) = (&self.chunks[*chunk as usize].rows, triangle.corners);
        let from = |first: u32| &rows[first as usize..first as usize + count];
        [from(a), from(b), from(c)]
    }
}

/// A value for each quad, written out so that no loop or array is left. With `WHOLE`, a part's quads share one.
#[inline(always)]
fn each_quad<const WHOLE: bool, T: Copy>(value: impl Fn(usize) -> T) -> [T; QUADS] {
    let parts = parts!(|i| match WHOLE {
        true => [value(4 * i); 4],
        false => [value(4 * i), value(4 * i + 1), value(4 * i + 2), value(4 * i + 3)],
    });
    std::array::from_fn(
        #[inline(always)]
        |quad| parts[quad / 4][quad % 4],
    )
}

/// The row that `row` gives for each quad, in that quad's four lanes.
#[inline(always)]
fn join<const WHOLE: bool>(row: impl Fn(usize) -> Row) -> Float {
    let rows = each_quad::<WHOLE, _>(row);
    Float(parts!(|i| block::join([rows[4 * i], rows[4 * i + 1], rows[4 * i + 2], rows[4 * i + 3]])))
}

/// The four numbers of each quad's row, each in all of that quad's lanes.
#[inline(always)]
fn spread(rows: Float) -> [Float; 4] {
    let parts: [[Floats; 4]; PARTS] = parts!(|i| block::spread(rows.0[i]));
    rows::interleave(parts)
}
