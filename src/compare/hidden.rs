//! Finds the mistakes that can hide within the tolerance.
//!
//! Anisotropic filtering or missing mips can pass for a mip bias, and a compressed normal map for a filter's
//! rounding. But each leaves its own pattern, and drawing it takes a right capture's difference up, not down.

use super::area::{Area, difference, pixels};
use super::fit::MIP_BIAS;
use super::mistakes::{self, Mistake};
use super::theory::{Easel, SLACK, Theory};
use super::tolerance::Judgement;
use crate::report::Cause;
use crate::{Image, Result, Rules};
use image::GrayImage;

/// How much of the difference must go.
const ENOUGH: f32 = 0.25;
/// Where the scene has an anisotropic filter, any blur may come nearer to the vendor's own.
const ENOUGH_IF_ANISOTROPIC: f32 = 0.8;
const SQUARES: usize = 12;
/// A difference is looked into if it moves such a share of pixels by more than so many codes.
const NOTICEABLE: [(f64, u8); 2] = [(0.0002, 8), (0.02, 2)];

/// The cause of a capture's difference from `centre`, which `rules` drew, and a judgement that counts it as excess.
pub fn find(
    easel: &mut Easel,
    base: &Theory,
    rules: Rules,
    centre: &Image,
) -> Result<Option<(Cause, Judgement)>> {
    // The sharpest bias is legal only for some gradients. A mistake that fits as well is far likelier.
    let (fitted, unbiased) = (centre, Rules { mip_bias: 0.0, ..rules });
    let redrawn;
    let centre = if rules.mip_bias <= *MIP_BIAS.start() {
        redrawn = easel.draw(base, unbiased, &Area::whole(centre))?;
        &redrawn
    } else {
        centre
    };
    let beyond =
        pixels(centre).iter().zip(pixels(&base.capture)).map(|(a, b)| difference(a, b).saturating_sub(SLACK));
    let excess = GrayImage::from_vec(centre.width(), centre.height(), beyond.collect()).unwrap_or_default();
    let share_over =
        |codes| excess.iter().filter(|&&excess| excess > codes - SLACK).count() as f64 / excess.len() as f64;
    if NOTICEABLE.into_iter().all(|(share, codes)| share_over(codes) < share) {
        return Ok(None);
    }
    let area = Area::worst(&excess, SQUARES);
    let (before, mut best) = (area.error(centre, &base.capture, SLACK), None::<Cause>);
    let rival = area.error(fitted, &base.capture, SLACK);
    let enough = if base.may_be_anisotropic() { ENOUGH_IF_ANISOTROPIC } else { ENOUGH };
    mistakes::hidden_only(base, &mut |Mistake { name, fix, theory, .. }| {
        let left = easel.error(&theory, unbiased, &area)?;
        let explains = 1.0 - left as f32 / before as f32;
        if left <= rival + before / 50 && explains > best.as_ref().map_or(enough, |best| best.explains) {
            best = Some(Cause { name, fix, explains });
        }
        Ok(false)
    })?;
    Ok(best.map(|cause| (cause, Judgement { passes: false, excess })))
}
