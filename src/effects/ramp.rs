//! Colour ramps.

use crate::math::*;
use glam::Vec3;

/// The colour for `value` between stops of (value, linear colour) in rising order, held beyond the ends.
#[inline(always)]
pub fn ramp(stops: &[(f32, Vec3)], value: Float) -> Float3 {
    let mut color = stops.first().map_or(Vec3::ZERO, |stop| stop.1).into();
    for pair in stops.windows(2) {
        let [(from, low), (to, high)] = [pair[0], pair[1]];
        color += (high - low) * saturate((value - from) * (1.0 / (to - from)));
    }
    color
}
