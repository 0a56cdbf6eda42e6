//! How far each pixel of a right render may be from the reference, and whether a capture stays within that.
//!
//! Even with its choices fitted, a driver rounds in its own way. The frame is drawn again with each such
//! error, and a pixel may move as far as those move it: a lot on a silhouette or a sharp highlight, and one code
//! in a flat area. The same is done for the means of small blocks, in which rounding cancels and a bias does not.

use super::area::{Area, Draw, pixels};
use super::theory::Theory;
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

/// Which of the [`freedoms`] is that of anisotropic filters. It is the last.
const ANISOTROPIC: usize = 3;

/// The ways in which a driver may differ from `rules`. Each is a list of extremes, and their effects add up.
///
/// The first list moves vertices. The others are for textures.
fn freedoms(rules: Rules) -> [Vec<Rules>; 4] {
    let step = 1.0 / (1 << rules.subpixel_bits) as f32;
    // Of a coarse step, half each way moves every vertex in one of the extremes. A whole one would hide real errors.
    let reach = (step / 2.0).max(1.0 / 256.0);
    let corners = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)];
    // Two surfaces that cross at a shallow angle magnify a step of their vertices.
    let shift = |corner: &Vec2| Rules {
        shift: rules.shift + corner * reach,
        depth_shift: corner * step * 16.0,
        // A pixel on an edge may read just outside its triangle, so in two extremes varyings go the other way.
        varying_shift: if corner.x == corner.y { Vec2::ZERO } else { corner * reach * -2.0 },
        ..rules
    };
    let mip = |bias: f32| Rules { mip_bias: rules.mip_bias + bias, ..rules };
    let texel = |corner: &Vec2| Rules { texel_error: corner / 255.0, ..rules };
    [
        corners.iter().map(shift).collect(),
        [0.125, -0.125].map(mip).into(),
        corners[..2].iter().map(texel).collect(),
        // The widest kernels blur along the longer gradient too, which takes more levels to imitate.
        [1.0, 2.0, -1.0, 3.0, 4.0]
            .map(|bias| Rules { anisotropic_bias: rules.anisotropic_bias + bias, ..rules })
            .into(),
    ]
}

/// A picture, and how far each of its channels may move.
struct Range {
    centre: Image,
    radius: Vec<u8>,
    /// The radius before the freedom that is being measured, and the furthest that this one has moved each channel.
    settled: Vec<u8>,
    reach: Vec<u8>,
}

impl Range {
    fn new(centre: Image) -> Self {
        Self { radius: vec![1; centre.len()], settled: Vec::new(), reach: Vec::new(), centre }
    }

    fn start_freedom(&mut self) {
        (self.settled, self.reach) = (self.radius.clone(), vec![0; self.radius.len()]);
    }

    /// Takes in one extreme, whose effect counts `times` over, and is [`spread`] if `lends`.
    fn widen(&mut self, moved: &Image, times: u8, lends: bool) {
        for (reach, (centre, moved)) in self.reach.iter_mut().zip(self.centre.iter().zip(moved.iter())) {
            *reach = centre.abs_diff(*moved).saturating_mul(times).max(*reach);
        }
        self.radius.copy_from_slice(&self.reach);
        if lends {
            spread(&self.reach, &mut self.radius, self.centre.width() as usize);
        }
        self.radius
            .iter_mut()
            .zip(&self.settled)
            .for_each(|(radius, &more)| *radius = radius.saturating_add(more));
    }

    /// How many codes each pixel lies beyond `times` its tolerance.
    fn excess(&self, image: &Image, times: u8) -> GrayImage {
        let mut excess = GrayImage::new(image.width(), image.height());
        let width = image.width() as usize;
        excess.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            let [values, centres, radii] = [image.as_raw(), self.centre.as_raw(), &self.radius]
                .map(|all| all[4 * y * width..].as_chunks::<4>().0);
            for (((excess, value), centre), radius) in row.iter_mut().zip(values).zip(centres).zip(radii) {
                let beyond =
                    |i: usize| value[i].abs_diff(centre[i]).saturating_sub(radius[i].saturating_mul(times));
                *excess = beyond(0).max(beyond(1)).max(beyond(2));
            }
        });
        excess
    }
}

