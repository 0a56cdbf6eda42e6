//! What the eye makes of one image: blurred colour, edges and points. Every filter is separable.

use super::color;
use crate::Image;
use crate::math::{Float, Float3, LANES, float2, float3, length, saturate, srgb};
use glam::Mat3;
use std::array::from_fn;
use std::f64::consts::PI;
use std::ops::Range;

/// A 4K monitor that is 0.7 m wide, seen from 0.7 m.
const PIXELS_PER_DEGREE: f64 = 3840.0 * PI / 180.0;
/// Three standard deviations of the widest blur, in whole pixels.
const REACH: usize = 10;
/// The same for the feature detectors.
const FEATURE_REACH: usize = 9;
/// Beyond this, the two narrow blurs have less than a millionth of their weight.
const NARROW_REACH: usize = 5;
/// How many values hold one row of a tile, with its margins.
const SPAN: usize = (LANES + 2 * REACH).div_ceil(LANES);

/// Weights from the centre outwards. The other side has the same ones, times `MIRROR`.
struct Kernel<const TAPS: usize, const MIRROR: i8 = 1>([f32; TAPS]);

impl<const TAPS: usize, const MIRROR: i8> Kernel<TAPS, MIRROR> {
    /// Scales the positive weights to a sum of 1, and the negative ones to −1.
    fn new(weight: impl Fn(f64) -> f64) -> Self {
        let weights = || (1 - TAPS as i32..TAPS as i32).map(|offset| weight(offset.into()));
        Self(from_fn(|offset| {
            let own = weight(offset as f64);
            let alike = weights().filter(|other| (*other > 0.0) == (own > 0.0));
            (own / alike.sum::<f64>().abs()) as f32
        }))
    }

    /// Filters the samples around the one numbered [`REACH`].
    #[inline(always)]
    fn apply(&self, sample: impl Fn(usize) -> Float) -> Float {
        let mut sum = sample(REACH) * self.0[0];
        for (offset, &weight) in self.0.iter().enumerate().skip(1) {
            let (after, before) = (sample(REACH + offset), sample(REACH - offset));
            sum += if MIRROR > 0 { after + before } else { after - before } * weight;
        }
        sum
    }
}

/// One row of a tile, as it is perceived.
pub(super) struct Seen {
    /// Linear sRGB.
    pub color: Float3,
    pub edge: Float,
    pub point: Float,
}

/// One row of a tile, after the horizontal half of each filter.
struct Across {
    luminance: Float,
    red_green: Float,
    blue_yellow: [Float; 2],
    smooth: Float,
    edge: Float,
    point: Float,
}

pub(super) struct Filters {
    linear: [f32; 256],
    to_opponent: Mat3,
    from_opponent: Mat3,
    luminance: Kernel<{ NARROW_REACH + 1 }>,
    red_green: Kernel<{ NARROW_REACH + 1 }>,
    /// A sum of two Gaussians is not separable, so each is applied alone.
    blue_yellow: [Kernel<{ REACH + 1 }>; 2],
    blue_yellow_shares: [f32; 2],
    smooth: Kernel<{ FEATURE_REACH + 1 }>,
    edge: Kernel<{ FEATURE_REACH + 1 }, -1>,
    point: Kernel<{ FEATURE_REACH + 1 }>,
}

