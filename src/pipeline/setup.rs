//! Projects vertices, and sets up a triangle in each lane.
//!
//! Snapped positions are multiples of 1/256 pixel, at most 2¹⁴ pixels from the picture's centre. So they and
//! their differences are exact in `f32`, and the products in an edge function are exact in `f64`.

use super::tile::TILE_SIDE;
use super::{Cull, Frame, MAX_IMAGE_SIDE, Samples, State, Winding};
use crate::math::block::{Row, SIDE};
use crate::math::*;
use glam::{DVec4, UVec2, Vec2, Vec4Swizzles};

/// How far from the centre, in pixels, a snapped position may be.
const REACH: f32 = 16_384.0;
const _: () = assert!(MAX_IMAGE_SIDE as f32 <= REACH);
const SUBPIXELS: f32 = 256.0;
/// An edge function that starts a tile beyond this keeps its sign throughout, and one within it cannot overflow.
const EDGE_LIMIT: f64 = (1 << 30) as f64;
const _: () = assert!((2.0 * REACH * SUBPIXELS) as f64 * (2 * TILE_SIDE) as f64 <= EDGE_LIMIT);

/// The mapping from clip space to pixels. With `y_up`, row 0 is the picture's bottom.
pub struct Viewport {
    pub size: UVec2,
    pub tiles: UVec2,
    /// How many of its pixels each way make one of the image.
    pub supersample: usize,
    pub samples: Samples,
    pub y_up: bool,
    pub snap_before_clipping: bool,
    pub snap_in_vertex_stage: bool,
    /// The largest |x/w| and |y/w| that need no clipping: powers of two, so that the test is exact.
    pub guard_band: Vec2,
    /// Where in a pixel varyings are interpolated.
    pub centre: Vec2,
    steps_per_unit: Vec2,
    depth_shift: Vec2,
    shift_in_steps: Vec2,
    step: f32,
}

impl Viewport {
    pub fn new(frame: &Frame) -> Self {
        let size = UVec2::new(frame.width, frame.height) * frame.supersample;
        let steps = (1 << frame.rules.subpixel_bits) as f32;
        let y_up = frame.rules.y_up;
        let down = Vec2::new(1.0, if y_up { -1.0 } else { 1.0 });
        Self {
            size,
            tiles: size.map(|side| side.div_ceil(TILE_SIDE as u32)),
            supersample: frame.supersample as usize,
            samples: frame.samples,
            depth_shift: frame.rules.depth_shift * down,
            centre: 0.5 - frame.rules.varying_shift * down,
            y_up,
            snap_before_clipping: frame.rules.snap_before_clipping,
            snap_in_vertex_stage: frame.rules.snap_in_vertex_stage,
            guard_band: 2.0 * REACH / size.map(u32::next_power_of_two).as_vec2(),
            steps_per_unit: size.as_vec2() * steps * Vec2::new(0.5, if y_up { 0.5 } else { -0.5 }),
            shift_in_steps: frame.rules.shift * steps * down,
            step: 1.0 / steps,
        }
    }

    /// The clip-space position that lies exactly on the nearest step, however far out or behind it is.
    pub fn snapped(&self, clip: DVec4) -> DVec4 {
        let (scale, shift) = (self.steps_per_unit.as_dvec2() / clip.w, self.shift_in_steps.as_dvec2());
        (((clip.xy() * scale + shift).map(f64::round_ties_even) - shift) / scale)
            .extend(clip.z)
            .extend(clip.w)
    }

    /// Snapped x and y, depth and 1/w. The first three are in range whatever the input.
    #[inline(always)]
    pub fn project(&self, clip: Float4) -> [Float; 4] {
        let inverse_w = 1.0 / clip.w;
        let reach = REACH / self.step;
        let steps = clip.xy() * inverse_w * self.steps_per_unit + self.shift_in_steps;
        let snapped = float2(
            steps.x.lesser(reach).greater(-reach).round_small(),
            steps.y.lesser(reach).greater(-reach).round_small(),
        );
        let pixels = snapped * self.step + self.size.as_vec2() * 0.5;
        [pixels.x, pixels.y, saturate(clip.z * inverse_w), inverse_w]
    }
}

