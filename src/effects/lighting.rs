//! Blinn-Phong, as Unity URP's SimpleLit has it.

use crate::math::*;
use glam::Vec3;

/// A light. Colours are linear, and may exceed 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Light {
    /// Infinitely far away.
    Directional {
        /// The unit vector towards the light.
        to_light: Vec3,
        /// Its colour.
        color: Vec3,
    },
    /// Fades as `saturate(1 − (d / range)⁴)² / d²` with the distance d.
    Point {
        /// Where it is.
        position: Vec3,
        /// Its colour at a distance of 1.
        color: Vec3,
        /// Where it has faded to nothing. May be infinite.
        range: f32,
    },
}

impl Light {
    /// The unit vector from `position` towards the light, and the colour that arrives.
    #[inline(always)]
    pub fn arriving(&self, position: Float3) -> (Float3, Float3) {
        match *self {
            Self::Directional { to_light, color } => (to_light.into(), color.into()),
            Self::Point { position: source, color, range } => {
                let to_light = source - position;
                let squared = dot(to_light, to_light).greater(1.0 / 16_384.0);
                let share = squared / (range * range);
                let window = saturate(1.0 - share * share);
                (to_light * rsqrt(squared), color * (window * window / squared))
            }
        }
    }
}

/// The light that a surface sends to the viewer, before its own colours are applied.
#[derive(Clone, Copy, Debug)]
pub struct Reflected {
    /// `Σ color·max(n·L, 0)`, to be multiplied by the albedo.
    pub diffuse: Float3,
    /// `Σ color·saturate(n·H)^exponent`, to be multiplied by the specular colour. It is not masked by n·L.
    pub specular: Float3,
}

/// The specular exponent for a smoothness in 0..1: 2^(10·smoothness + 1).
#[inline(always)]
pub fn exponent(smoothness: impl Into<Float>) -> Float {
    exp2(10.0 * smoothness.into() + 1.0)
}

/// Lights a point. `normal` and `to_viewer` are unit vectors.
#[inline(always)]
pub fn blinn_phong(
    lights: &[Light],
    position: Float3,
    normal: Float3,
    to_viewer: Float3,
    exponent: Float,
) -> Reflected {
    let mut sum = Reflected { diffuse: Float3::ZERO, specular: Float3::ZERO };
    // The usual case, in which the sums need no registers until the end.
    if let [Light::Directional { to_light, color }] = *lights {
        sum.add(to_light.into(), color.into(), normal, to_viewer, exponent);
        return sum;
    }
    for light in lights {
        // Apart, so that a directional light's numbers stay uniform and take no registers.
        if let Light::Directional { to_light, color } = *light {
            sum.add(to_light.into(), color.into(), normal, to_viewer, exponent);
        } else {
            let (to_light, color) = light.arriving(position);
            sum.add(to_light, color, normal, to_viewer, exponent);
        }
    }
    sum
}

/// The natural logarithm of the faintest highlight that is drawn: about 10⁻⁹.
const FAINTEST: f32 = -21.0;

impl Reflected {
    #[inline(always)]
    fn add(&mut self, to_light: Float3, color: Float3, normal: Float3, to_viewer: Float3, exponent: Float) {
        let halfway = to_light + to_viewer;
        self.diffuse += color * dot(normal, to_light).greater(0.0);
        // The power of the squared cosine, which saves a square root.
        let facing = dot(normal, halfway).greater(0.0);
        let (above, below, power) = (facing * facing, dot(halfway, halfway), 0.5 * exponent);
        // xⁿ is at most e^(n·(x − 1)), so most pixels are known to have no highlight before its costly steps.
        let shows = ((above - below) * power).gt(below * FAINTEST);
        if shows.any() {
            self.specular += color * select(shows, pow(saturate(above / below), power), 0.0);
        }
    }
}
