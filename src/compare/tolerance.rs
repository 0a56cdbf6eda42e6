//! How far each pixel of a right render may be from the reference, and whether a capture stays within that.
//!
//! Even with its choices fitted, a driver rounds in its own way. The frame is drawn again with each such
//! error, and a pixel may move as far as those move it: a lot on a silhouette or a sharp highlight, and one code
//! in a flat area. The same is done for the means of small blocks, in which rounding cancels and a bias does not.

use super::area::{Area, Draw, pixels};
use crate::{Image, Result, Rules};
use glam::{Vec2, vec2};
use image::GrayImage;
use rayon::prelude::*;

const BLOCK: u32 = 8;

/// The share of pixels that may be far out: beyond twice their tolerance and [`FAR`] codes more. A few
/// extremes cannot find every pixel that rounding may flip.
const FAR_PIXELS: f64 = 0.0002;
const FAR: u8 = 4;
/// The share of blocks that may be more than [`FAR`] codes beyond their tolerance.
const FAR_BLOCKS: f64 = 0.0005;
/// The share of pixels, and of blocks, that may be beyond their tolerance at all.
const NEAR: f64 = 0.015;

/// Which of the [`freedoms`] is that of anisotropic filters.
const ANISOTROPIC: usize = 3;

/// The ways in which a driver may differ from `rules`. Each is a list of extremes, and their effects add up.
///
/// The first list moves vertices. The others are for textures.
fn freedoms(rules: Rules) -> [Vec<Rules>; 4] {
    let step = 1.0 / (1 << rules.subpixel_bits) as f32;
    let corners = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)];
    // Two surfaces that cross at a shallow angle magnify a step of their vertices.
    let shift = |corner: &Vec2| Rules {
        shift: rules.shift + corner * step,
        depth_shift: corner * step * 16.0,
        ..rules
    };
    let mip = |bias: f32| Rules { mip_bias: rules.mip_bias + bias, ..rules };
    let texel = |corner: &Vec2| Rules { texel_error: corner / 255.0, ..rules };
    [
        corners.iter().map(shift).collect(),
        [0.125, -0.125].map(mip).into(),
        corners[..2].iter().map(texel).collect(),
        [1.0, 2.0, -1.0]
            .map(|bias| Rules { anisotropic_bias: rules.anisotropic_bias + bias, ..rules })
            .into(),
    ]
}

/// A picture, and how far each of its channels may move.
struct Range {
    centre: Image,
    radius: Vec<u8>,
}

impl Range {
    fn new(centre: Image) -> Self {
        Self { radius: vec![1; centre.len()], centre }
    }

    /// Raises `reach` to how far `moved` is from the centre.
    fn measure(&self, moved: &Image, reach: &mut [u8]) {
        let channels = reach.iter_mut().zip(self.centre.iter().zip(moved.iter()));
        channels.for_each(|(reach, (centre, moved))| *reach = centre.abs_diff(*moved).max(*reach));
    }

    fn widen(&mut self, reach: &[u8]) {
        self.radius.iter_mut().zip(reach).for_each(|(radius, &reach)| *radius = radius.saturating_add(reach));
    }

    /// How many codes each pixel lies beyond `times` its tolerance.
    fn excess(&self, image: &Image, times: u8) -> GrayImage {
        let beyond = |((value, centre), radius): ((&[u8; 4], &[u8; 4]), &[u8; 4])| {
            (0..3)
                .map(|i| value[i].abs_diff(centre[i]).saturating_sub(radius[i].saturating_mul(times)))
                .fold(0, u8::max)
        };
        let all = pixels(image).par_iter().zip(pixels(&self.centre)).zip(self.radius.as_chunks().0);
        GrayImage::from_vec(image.width(), image.height(), all.map(beyond).collect()).unwrap_or_default()
    }
}

/// How a capture stands against the tolerance.
pub struct Judgement {
    pub passes: bool,
    /// How many codes each pixel, or else its block, lies beyond its tolerance.
    pub excess: GrayImage,
    /// The share of pixels whose tolerance an anisotropic filter has widened.
    pub anisotropic: f64,
}