/// `a.x·b.y − a.y·b.x` with no rounding. Positive where b lies clockwise of a, with y down.
#[inline(always)]
pub fn exact_cross(a: Float2, b: Float2) -> Double {
    Double::from(a.x) * b.y - Double::from(a.y) * b.x
}

/// The projected corners of one triangle in each lane.
pub struct Corners {
    pub position: [Float2; 3],
    pub depth: [Float; 3],
    pub inverse_w: [Float; 3],
}

/// The first and last pixel whose samples a triangle may cover.
pub struct Bounds {
    pub left: Int,
    pub right: Int,
    pub top: Int,
    pub bottom: Int,
}

impl Corners {
    /// Loads the triangles whose corners are at these rows.
    #[inline(always)]
    pub fn load(rows: &[Row], at: [Uint; 3]) -> Self {
        let (a, b, c) = (rows::gather(rows, at[0]), rows::gather(rows, at[1]), rows::gather(rows, at[2]));
        Self {
            position: [float2(a[0], a[1]), float2(b[0], b[1]), float2(c[0], c[1])],
            depth: [a[2], b[2], c[2]],
            inverse_w: [a[3], b[3], c[3]],
        }
    }

    /// Whether each triangle is sure to miss the point: it is on the inner side of one edge and the outer side
    /// of another. Rounding never reverses a comparison of two products.
    #[inline(always)]
    fn misses(&self, point: Float2) -> Bool {
        let [a, b, c] = [self.position[0] - point, self.position[1] - point, self.position[2] - point];
        let [ab, bc, ca] = [a.x * b.y - a.y * b.x, b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x];
        ab.lesser(bc).lesser(ca).lt(0.0) & ab.greater(bc).greater(ca).gt(0.0)
    }

    /// Twice the signed area.
    #[inline(always)]
    pub fn area(&self) -> Float {
        let [a, b, c] = self.position;
        exact_cross(b - a, c - a).to_float()
    }

    /// The bounds within the picture.
    #[inline(always)]
    pub fn bounds(&self, viewport: &Viewport) -> Bounds {
        let inset = viewport.samples.positions().iter().map(|position| position[0]).fold(0.5, f32::min);
        let [a, b, c] = self.position;
        let span = |a: Float, b: Float, c: Float, size: u32| {
            // Truncating rounds down, because nothing is negative by then. These sums are exact.
            let low = (a.lesser(b).lesser(c) + (inset - 1.0 / SUBPIXELS)).greater(0.0);
            let high = (a.greater(b).greater(c) + (1.0 - inset)).lesser(size as f32).greater(0.0);
            (low.to_int_in_range(), high.to_int_in_range() - 1)
        };
        let ((left, right), (top, bottom)) =
            (span(a.x, b.x, c.x, viewport.size.x), span(a.y, b.y, c.y, viewport.size.y));
        Bounds { left, right, top, bottom }
    }
}

/// The triangles that face the right way and may cover a sample. Masks have a bit for each lane.
pub struct Survivors {
    pub lanes: u64,
    /// Those whose corners run counter-clockwise with y down, and so must be swapped.
    pub reversed: u64,
    pub back_facing: u64,
    pub bounds: Bounds,
}

impl Survivors {
    #[inline(always)]
    pub fn new(corners: &Corners, state: &State, viewport: &Viewport) -> Self {
        let area = corners.area();
        let (positive, negative) = (area.gt(0.0).to_bits(), area.lt(0.0).to_bits());
        let front_is_positive = (state.front == Winding::Clockwise) != viewport.y_up;
        let (front, back) = if front_is_positive { (positive, negative) } else { (negative, positive) };
        let facing = match state.cull {
            Cull::Back => front,
            Cull::Front => back,
            Cull::None => front | back,
        };
        let bounds = corners.bounds(viewport);
        let (width, height) = (bounds.right - bounds.left, bounds.bottom - bounds.top);
        let mut holds_sample = (width | height).ge(0);
        let tiny = ((width | height) & !1).eq(0);
        if viewport.samples == Samples::One && tiny.to_bits() & facing != 0 {
            let centre = |pixel: Int| pixel.to_float() + 0.5;
            let [left, right, top, bottom] =
                [centre(bounds.left), centre(bounds.right), centre(bounds.top), centre(bounds.bottom)];
            let above = corners.misses(float2(left, top)) & corners.misses(float2(right, top));
            holds_sample &= !(tiny
                & above
                & corners.misses(float2(left, bottom))
                & corners.misses(float2(right, bottom)));
        }
        Self { lanes: facing & holds_sample.to_bits(), reversed: negative, back_facing: back, bounds }
    }
}

