//! Finds the one set of legal choices under which the reference comes nearest to a capture.
//!
//! A driver makes each choice once for the whole frame. Allowing all of them at once would allow real bugs.

use super::area::{Area, Draw};
use super::theory::Theory;
use crate::{Derivatives, Result, Rules};
use glam::vec2;

/// Vulkan's bounds on the mip level, around the Euclidean formula.
pub const MIP_BIAS: std::ops::RangeInclusive<f32> = -0.5..=1.0;

pub fn rules(draw: &mut Draw, theory: &Theory, area: &Area) -> Result<Rules> {
    let mut best = (Rules::default(), u64::MAX);
    let mut improve = |change: &dyn Fn(Rules) -> Rules| {
        let rules = change(best.0);
        if MIP_BIAS.contains(&rules.mip_bias) {
            let error = area.error(&draw(rules, area)?, &theory.capture, 0);
            // A choice that hardly matters stays as Direct3D has it.
            if (error as f64) < 0.995 * best.1 as f64 {
                best = (rules, error);
            }
        }
        Result::Ok(())
    };
    improve(&|rules| rules)?;
    improve(&|rules| Rules { snap_in_vertex_stage: true, ..rules })?;
    for (subpixel_bits, snap_before_clipping) in [(4, true), (4, false), (8, true), (6, false)] {
        improve(&|rules| Rules {
            subpixel_bits,
            snap_before_clipping,
            snap_in_vertex_stage: false,
            ..rules
        })?;
    }
    // A vertex that lies near half-way between two coarse steps may snap to either.
    for nudge in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
        improve(&|rules| Rules {
            subpixel_bits: 4,
            snap_before_clipping: true,
            snap_in_vertex_stage: false,
            shift: nudge / 400.0,
            ..rules
        })?;
    }
    improve(&|rules| Rules { y_up: true, ..rules })?;
    improve(&|rules| Rules { derivatives: Derivatives::Coarse, ..rules })?;
    for anisotropic_bias in [0.5, -0.5].into_iter().filter(|_| theory.may_be_anisotropic()) {
        improve(&|rules| Rules { anisotropic_bias, ..rules })?;
    }
    for step in [0.5, -0.5, 0.25, -0.25, 0.25, 0.125, -0.125] {
        improve(&|rules| Rules { mip_bias: rules.mip_bias + step, ..rules })?;
    }
    Ok(best.0)
}

/// The choices in words.
pub fn describe(rules: Rules) -> String {
    let direction = if rules.y_up { "up, as in OpenGL" } else { "down" };
    let derivatives = if rules.derivatives == Derivatives::Coarse { "coarse" } else { "fine-grained" };
    let Rules { subpixel_bits, mip_bias, .. } = rules;
    format!(
        "judged with {subpixel_bits} sub-pixel bits, y {direction}, {derivatives} derivatives and a mip bias of {mip_bias}"
    )
}
