//! Texture bombing: hides a texture's repeats by blending copies of it that are shifted and turned at random.

use super::hash::{self, Cell};
use super::normals;
use super::shared::{SLOTS, Shared};
use crate::math::*;
use crate::{Fragment, Look, Texture};
use glam::Vec2;
use std::f32::consts::TAU;

const SQRT_3: f32 = 1.732_050_8;

/// How copies are placed and blended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bombing {
    /// The grid, and how its taps are weighted.
    pub method: Method,
    /// The width of a cell, in the units of the coordinate.
    pub cell_size: f32,
    /// Repeats of the texture across a cell.
    pub tiling: f32,
    /// The largest random turn, in whole turns.
    pub rotation: f32,
    /// The width of the range of random shifts, in repeats of the texture.
    pub offset: f32,
    /// Restores the contrast that blending takes away: `mean + (blend − mean) / sqrt(Σw²)`.
    pub preserve_variance: bool,
}

/// The grid, and how its taps are weighted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Three taps from the nearest corners of a triangle grid: seamless and mipmapped.
    Hex {
        /// The power to which weights are raised. More keeps each copy crisper.
        sharpness: u32,
    },
    /// The commonly published form. Cell borders are seams, and only the top mip level is read.
    Cell {
        /// Taps for each cell.
        samples: u32,
        /// Uses the published sine hash, which no two GPUs agree on, in place of pcg.
        sine_hash: bool,
        /// Gives all taps the same weight.
        average: bool,
    },
}

impl Default for Bombing {
    fn default() -> Self {
        let method = Method::Hex { sharpness: 7 };
        Self { method, cell_size: 1.0, tiling: 1.0, rotation: 0.5, offset: 0.3, preserve_variance: false }
    }
}

/// One copy of the texture.
#[derive(Clone, Copy, Debug)]
pub struct Tap {
    /// The cell or corner that it belongs to.
    pub cell: Cell,
    /// Where to sample.
    pub uv: Float2,
    /// The cosine and sine of the angle by which it is turned.
    pub turn: Float2,
    /// Its weight, not yet divided by the sum of all.
    pub weight: Float,
}

impl Tap {
    /// Samples at `level` or, without one, with the gradients of `p·scale` turned as the tap is.
    #[inline(always)]
    fn sample(
        &self,
        fragment: &Fragment,
        texture: &Texture,
        level: &Option<Float>,
        p: &Float2,
        scale: f32,
    ) -> Float4 {
        match level {
            Some(level) => fragment.sample_level(texture, self.uv, *level),
            None => self.sample_turned(fragment, texture, ddx_coarse(*p) * scale, ddy_coarse(*p) * scale),
        }
    }

    #[inline(never)]
    fn sample_turned(&self, fragment: &Fragment, texture: &Texture, ddx: Float2, ddy: Float2) -> Float4 {
        fragment.sample_grad(texture, self.uv, rotate(ddx, self.turn), rotate(ddy, self.turn))
    }
}

/// What an albedo map and a normal map give at a point.
#[derive(Clone, Copy, Debug)]
pub struct Texels {
    /// Linear RGBA, or white without an albedo map.
    pub color: Float4,
    /// The [lean](normals::bump) along the coordinate's two axes, or zero without a normal map.
    pub bump: Float2,
}

impl Bombing {
    /// Calls `visit` with each tap at `p`.
    #[inline(always)]
    pub fn for_each_tap(&self, p: Float2, mut visit: impl FnMut(Tap)) {
        let p = p / self.cell_size;
        match self.method {
            Method::Hex { sharpness } => {
                let (base, upper, weights) = hex_triangle(p, sharpness);
                let (first, is_uniform) = Shared::first(base);
                // A batch within one rhombus of the grid needs only its four corners.
                let four = Cell { x: Int::lane_numbers() & 1, y: Int::lane_numbers() >> 1 & 1 };
                let table =
                    if is_uniform { self.placement(hash::pcg(first + four, 0)) } else { Float4::ZERO };
                for (weight, [below, above]) in
                    [(weights.x, [0, 3]), (weights.y, [1, 2]), (weights.z, [2, 1])]
                {
                    let slot = select(upper, Int::splat(above), below);
                    let corner = base + Cell { x: slot & 1, y: slot >> 1 };
                    let placement = match is_uniform {
                        true => select(upper, table.lane(above as usize), table.lane(below as usize)),
                        false => self.placement(hash::pcg(corner, 0)),
                    };
                    visit(self.hex_tap(p, corner, placement, weight));
                }
            }
            Method::Cell { samples, sine_hash, average } => {
                let (cell, local) = Cell::holding(p);
                let shared = Shared::new(cell).filter(|_| samples as usize <= SLOTS);
                let table = shared.map_or(Float4::ZERO, |shared| {
                    self.cell_placement(shared.cell, Shared::slots(), sine_hash)
                });
                for index in 0..samples as usize {
                    let placement = match shared {
                        Some(shared) => float4(
                            shared.get(&table.x, index),
                            shared.get(&table.y, index),
                            shared.get(&table.z, index),
                            shared.get(&table.w, index),
                        ),
                        None => self.cell_placement(cell, Int::splat(index as i32), sine_hash),
                    };
                    visit(self.cell_tap(cell, local, placement, average));
                }
            }
        }
    }

