//! Values that a shader has named, and the debug views that show them.

use super::{Draw, Fragment};
use crate::math::*;

/// The views that work with any shader: a name, and what it shows.
pub const PIPELINE_VIEWS: [(&str, &str); 5] = [
    ("depth", "depth, white at the near plane and black at the far one"),
    ("triangle", "a colour for each triangle"),
    ("wireframe", "the edges of triangles, over the picture"),
    ("mip-level", "the first texture's mip level: red at 0, then yellow, green, cyan, blue, magenta"),
    ("nan", "magenta where a varying, a named value or the colour is NaN, cyan where one is infinite"),
];

/// How a debug view turns a value into a colour. A float image holds the value itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// As it is. One component is grey, and two are red and green.
    Plain,
    /// `value / 2 + ½`, for normals and other signed values.
    Signed,
    /// `fract(value)`, for positions and coordinates.
    Wrapped,
    /// A random colour for each whole number, or tuple of them.
    Id,
    /// The next hue at each whole number, from red at 0.
    Steps,
    /// `1 − value`, so that small differences near 1 survive sRGB encoding.
    Inverted,
}

/// A named value in each lane.
#[derive(Clone, Copy)]
pub(super) struct Note {
    pub name: &'static str,
    pub value: [Float; 4],
    pub components: usize,
    look: Look,
}

impl Note {
    pub fn new(name: &'static str, components: &[Float], look: Look) -> Self {
        let value = std::array::from_fn(|i| components.get(i).copied().unwrap_or_default());
        Self { name, value, components: components.len(), look }
    }

    fn raw(&self) -> Float3 {
        let [x, y, z, _] = self.value;
        if self.components == 1 { x.into() } else { float3(x, y, z) }
    }

    fn color(&self) -> Float3 {
        let value = self.raw();
        match self.look {
            Look::Plain => value,
            Look::Signed => value * 0.5 + 0.5,
            Look::Wrapped => fract(value),
            Look::Id => {
                let [x, y, z, _] = self.value.map(|id| id.to_int().to_uint());
                pcg3d(x, y, !z)
            }
            Look::Steps => saturate(abs(modulo(value.x + float3(0.0, 4.0, 2.0), 6.0) - 3.0) - 1.0),
            Look::Inverted => 1.0 - value,
        }
    }
}

/// Notes what else can be shown of a shaded batch: its varyings, then the pipeline's own values.
fn note_inputs(fragment: &Fragment, draw: &Draw, mut varyings: &[Float]) {
    for &(name, count) in draw.shader.fields() {
        fragment.record(name, varyings.split_off(..count).unwrap_or_default(), Look::Plain);
    }
    let draw_index = Float::splat(fragment.batch.triangle(0).draw as f32);
    let [triangle, instance] = [fragment.triangle(), fragment.instance()].map(|id| id.to_int().to_float());
    fragment.record("depth", &[fragment.depth()], Look::Inverted);
    fragment.record("triangle", &[triangle, instance, draw_index], Look::Id);
}

/// The colour that a view shows in place of `color`. Unless it is `for_display`, that is the raw value.
#[cold]
pub(super) fn view(
    name: &str,
    fragment: &Fragment,
    draw: &Draw,
    varyings: &[Float],
    color: Float4,
    for_display: bool,
) -> Float4 {
    let show = |note: &Note| if for_display { note.color() } else { note.raw() };
    let find = || fragment.notes().iter().find(|note| note.name == name).map(show);
    let shown = match name {
        "wireframe" => wireframe(fragment, color.xyz()),
        "nan" => {
            note_inputs(fragment, draw, varyings);
            faults(&fragment.notes(), color)
        }
        _ => find().unwrap_or_else(|| {
            note_inputs(fragment, draw, varyings);
            find().unwrap_or(Float3::ZERO)
        }),
    };
    shown.extend(1.0)
}

fn wireframe(fragment: &Fragment, color: Float3) -> Float3 {
    let (weights, _) = fragment.batch.screen_weights_and_depth();
    let (across, down) = (ddx_fine(weights), ddy_fine(weights));
    let pixels = weights / sqrt(across * across + down * down);
    mix(Float3::ONE, saturate(color) * 0.25, saturate(min(min(pixels.x, pixels.y), pixels.z)))
}

fn faults(notes: &[Note], color: Float4) -> Float3 {
    let (mut nan, mut infinite) = (Bool::FALSE, Bool::FALSE);
    for value in notes.iter().flat_map(|note| note.value).chain([color.x, color.y, color.z, color.w]) {
        nan |= value.is_nan();
        infinite |= !value.is_finite();
    }
    let grey = Float3::from(saturate(color.xyz()).sum() * (0.25 / 3.0));
    select(nan, float3(1.0, 0.0, 1.0), select(infinite, float3(0.0, 1.0, 1.0), grey))
}