/// An edge function in whole pixels from a tile's first. A sample is covered where all three are at least 0.
pub struct Edge<const SAMPLES: usize> {
    pub step_x: Int,
    pub step_y: Int,
    /// The value at the first sample of the tile's first pixel, the top-left rule included.
    pub start: Int,
    /// How much higher it is at each sample.
    pub to_sample: [Int; SAMPLES],
    /// The highest value at any sample of the tile's first block.
    pub highest: Int,
}

/// Depth is `depth + dot(slope, p - anchor)`.
pub struct DepthPlane {
    pub anchor: Float2,
    pub depth: Float,
    pub slope: Float2,
}

/// What the rasterizer needs to draw triangles of positive area in one tile.
pub struct Setup<const SAMPLES: usize> {
    pub edges: [Edge<SAMPLES>; 3],
    pub plane: DepthPlane,
    /// In blocks of the tile.
    pub blocks: Bounds,
}

impl<const SAMPLES: usize> Setup<SAMPLES> {
    #[inline(always)]
    pub fn new(corners: &Corners, bounds: &Bounds, viewport: &Viewport, origin: UVec2) -> Self {
        let [a, b, c] = corners.position;
        let block = |pixel: Int, origin: u32| {
            (pixel - origin as i32).max(0).min(TILE_SIDE as i32 - 1) >> SIDE.ilog2()
        };
        let (origin_pixels, samples) = (origin.as_vec2(), viewport.samples);
        let (rise_b, rise_c) = (corners.depth[1] - corners.depth[0], corners.depth[2] - corners.depth[0]);
        let (to_b, to_c) = (b - a, c - a);
        let slope = float2(
            exact_cross(float2(rise_b, to_b.y), float2(rise_c, to_c.y)).to_float(),
            exact_cross(float2(to_b.x, rise_b), float2(to_c.x, rise_c)).to_float(),
        );
        let [a, b, c] = [a - origin_pixels, b - origin_pixels, c - origin_pixels];
        Self {
            edges: [Edge::new(a, b, samples), Edge::new(b, c, samples), Edge::new(c, a, samples)],
            plane: DepthPlane {
                anchor: a + viewport.depth_shift,
                depth: corners.depth[0],
                slope: slope / corners.area(),
            },
            blocks: Bounds {
                left: block(bounds.left, origin.x),
                right: block(bounds.right, origin.x),
                top: block(bounds.top, origin.y),
                bottom: block(bounds.bottom, origin.y),
            },
        }
    }
}

impl<const SAMPLES: usize> Edge<SAMPLES> {
    #[inline(always)]
    fn new(from: Float2, to: Float2, samples: Samples) -> Self {
        let along = to - from;
        let top_left = along.y.lt(0.0) | (along.y.eq(0.0) & along.x.gt(0.0));
        // In units of 1/65536 pixel², a step of one pixel is a multiple of 256, so the function can be divided
        // by 256 and rounded down with no loss. The bias makes rounding to nearest do that.
        let bias = Double::from(select(top_left, 127.5 / SUBPIXELS, 128.5 / SUBPIXELS));
        let mut start = [Int::ZERO; SAMPLES];
        for (start, &position) in start.iter_mut().zip(samples.positions()) {
            let value = exact_cross(along, Vec2::from(position) - from) * f64::from(SUBPIXELS) - bias;
            *start = value.limit(EDGE_LIMIT).round().1;
        }
        let (step_x, step_y) =
            ((along.y * -SUBPIXELS).to_int_in_range(), (along.x * SUBPIXELS).to_int_in_range());
        let rise = step_x.max(0) + step_y.max(0);
        let highest =
            start[1..].iter().fold(start[0], |highest, &start| highest.max(start)) + rise * (SIDE as i32 - 1);
        let (first, mut to_sample) = (start[0], start);
        to_sample.iter_mut().for_each(|value| *value -= first);
        Self { step_x, step_y, start: first, to_sample, highest }
    }
}
