//! Where each method puts its taps, and how much they weigh.

use super::{Bombing, Method, Tap};
use crate::effects::hash::{self, Cell};
use crate::effects::last::{Last, Table};
use crate::effects::shared::{SLOTS, Shared};
use crate::math::*;
use glam::{UVec3, Vec2};
use std::f32::consts::TAU;

const SQRT_3: f32 = 1.732_050_8;

thread_local! {
    static LAST: Last = const { Last::new() };
}

/// The taps at one position.
pub trait Taps {
    fn count(&self) -> usize;
    fn tap(&self, index: usize) -> Tap;
}

/// Gives `$taps` the [`Taps`] of a method at a position. `$body` is compiled once for each method.
macro_rules! with_taps {
    ($bombing:expr, $p:expr, |$taps:ident| $body:expr) => {
        match $bombing.method {
            Method::Hex { sharpness } => {
                let $taps = &taps::HexTaps::new($bombing, $p / $bombing.cell_size, sharpness);
                $body
            }
            Method::Cell { samples, .. } => {
                let $taps = &taps::CellTaps::new($bombing, $p / $bombing.cell_size, samples as usize);
                $body
            }
        }
    };
}
pub(super) use with_taps;

pub struct HexTaps<'a> {
    bombing: &'a Bombing,
    p: Float2,
    /// The rhombus of the grid that holds `p`, and whether that is in its upper triangle.
    base: Cell,
    upper: Bool,
    weights: [Float; 3],
    /// The placements of the rhombus's four corners, if all lanes are in the same one.
    table: Option<Table>,
}

impl<'a> HexTaps<'a> {
    #[inline(always)]
    pub fn new(bombing: &'a Bombing, p: Float2, sharpness: u32) -> Self {
        let (base, f) = Cell::holding(float2(p.x - p.y * (1.0 / SQRT_3), p.y * (2.0 / SQRT_3)));
        let (first, is_uniform) = Shared::first(base);
        let corners = |cell| bombing.placement(hash::pcg(cell + corner_step(Int::lane_numbers()), 0));
        let table =
            if is_uniform { Some(Last::table(&LAST, first, bombing.recipe(), corners)) } else { None };
        let upper = (f.x + f.y).ge(1.0);
        let up = select(upper, 1.0, 0.0);
        let nearness = abs(float3(1.0 - f.x - f.y, up - f.x, up - f.y));
        // Relative to the largest, so that a high power cannot underflow all three.
        let mut power = nearness * (1.0 / nearness.x.greater(nearness.y).greater(nearness.z));
        let (mut weights, mut bits) = (Float3::ONE, sharpness);
        while bits != 0 {
            if bits & 1 == 1 {
                weights *= power;
            }
            (power, bits) = (power * power, bits >> 1);
        }
        Self { bombing, p, base, upper, weights: [weights.x, weights.y, weights.z], table }
    }
}

/// From a rhombus's first corner to the one with this number.
#[inline(always)]
fn corner_step(number: Int) -> Cell {
    Cell { x: number & 1, y: number >> 1 & 1 }
}

impl Taps for HexTaps<'_> {
    #[inline(always)]
    fn count(&self) -> usize {
        3
    }

    #[inline(always)]
    fn tap(&self, index: usize) -> Tap {
        let (below, above) = (index, 3 - index);
        let cell = self.base + corner_step(select(self.upper, Int::splat(above as i32), below as i32));
        let placement = match &self.table {
            Some(table) => select(self.upper, table.get(above), table.get(below)),
            None => self.bombing.placement(hash::pcg(cell, 0)),
        };
        let skewed = cell.corner();
        let centre = float2(skewed.x + 0.5 * skewed.y, skewed.y * (SQRT_3 / 2.0));
        let uv = (rotate(self.p - centre, placement.zw()) + centre) * self.bombing.tiling + placement.xy();
        Tap { cell, uv, turn: placement.zw(), weight: self.weights[index] }
    }
}

pub struct CellTaps<'a> {
    bombing: &'a Bombing,
    count: usize,
    cell: Cell,
    local: Float2,
    placements: Placements,
}

#[allow(clippy::large_enum_variant, reason = "it lives on the stack for one batch")]
enum Placements {
    OneCell(Table),
    FewCells(Shared, Float4),
    EachLane,
}

impl<'a> CellTaps<'a> {
    #[inline(always)]
    pub fn new(bombing: &'a Bombing, p: Float2, count: usize) -> Self {
        let (cell, local) = Cell::holding(p);
        let (first, is_uniform) = Shared::first(cell);
        let all_taps = |cell| bombing.cell_placement(cell, Shared::slots());
        let placements = if count > SLOTS {
            Placements::EachLane
        } else if is_uniform {
            Placements::OneCell(Last::table(&LAST, first, bombing.recipe(), all_taps))
        } else if let Some(shared) = Shared::new(cell) {
            Placements::FewCells(shared, all_taps(shared.cell))
        } else {
            Placements::EachLane
        };
        Self { bombing, count, cell, local, placements }
    }
}

impl Taps for CellTaps<'_> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    fn tap(&self, index: usize) -> Tap {
        let placement = match &self.placements {
            Placements::OneCell(table) => table.get(index).into(),
            Placements::FewCells(shared, Float4 { x, y, z, w }) => {
                float4(shared.get(x, index), shared.get(y, index), shared.get(z, index), shared.get(w, index))
            }
            Placements::EachLane => self.bombing.cell_placement(self.cell, Int::splat(index as i32)),
        };
        let from_centre = rotate(self.local * self.bombing.tiling - 0.5 + placement.xy(), placement.zw());
        let weight = match self.bombing.method {
            Method::Cell { average: true, .. } => Float::ONE,
            _ => (1.0 - 0.5 * length(from_centre)).greater(0.1),
        };
        Tap { cell: self.cell, uv: from_centre + 0.5, turn: placement.zw(), weight }
    }
}

impl Bombing {
    /// All that placements depend on, apart from their cell.
    #[inline(always)]
    fn recipe(&self) -> UVec3 {
        let kind = match self.method {
            Method::Hex { .. } => 2,
            Method::Cell { sine_hash, .. } => sine_hash.into(),
        };
        UVec3::new(kind, self.offset.to_bits(), self.rotation.to_bits())
    }

    /// A tap's shift in x and y, and the cosine and sine of its angle in z and w.
    #[inline(always)]
    fn placement(&self, random: Float3) -> Float4 {
        let (shift, (sine, cosine)) =
            ((random.xy() - 0.5) * self.offset, sin_cos(random.z * (TAU * self.rotation)));
        float4(shift.x, shift.y, cosine, sine)
    }

    #[inline(always)]
    fn cell_placement(&self, cell: Cell, index: Int) -> Float4 {
        self.placement(match self.method {
            Method::Cell { sine_hash: true, .. } => apart(published_random(cell, index)),
            _ => hash::pcg(cell, index.to_uint()),
        })
    }
}

/// As published: one number drives both the shift in x and the angle, and the shift in y is the same for all taps.
#[inline(never)]
fn published_random(cell: Cell, index: Int) -> Float3 {
    let first = hash::sine(cell.corner() + Vec2::new(17.3, 23.7) * index.to_float(), hash::K1);
    float3(first, hash::sine(cell.corner() + 1.0, hash::K1), first)
}