impl Judgement {
    pub fn new(draw: &mut Draw, rules: Rules, capture: &Image) -> Result<Self> {
        let whole = Area::whole(capture);
        let centre = draw(rules, &whole)?;
        let (mut blocks, mut points) = (Range::new(block_means(&centre)), Range::new(centre));
        let mut widened = 0;
        for (kind, extremes) in freedoms(rules).into_iter().enumerate() {
            let (mut block_reach, mut point_reach) =
                (vec![0; blocks.radius.len()], vec![0; points.radius.len()]);
            for (index, rules) in extremes.into_iter().enumerate() {
                let moved = draw(rules, &whole)?;
                // If the first extreme changes nothing, no such texture is in sight.
                if kind > 0 && index == 0 && moved == points.centre {
                    break;
                }
                rayon::join(
                    || blocks.measure(&block_means(&moved), &mut block_reach),
                    || points.measure(&moved, &mut point_reach),
                );
            }
            if kind == ANISOTROPIC {
                // A vendor's kernel has another shape too, not only another size.
                point_reach.iter_mut().for_each(|reach| *reach = reach.saturating_mul(2));
                block_reach = spread(&block_reach, blocks.centre.width() as usize);
                widened = point_reach.as_chunks::<4>().0.iter().filter(|reach| **reach != [0; 4]).count();
            }
            blocks.widen(&block_reach);
            points.widen(&spread(&point_reach, capture.width() as usize));
        }
        let (mut excess, block_excess) = (points.excess(capture, 1), blocks.excess(&block_means(capture), 1));
        // One is always let off, for the sake of small pictures.
        let few = |excess: &GrayImage, codes: u8, share: f64| {
            excess.iter().filter(|&&excess| excess > codes).count() as f64
                <= (share * excess.len() as f64).max(1.0)
        };
        let passes = few(&points.excess(capture, 2), FAR, FAR_PIXELS)
            && few(&block_excess, FAR, FAR_BLOCKS)
            && few(&excess, 0, NEAR)
            && few(&block_excess, 0, NEAR);
        for (x, y, pixel) in excess.enumerate_pixels_mut() {
            pixel[0] = pixel[0].max(block_excess[(x / BLOCK, y / BLOCK)][0]);
        }
        Ok(Self { passes, anisotropic: widened as f64 / excess.len() as f64, excess })
    }

    /// The sum of all excess.
    pub fn error(&self) -> u64 {
        self.excess.iter().map(|&excess| u64::from(excess)).sum()
    }
}

/// Lends half of each pixel's reach to its four neighbours. Where a pattern is finer than the error, a few
/// extremes can happen to miss in one pixel what they find in the next.
fn spread(reach: &[u8], width: usize) -> Vec<u8> {
    let mut spread = reach.to_vec();
    for step in [4, 4 * width].into_iter().filter(|&step| step < reach.len()) {
        spread.iter_mut().zip(&reach[step..]).for_each(|(own, other)| *own = (other / 2).max(*own));
        spread[step..].iter_mut().zip(reach).for_each(|(own, other)| *own = (other / 2).max(*own));
    }
    spread
}

fn block_means(image: &Image) -> Image {
    let (width, block) = (image.width() as usize, BLOCK as usize);
    let means = pixels(image).par_chunks(width * block).flat_map_iter(|band| {
        let mut columns = vec![0u16; 4 * width];
        for row in band.chunks(width) {
            columns.iter_mut().zip(row.as_flattened()).for_each(|(sum, &value)| *sum += u16::from(value));
        }
        let mean = |columns: &[[u16; 4]]| {
            let count = (columns.len() * band.len() / width) as u16;
            [0, 1, 2, 3]
                .map(|i| ((columns.iter().map(|column| column[i]).sum::<u16>() + count / 2) / count) as u8)
        };
        columns.as_chunks().0.chunks(block).flat_map(mean).collect::<Vec<_>>()
    });
    Image::from_vec(image.width().div_ceil(BLOCK), image.height().div_ceil(BLOCK), means.collect())
        .unwrap_or_default()
}