/// How a capture stands against the tolerance.
pub struct Judgement {
    pub passes: bool,
    /// How many codes each pixel, or else its block, lies beyond its tolerance.
    pub excess: GrayImage,
}

impl Judgement {
    /// Judges a capture within an area, and takes the rest to be right. `centre` is that area, drawn by `rules`.
    ///
    /// An extreme can only widen the tolerance. So it is drawn only where there is still some excess, and not at
    /// all once the whole picture passes, which then has none.
    pub fn new(draw: &mut Draw, rules: Rules, centre: Image, theory: &Theory, area: &Area) -> Result<Self> {
        let capture = &*theory.capture;
        let kinds = ANISOTROPIC + usize::from(theory.may_be_anisotropic());
        let centre = area.lay(centre, capture);
        let (mut blocks, mut points) = (Range::new(block_means(&centre)), Range::new(centre));
        let means = block_means(capture);
        let mut judgement = Self::against(&points, capture, &blocks, &means);
        'freedoms: for (kind, extremes) in freedoms(rules).into_iter().enumerate().take(kinds) {
            [&mut blocks, &mut points].into_iter().for_each(Range::start_freedom);
            for (index, rules) in extremes.into_iter().enumerate() {
                if judgement.passes && area.is_whole() {
                    break 'freedoms;
                }
                // The square next to an excess may lend it reach.
                let doubtful = area.near(&judgement.excess, 1);
                let moved = doubtful.lay(draw(rules, &doubtful)?, &points.centre);
                // If the first extreme changes nothing, no such texture is in sight.
                if kind > 0 && index == 0 && moved == points.centre {
                    break;
                }
                // A vendor's kernel has another shape too, not only another size.
                let shaped = kind == ANISOTROPIC;
                rayon::join(
                    || blocks.widen(&block_means(&moved), 1, shaped),
                    || points.widen(&moved, if shaped { 2 } else { 1 }, true),
                );
                judgement = Self::against(&points, capture, &blocks, &means);
            }
        }
        if judgement.passes && area.is_whole() {
            judgement.excess.fill(0);
        }
        Ok(judgement)
    }

    fn against(points: &Range, capture: &Image, blocks: &Range, means: &Image) -> Self {
        let (mut excess, block_excess) = (points.excess(capture, 1), blocks.excess(means, 1));
        // One is always let off, for the sake of small pictures.
        let few = |excess: &GrayImage, codes: u8, share: f64| {
            excess.iter().filter(|&&excess| excess > codes).count() as f64
                <= (share * excess.len() as f64).max(1.0)
        };
        let passes = few(&block_excess, FAR, FAR_BLOCKS)
            && few(&block_excess, 0, NEAR)
            && few(&excess, 0, NEAR)
            && few(&points.excess(capture, 2), FAR, FAR_PIXELS);
        let (width, block) = (capture.width() as usize, BLOCK as usize);
        excess.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            let blocks = &block_excess.as_raw()[y / block * width.div_ceil(block)..];
            for (own, &least) in row.chunks_mut(block).zip(blocks) {
                own.iter_mut().for_each(|own| *own = least.max(*own));
            }
        });
        Self { passes, excess }
    }
}

/// The share of pixels that an anisotropic filter decides.
pub fn anisotropic_share(draw: &mut Draw, rules: Rules, centre: &Image) -> Result<f64> {
    let blurred = draw(freedoms(rules)[ANISOTROPIC][0], &Area::whole(centre))?;
    let changed = pixels(&blurred).iter().zip(pixels(centre)).filter(|(a, b)| a != b);
    Ok(changed.count() as f64 / pixels(centre).len() as f64)
}

/// Lends half of each pixel's reach to its four neighbours. Where a pattern is finer than the error, a few
/// extremes can happen to miss in one pixel what they find in the next.
fn spread(reach: &[u8], spread: &mut [u8], width: usize) {
    for step in [4, 4 * width].into_iter().filter(|&step| step < reach.len()) {
        spread.iter_mut().zip(&reach[step..]).for_each(|(own, other)| *own = (other / 2).max(*own));
        spread[step..].iter_mut().zip(reach).for_each(|(own, other)| *own = (other / 2).max(*own));
    }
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
