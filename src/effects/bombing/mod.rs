//! Texture bombing: hides a texture's repeats by blending copies of it that are shifted and turned at random.

mod taps;

use super::hash::Cell;
use super::normals;
use crate::math::*;
use crate::{Fragment, Look, Texture};
use taps::{Taps, with_taps};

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

/// What an albedo map and a normal map give at a point.
#[derive(Clone, Copy, Debug)]
pub struct Texels {
    /// Linear RGBA, or white without an albedo map.
    pub color: Float4,
    /// The [lean](normals::bump) along the coordinate's two axes, or zero without a normal map.
    pub bump: Float2,
}

/// The weighted sums of some taps.
struct Blend<'a> {
    albedo: Option<&'a Texture>,
    normal_map: Option<&'a Texture>,
    sum: Texels,
    total: Float,
    squares: Float,
}

impl<'a> Blend<'a> {
    #[inline(always)]
    fn of(albedo: Option<&'a Texture>, normal_map: Option<&'a Texture>) -> Self {
        let sum = Texels { color: Float4::ZERO, bump: Float2::ZERO };
        Self { albedo, normal_map, sum, total: Float::ZERO, squares: Float::ZERO }
    }

    #[inline(always)]
    fn add(&mut self, tap: &Tap, sample: impl Fn(&Texture) -> Float4) {
        if let Some(texture) = self.albedo {
            self.sum.color += sample(texture) * tap.weight;
        }
        if let Some(texture) = self.normal_map {
            self.sum.bump +=
                rotate(normals::bump(sample(texture)), float2(tap.turn.x, -tap.turn.y)) * tap.weight;
        }
        self.total += tap.weight;
        self.squares += tap.weight * tap.weight;
    }

    /// Adds taps for which one place in `first` serves both maps. Three are located before any is read.
    #[inline(always)]
    fn add_alike(&mut self, taps: &impl Taps, fragment: &Fragment, first: &Texture, level: Float) {
        for start in (0..taps.count()).step_by(3) {
            let last = taps.count() - 1;
            let (a, b, c) = (taps.tap(start), taps.tap(last.min(start + 1)), taps.tap(last.min(start + 2)));
            let at_a = first.locate(a.uv, level);
            let at_b = first.locate(b.uv, level);
            let at_c = first.locate(c.uv, level);
            self.add(
                &a,
                #[inline(always)]
                |texture| fragment.read(texture, &at_a),
            );
            if start + 1 < taps.count() {
                self.add(
                    &b,
                    #[inline(always)]
                    |texture| fragment.read(texture, &at_b),
                );
            }
            if start + 2 < taps.count() {
                self.add(
                    &c,
                    #[inline(always)]
                    |texture| fragment.read(texture, &at_c),
                );
            }
        }
    }
}

impl Bombing {
    /// Calls `visit` with each tap at `p`.
    #[inline]
    pub fn for_each_tap(&self, p: Float2, mut visit: impl FnMut(Tap)) {
        with_taps!(self, p, |taps| (0..taps.count()).for_each(|index| visit(taps.tap(index))))
    }

    /// Blends the taps at `p` of two maps. Each tap's bump is turned back, so all are lit from the same side.
    pub fn sample(
        &self,
        fragment: &Fragment,
        p: Float2,
        albedo: Option<&Texture>,
        normal_map: Option<&Texture>,
    ) -> Texels {
        let mut blend = Blend::of(albedo, normal_map);
        let alike =
            albedo.or(normal_map).filter(|first| normal_map.is_none_or(|second| first.lies_like(second)));
        match alike.and_then(|first| Some((first, self.common_level(fragment, first, p)?))) {
            Some((first, level)) => with_taps!(self, p, |taps| blend.add_alike(taps, fragment, first, level)),
            None => return self.sample_each(Blend::of(albedo, normal_map), fragment, p),
        }
        self.finish(blend, fragment, p)
    }

    #[inline(always)]
    fn finish(
        &self,
        Blend { albedo, sum, total, squares, .. }: Blend,
        fragment: &Fragment,
        p: Float2,
    ) -> Texels {
        if fragment.is_watched() {
            self.note(fragment, p, apart(total));
        }
        let share = 1.0 / total;
        let mut texels = Texels {
            color: if albedo.is_some() { sum.color * share } else { Float4::ONE },
            bump: sum.bump * share,
        };
        if self.preserve_variance {
            let gain = total * rsqrt(squares);
            let mean = albedo.map_or(glam::Vec4::ONE, Texture::mean);
            texels =
                Texels { color: max(mean + (texels.color - mean) * gain, 0.0), bump: texels.bump * gain };
        }
        texels
    }

    /// The gradients of a tap's coordinate, before it is turned.
    #[inline(always)]
    fn gradients(&self, p: Float2) -> [Float2; 2] {
        let scale = self.tiling / self.cell_size;
        [ddx_coarse(p) * scale, ddy_coarse(p) * scale]
    }

    /// The level of every tap, if they share one. In a square texture, turning gradients keeps their length.
    #[inline(always)]
    fn common_level(&self, fragment: &Fragment, texture: &Texture, p: Float2) -> Option<Float> {
        let [ddx, ddy] = self.gradients(p);
        match self.method {
            Method::Cell { .. } => Some(Float::ZERO),
            _ if texture.size().x != texture.size().y || texture.sampler().anisotropy > 1 => None,
            _ => Some(fragment.level_to_read(texture, ddx, ddy)),
        }
    }

    /// [`Bombing::sample`], for maps that differ or that have no common level.
    #[inline(never)]
    fn sample_each(&self, mut blend: Blend, fragment: &Fragment, p: Float2) -> Texels {
        let [ddx, ddy] = self.gradients(p);
        self.for_each_tap(p, |tap| {
            blend.add(&tap, |texture| match self.common_level(fragment, texture, p) {
                Some(level) => fragment.sample_level(texture, tap.uv, level),
                None => fragment.sample_grad(texture, tap.uv, rotate(ddx, tap.turn), rotate(ddy, tap.turn)),
            })
        });
        self.finish(blend, fragment, p)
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
