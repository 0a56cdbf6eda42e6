//! Draws a field into a texture.

use super::{Scene, document};
use crate::material::{Field, Interpolated, Place, Source, Space};
use crate::prelude::*;
use crate::{Error, Image, Renderer, Result};

/// A field's values over a square of its coordinates.
pub struct Baked {
    /// The value in red, green and blue, with v = 0 at the bottom.
    pub image: Image<f32>,
    /// The square runs from 0 to this. A `texture` field with `scale = 1 / span` stands in for the original.
    pub span: Vec2,
    /// Whether the field repeats after `span`, so that the image tiles.
    pub tiles: bool,
    /// The space of the coordinates.
    pub space: Space,
}

impl Baked {
    /// The `gain` and `bias` that turn [`Baked::quantized`] codes, read as 0..1, back into values.
    ///
    /// They are 1 and 0 unless some value is outside 0..1.
    pub fn gain_and_bias(&self) -> (f32, f32) {
        let (low, high) = self
            .image
            .pixels()
            .fold((0.0f32, 1.0f32), |(low, high), pixel| (low.min(pixel[0]), high.max(pixel[0])));
        (high - low, low)
    }

    /// The values as linear grey codes of `u8` or `u16`.
    pub fn quantized<C: image::Primitive>(&self) -> image::ImageBuffer<image::Luma<C>, Vec<C>> {
        let (gain, bias) = self.gain_and_bias();
        let largest = C::DEFAULT_MAX_VALUE.to_f32().unwrap_or(1.0);
        image::ImageBuffer::from_fn(self.image.width(), self.image.height(), |x, y| {
            let code = C::from((self.image[(x, y)][0] - bias) / gain * largest + 0.5);
            image::Luma([code.unwrap_or(C::DEFAULT_MIN_VALUE)])
        })
    }
}

impl Scene {
    /// Bakes the `[field.NAME]` at the scene's time, into an image of the scene's size.
    ///
    /// Without a `span` it covers one period of the field or, if that has none, the coordinates from 0 to 1.
    pub fn bake(&self, name: &str, span: Option<Vec2>) -> Result<Baked> {
        let field = self.fields.get(name).ok_or_else(|| {
            let suggestion = document::suggest(name, self.fields.keys().map(String::as_str));
            Error::Invalid(format!("the scene has no field called `{name}`; {suggestion}"))
        })?;
        let leaves = field.leaves();
        if leaves
            .iter()
            .any(|leaf| matches!(leaf.source, Source::Height { .. }) || leaf.space != leaves[0].space)
        {
            return Err(Error::Invalid(format!(
                "`{name}` depends on height or on two spaces, so no flat image can hold it"
            )));
        }
        let periods: Option<Vec<Vec2>> = leaves.iter().map(|leaf| period(leaf)).collect();
        let is_period = |span: &Vec2| {
            let divides =
                |period: &Vec2| (span / period).abs_diff_eq((span / period).round().max(Vec2::ONE), 1e-4);
            periods.as_ref().is_some_and(|periods| periods.iter().all(divides))
        };
        let longest = periods.iter().flatten().fold(Vec2::ZERO, |longest, &period| longest.max(period));
        let span =
            span.or((1..=16).map(|multiple| longest * multiple as f32).find(is_period)).unwrap_or(Vec2::ONE);
        let span = if leaves[0].space == Space::Screen { Vec2::ONE } else { span };

        let mesh = Mesh::new(&Geometry::quad(2.0, 1))?;
        let mut frame = Frame::new(self.width, self.height);
        frame.draw(&mesh, Baker { field: field.at(self.time), span });
        Ok(Baked {
            image: Renderer::new().render(&frame)?,
            span,
            tiles: is_period(&span),
            space: leaves[0].space,
        })
    }
}

/// After how much of its coordinates a field repeats.
fn period(field: &Field) -> Option<Vec2> {
    let cells = match &field.source {
        Source::Voronoi(source) => source.cells.period?,
        Source::Noise(noise) => noise.period?,
        Source::Texture(..) => 1,
        _ => return None,
    };
    Some(cells as f32 / field.scale.abs())
}

struct Baker {
    field: Field,
    span: Vec2,
}

impl Shader for Baker {
    type Varyings = ();

    fn vertex(&self, vertex: &Vertex) -> (Float4, ()) {
        (vertex.position().extend(1.0), ())
    }

    fn fragment(&self, _: &(), fragment: &Fragment) -> Float4 {
        let (pixel, size) = (fragment.position(), fragment.resolution());
        let p = float2(pixel.x, size.y - pixel.y) / size * self.span;
        let point =
            Interpolated { uv: p, object_xz: p, position: float3(p.x, 0.0, p.y), ..Interpolated::default() };
        Float3::from(self.field.value(&Place {
            point: &point,
            rest: &point.position,
            fragment: Some(fragment),
        }))
        .extend(1.0)
    }
}
