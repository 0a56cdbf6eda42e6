//! Fields: a value at each point of a surface, and its gradient.

use super::{Place, Space};
use crate::effects::noise::Noise;
use crate::effects::time::Scroll;
use crate::effects::voronoi::{Lines, Output, Voronoi};
use crate::math::*;
use crate::{Fragment, Look, Texture};
use glam::Vec2;
use std::sync::Arc;

/// A value at each point: `source(coordinates·scale)·gain + bias`.
#[derive(Clone)]
pub struct Field {
    /// What gives the value.
    pub source: Source,
    /// The coordinates across which it lies.
    pub space: Space,
    /// Cells, or repeats of a texture, for each unit of the coordinates.
    pub scale: Vec2,
    /// Multiplies the value.
    pub gain: f32,
    /// Is then added to it.
    pub bias: f32,
}

/// What gives a field's value.
#[derive(Clone)]
pub enum Source {
    /// An output of a Voronoi field.
    Voronoi(VoronoiSource),
    /// Fractal noise.
    Noise(Noise),
    /// A texture's red channel. Vertices read its top level.
    Texture(Arc<Texture>, Scroll),
    /// The dot product of the coordinates with this vector.
    Linear(Vec2),
    /// `saturate((y − level)·gradient)` of the world position. Vertices read it before displacement.
    Height {
        /// Where the value is 0.
        level: f32,
        /// How fast it rises.
        gradient: f32,
    },
    /// The sum of fields, each in its own space.
    Sum(Vec<Field>),
    /// The product of fields, each in its own space.
    Product(Vec<Field>),
}

/// An output of a Voronoi field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoronoiSource {
    /// The cells.
    pub cells: Voronoi,
    /// Which number.
    pub output: Output,
    /// Whether distances are squared.
    pub squared: bool,
    /// Turns the number into lines.
    pub lines: Option<Lines>,
    /// Averages lines over each pixel, given their [mean](Lines::mean). [`Field::at`] keeps it up to date.
    pub filter: Option<f32>,
}

impl Field {
    /// A field with no gain or bias.
    pub fn new(source: Source, space: Space, scale: Vec2) -> Self {
        Self { source, space, scale, gain: 1.0, bias: 0.0 }
    }

    /// The field as it is at `time`, in seconds.
    pub fn at(&self, time: f64) -> Self {
        let all = |fields: &[Field]| fields.iter().map(|field| field.at(time)).collect();
        let source = match &self.source {
            Source::Voronoi(source) => Source::Voronoi(source.at(time)),
            Source::Noise(noise) => Source::Noise(noise.at(time)),
            Source::Texture(texture, scroll) => Source::Texture(texture.clone(), scroll.at(time, Some(1))),
            Source::Sum(fields) => Source::Sum(all(fields)),
            Source::Product(fields) => Source::Product(all(fields)),
            steady => steady.clone(),
        };
        Self { source, ..*self }
    }

    /// The fields that are not sums or products, among this one and its parts.
    pub fn leaves(&self) -> Vec<&Field> {
        match &self.source {
            Source::Sum(fields) | Source::Product(fields) => fields.iter().flat_map(Field::leaves).collect(),
            _ => vec![self],
        }
    }

    /// The value at a place.
    #[inline(always)]
    pub fn value(&self, place: &Place) -> Float {
        let p = place.coordinates(self.space) * self.scale;
        let value = match &self.source {
            Source::Voronoi(source) => source.value(p, place.fragment),
            _ => apart(self.source_value(apart(p), place)),
        };
        value * self.gain + self.bias
    }

    #[inline(never)]
    fn source_value(&self, p: Float2, place: &Place) -> Float {
        match &self.source {
            Source::Voronoi(source) => source.value(p, place.fragment),
            Source::Noise(noise) => noise.value_and_gradient(p).0,
            Source::Texture(texture, scroll) => match place.fragment {
                Some(fragment) => {
                    fragment.sample_level(texture, p + scroll.fraction, level(texture, p, place)).x
                }
                None => texture.sample_level(p + scroll.fraction, 0.0).x,
            },
            Source::Linear(direction) => dot(p, *direction),
            Source::Height { level, gradient } => saturate((place.point.position.y - *level) * *gradient),
            Source::Sum(fields) => fields.iter().fold(Float::ZERO, |sum, field| sum + field.value(place)),
            Source::Product(fields) => {
                fields.iter().fold(Float::ONE, |product, field| product * field.value(place))
            }
        }
    }