impl Filters {
    pub fn new() -> Self {
        // Contrast sensitivity, with the paper's parameters a and b.
        let blur = |b: f64| move |x: f64| libm::exp(-libm::pow(PI * x / PIXELS_PER_DEGREE, 2.0) / b);
        let blue_yellow = [(34.1, 0.04), (13.5, 0.025)];
        let volumes = blue_yellow.map(|(a, b)| {
            let area: f64 = (-(REACH as i32)..=REACH as i32).map(f64::from).map(blur(b)).sum();
            a * (PI / b).sqrt() * area * area
        });
        // The eye's edge detector is 0.082° wide.
        let variance = libm::pow(0.5 * 0.082 * PIXELS_PER_DEGREE, 2.0);
        let gaussian = |x: f64| libm::exp(-x * x / (2.0 * variance));
        Self {
            linear: from_fn(|code| srgb::decode(code as f64 / 255.0) as f32),
            to_opponent: color::to_opponent(),
            from_opponent: color::to_opponent().inverse(),
            luminance: Kernel::new(blur(0.0047)),
            red_green: Kernel::new(blur(0.0053)),
            blue_yellow: blue_yellow.map(|(_, b)| Kernel::new(blur(b))),
            blue_yellow_shares: volumes.map(|volume| (volume / (volumes[0] + volumes[1])) as f32),
            smooth: Kernel::new(gaussian),
            edge: Kernel::new(|x| -x * gaussian(x)),
            point: Kernel::new(|x| (x * x / variance - 1.0) * gaussian(x)),
        }
    }

    /// Each row of the tile that starts at column `left`. The image's border repeats outwards.
    pub fn look(&self, image: &Image, left: u32, rows: Range<u32>) -> impl Iterator<Item = Seen> {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let inside = |padded: usize, size: usize| padded.saturating_sub(REACH).min(size - 1);
        let columns = from_fn(|x| inside(left as usize + x, width));
        let (pixels, _) = image.as_chunks();
        let across: Vec<_> = (rows.start as usize..rows.end as usize + 2 * REACH)
            .map(|y| self.across(&pixels[inside(y, height) * width..], &columns))
            .collect();
        (0..rows.len()).map(move |y| self.down(&across[y..=y + 2 * REACH]))
    }

    fn across(&self, row: &[[u8; 4]], columns: &[usize; LANES + 2 * REACH]) -> Across {
        let mut linear = [[0.0; SPAN * LANES]; 3];
        for (x, &column) in columns.iter().enumerate() {
            for (plane, code) in linear.iter_mut().zip(row[column]) {
                plane[x] = self.linear[usize::from(code)];
            }
        }
        let [red, green, blue]: [[Float; SPAN]; 3] = bytemuck::cast(linear);
        let mut planes = [[Float::ZERO; SPAN]; 3];
        for i in 0..SPAN {
            let opponent = self.to_opponent * float3(red[i], green[i], blue[i]);
            [planes[0][i], planes[1][i], planes[2][i]] = [opponent.x, opponent.y, opponent.z];
        }
        let [luminance, red_green, blue_yellow] = planes.each_ref().map(|plane| {
            #[inline(always)]
            |x: usize| bytemuck::pod_read_unaligned(&bytemuck::bytes_of(plane)[4 * x..4 * (x + LANES)])
        });
        Across {
            luminance: self.luminance.apply(luminance),
            red_green: self.red_green.apply(red_green),
            blue_yellow: [self.blue_yellow[0].apply(blue_yellow), self.blue_yellow[1].apply(blue_yellow)],
            smooth: self.smooth.apply(luminance),
            edge: self.edge.apply(luminance),
            point: self.point.apply(luminance),
        }
    }

    fn down(&self, rows: &[Across]) -> Seen {
        let blue_yellow =
            |i: usize| self.blue_yellow[i].apply(|y| rows[y].blue_yellow[i]) * self.blue_yellow_shares[i];
        let opponent = float3(
            self.luminance.apply(|y| rows[y].luminance),
            self.red_green.apply(|y| rows[y].red_green),
            blue_yellow(0) + blue_yellow(1),
        );
        let smooth = |y: usize| rows[y].smooth;
        Seen {
            color: saturate(self.from_opponent * opponent),
            edge: length(float2(self.smooth.apply(|y| rows[y].edge), self.edge.apply(smooth))),
            point: length(float2(self.smooth.apply(|y| rows[y].point), self.point.apply(smooth))),
        }
    }
}