    /// Blends the taps at `p` of two maps. Each tap's bump is turned back, so all are lit from the same side.
    #[inline]
    pub fn sample(
        &self,
        fragment: &Fragment,
        p: Float2,
        albedo: Option<&Texture>,
        normal_map: Option<&Texture>,
    ) -> Texels {
        let scale = self.tiling / self.cell_size;

        let mipmapped = matches!(self.method, Method::Hex { .. });
        // In a square texture, turning the gradients does not change their length in texels.
        let shared_level = |texture: &Texture| match mipmapped {
            true => (texture.size().x == texture.size().y && texture.sampler().anisotropy <= 1)
                .then(|| fragment.mip_level(texture, ddx_coarse(p) * scale, ddy_coarse(p) * scale)),
            false => Some(Float::ZERO),
        };
        let (albedo_level, normal_level) = (albedo.and_then(shared_level), normal_map.and_then(shared_level));
        let (mut color, mut bump, mut total, mut squares) =
            (Float4::ZERO, Float2::ZERO, Float::ZERO, Float::ZERO);
        self.for_each_tap(
            p,
            #[inline(always)]
            |tap| {
                if let Some(texture) = albedo {
                    color += tap.sample(fragment, texture, &albedo_level, &p, scale) * tap.weight;
                }
                if let Some(texture) = normal_map {
                    let back = float2(tap.turn.x, -tap.turn.y);
                    bump +=
                        rotate(normals::bump(tap.sample(fragment, texture, &normal_level, &p, scale)), back)
                            * tap.weight;
                }
                total += tap.weight;
                if self.preserve_variance {
                    squares += tap.weight * tap.weight;
                }
            },
        );
        if fragment.is_watched() {
            self.note(fragment, p, total);
        }
        let share = 1.0 / total;
        let mut texels =
            Texels { color: if albedo.is_some() { color * share } else { Float4::ONE }, bump: bump * share };
        if self.preserve_variance {
            let gain = total * rsqrt(squares);
            let mean = albedo.map_or(glam::Vec4::ONE, Texture::mean);
            texels =
                Texels { color: max(mean + (texels.color - mean) * gain, 0.0), bump: texels.bump * gain };
        }
        texels
    }

    /// A tap's shift in x and y, and the cosine and sine of its angle in z and w.
    #[inline(always)]
    fn placement(&self, random: Float3) -> Float4 {
        let (shift, (sine, cosine)) =
            ((random.xy() - 0.5) * self.offset, sin_cos(random.z * (TAU * self.rotation)));
        float4(shift.x, shift.y, cosine, sine)
    }

    #[inline(always)]
    fn hex_tap(&self, p: Float2, corner: Cell, placement: Float4, weight: Float) -> Tap {
        let skewed = corner.corner();
        let centre = float2(skewed.x + 0.5 * skewed.y, skewed.y * (SQRT_3 / 2.0));
        let uv = (rotate(p - centre, placement.zw()) + centre) * self.tiling + placement.xy();
        Tap { cell: corner, uv, turn: placement.zw(), weight }
    }

    fn cell_placement(&self, cell: Cell, index: Int, sine_hash: bool) -> Float4 {
        self.placement(if sine_hash {
            published_random(cell, index)
        } else {
            hash::pcg(cell, index.to_uint())
        })
    }

    #[inline(always)]
    fn cell_tap(&self, cell: Cell, local: Float2, placement: Float4, average: bool) -> Tap {
        let from_centre = rotate(local * self.tiling - 0.5 + placement.xy(), placement.zw());
        let weight = if average { Float::ONE } else { max(1.0 - 0.5 * length(from_centre), 0.1) };
        Tap { cell, uv: from_centre + 0.5, turn: placement.zw(), weight }
    }

    #[cold]
    fn note(&self, fragment: &Fragment, p: Float2, total: Float) {
        let (mut heaviest, mut weights, mut index) = ((Float2::ZERO, Float::ZERO), [Float::ZERO; 3], 0);
        self.for_each_tap(p, |tap| {
            fragment.note_as("bombing-tap-cell", tap.cell.corner(), Look::Id);
            fragment.note_as("bombing-tap-uv", tap.uv, Look::Wrapped);
            fragment.note_as("bombing-tap-turn", tap.turn, Look::Signed);
            fragment.note("bombing-tap-weight", tap.weight / total);
            heaviest = select(tap.weight.gt(heaviest.1), (tap.cell.corner(), tap.weight), heaviest);
            // A hex corner keeps its channel in all six triangles around it.
            let hex_channel = modulo(tap.cell.corner().x - tap.cell.corner().y, 3.0);
            let channel = if matches!(self.method, Method::Hex { .. }) {
                hex_channel
            } else {
                ((index % 3) as f32).into()
            };
            for (i, weight) in weights.iter_mut().enumerate() {
                *weight += select(channel.eq(i as f32), tap.weight / total, 0.0);
            }
            index += 1;
        });
        fragment.note_as("bombing-cell", heaviest.0, Look::Id);
        fragment.note("bombing-weights", float3(weights[0], weights[1], weights[2]));
    }
}

/// The rhombus of the grid that holds `p`, whether it is in the upper triangle, and its corners' weights.
#[inline(always)]
fn hex_triangle(p: Float2, sharpness: u32) -> (Cell, Bool, Float3) {
    let (base, f) = Cell::holding(float2(p.x - p.y * (1.0 / SQRT_3), p.y * (2.0 / SQRT_3)));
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
    (base, upper, weights)
}

/// As published: one number drives both the shift in x and the angle, and the shift in y is the same for all taps.
#[inline]
fn published_random(cell: Cell, index: Int) -> Float3 {
    let first = hash::sine(cell.corner() + Vec2::new(17.3, 23.7) * index.to_float(), hash::K1);
    float3(first, hash::sine(cell.corner() + 1.0, hash::K1), first)
}