    /// The value as vertices see it, and its gradient in the world.
    pub fn value_and_gradient(&self, place: &Place) -> (Float, Float3) {
        let p = place.coordinates(self.space) * self.scale;
        let planar =
            |(value, slope): (Float, Float2)| (value, place.world_gradient(self.space, slope * self.scale));
        let (value, gradient) = match &self.source {
            Source::Voronoi(source) => planar(source.value_and_gradient(p, place.fragment)),
            Source::Noise(noise) => planar(noise.value_and_gradient(p)),
            Source::Texture(texture, scroll) => {
                planar(texture_slope(texture, p + scroll.fraction, level(texture, p, place), place))
            }
            Source::Linear(direction) => planar((dot(p, *direction), (*direction).into())),
            Source::Height { level, gradient } => {
                let value = (place.rest.y - *level) * *gradient;
                (saturate(value), float3(0.0, select(value.eq(saturate(value)), *gradient, 0.0), 0.0))
            }
            Source::Sum(fields) => fields.iter().fold((Float::ZERO, Float3::ZERO), |sum, field| {
                let term = field.value_and_gradient(place);
                (sum.0 + term.0, sum.1 + term.1)
            }),
            Source::Product(fields) => fields.iter().fold((Float::ONE, Float3::ZERO), |product, field| {
                let factor = field.value_and_gradient(place);
                (product.0 * factor.0, product.1 * factor.0 + factor.1 * product.0)
            }),
        };
        (value * self.gain + self.bias, gradient * self.gain)
    }
}

fn level(texture: &Texture, p: Float2, place: &Place) -> Float {
    place.fragment.map_or(Float::ZERO, |fragment| fragment.mip_level(texture, ddx_coarse(p), ddy_coarse(p)))
}

/// The red channel, and its differences across one texel of the level, which unlike its slope are continuous.
fn texture_slope(texture: &Texture, uv: Float2, level: Float, place: &Place) -> (Float, Float2) {
    let step = exp2(clamp(level, 0.0, (texture.level_count() - 1) as f32)) * (0.5 / texture.size());
    let red = |uv: Float2| texture.sample_level(uv, level).x;
    let difference = |half: Float2| red(uv + half) - red(uv - half);
    // The two ends of a difference may err in opposite ways.
    let error = place.fragment.map_or(Vec2::ZERO, |fragment| 2.0 * fragment.rules().texel_error);
    (
        red(uv),
        (float2(difference(float2(step.x, 0.0)), difference(float2(0.0, step.y))) + error) / (step + step),
    )
}

impl VoronoiSource {
    fn at(&self, time: f64) -> Self {
        let lines = self.lines.map(|lines| lines.at(time));
        let filter = match (self.filter, lines) {
            (Some(_), Some(now)) if lines != self.lines => {
                Some(now.mean(&self.cells, self.output, self.squared))
            }
            _ => self.filter,
        };
        Self { cells: self.cells.at(time), lines, filter, ..*self }
    }

    #[inline(always)]
    fn value(&self, p: Float2, fragment: Option<&Fragment>) -> Float {
        self.note(p, fragment);
        match (self.lines, self.filter, fragment) {
            (Some(lines), Some(mean), Some(fragment)) => apart(self.filtered(p, fragment, lines, mean)),
            _ => {
                let value = apart(self.cells.value(p, self.output, self.squared));
                if let Some(lines) = self.lines { lines.value_and_slope(value).0 } else { value }
            }
        }
    }

    #[inline(never)]
    fn filtered(&self, p: Float2, fragment: &Fragment, lines: Lines, mean: f32) -> Float {
        // A distance folds at the border, so its own screen derivatives would be too small just there.
        let (distance, gradient) = self.cells.value_and_gradient(p, self.output, self.squared);
        let (across, down) = (fragment.ddx(p), fragment.ddy(p));
        let spread = length(float2(dot(gradient, across), dot(gradient, down)));
        lines.filtered(distance, spread, length(across).greater(length(down)), mean)
    }

    fn value_and_gradient(&self, p: Float2, fragment: Option<&Fragment>) -> (Float, Float2) {
        self.note(p, fragment);
        let (value, gradient) = self.cells.value_and_gradient(p, self.output, self.squared);
        let (value, slope) = self.lines.map_or((value, Float::ONE), |lines| lines.value_and_slope(value));
        (value, gradient * slope)
    }

    #[inline(always)]
    fn note(&self, p: Float2, fragment: Option<&Fragment>) {
        #[cold]
        fn note(cells: &Voronoi, p: Float2, fragment: &Fragment) {
            let [first, second] = cells.nearest(p);
            fragment.note("voronoi-hash", cells.random(first.cell));
            fragment.note_as("voronoi-cell", first.cell.corner(), Look::Id);
            fragment.note("f1", first.distance);
            fragment.note("f2", second.distance);
        }
        if let Some(fragment) = fragment.filter(|fragment| fragment.is_watched()) {
            note(&self.cells, p, fragment);
        }
    }
}
