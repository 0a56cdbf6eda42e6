//! What a probe finds, as data and as text.

use serde::Serialize;
use std::fmt;

/// Why one pixel has its colour.
#[derive(Clone, Debug, Serialize)]
pub struct Probe {
    /// The pixel's column, from the left.
    pub x: u32,
    /// Its row, from the top.
    pub y: u32,
    /// The triangles that cover any of its samples, in the order of drawing. Culled ones are not among them.
    pub triangles: Vec<Covering>,
    /// The linear RGBA, clamped and averaged over the samples.
    pub linear: [f32; 4],
    /// The 8-bit sRGB pixel.
    pub encoded: [u8; 4],
}

/// One triangle at a probed pixel.
#[derive(Clone, Debug, Serialize)]
pub struct Covering {
    /// The draw's number in the frame.
    pub draw: usize,
    /// The draw's [label](crate::Draw::label).
    pub label: String,
    /// The instance's number in the draw.
    pub instance: u32,
    /// The triangle's number in its mesh.
    pub triangle: u32,
    /// Whether it shows its front.
    pub front_facing: bool,
    /// The best that became of any of its samples.
    pub fate: Fate,
    /// The samples that it covers.
    pub samples: Vec<Sample>,
    /// The clip-space positions of its vertices, in the mesh's order.
    pub vertices: [[f32; 4]; 3],
    /// The perspective-correct weight of each of them at the pixel's centre.
    pub barycentrics: [f32; 3],
    /// The varyings that the fragment stage [reads](crate::Shader::reads).
    pub varyings: Vec<Varying>,
    /// What it [noted](crate::Fragment::note), in order. A name comes once for each time that it was noted.
    pub values: Vec<Value>,
    /// The linear RGBA that it returned.
    pub color: [f32; 4],
}

/// One sample that a triangle covers.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sample {
    /// Its number in [`Samples::positions`](crate::Samples::positions).
    pub index: usize,
    /// The triangle's depth there.
    pub depth: f32,
    /// What became of it.
    pub fate: Fate,
}

/// What became of a triangle's sample, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    /// Its colour is in the picture.
    Won,
    /// It passed, but a later triangle replaced it.
    Overdrawn,
    /// The shader discarded it.
    Discarded,
    /// It failed the depth test.
    Hidden,
}

/// A varying, with its change to the right and downwards.
#[derive(Clone, Debug, Serialize)]
pub struct Varying {
    /// The field's name.
    pub name: &'static str,
    /// Its components.
    pub value: Vec<f32>,
    /// Their [`ddx`](crate::Fragment::ddx).
    pub ddx: Vec<f32>,
    /// Their [`ddy`](crate::Fragment::ddy).
    pub ddy: Vec<f32>,
}

/// A value that a shader has named.
#[derive(Clone, Debug, Serialize)]
pub struct Value {
    /// The name.
    pub name: &'static str,
    /// Its components.
    pub value: Vec<f32>,
}

impl Probe {
    /// The last triangle that won a sample, unless the pixel shows only the background.
    pub fn visible(&self) -> Option<&Covering> {
        self.triangles.iter().rfind(|triangle| triangle.fate == Fate::Won)
    }
}

impl Covering {
    /// The first value noted under this name.
    pub fn value(&self, name: &str) -> Option<&[f32]> {
        self.values.iter().find(|value| value.name == name).map(|value| &value.value[..])
    }

    fn write_details(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "  {:20} {}", "barycentrics", Numbers(&self.barycentrics))?;
        for Varying { name, value, ddx, ddy } in &self.varyings {
            write!(out, "  varying {name:12} {}", Numbers(value))?;
            if ddx.iter().chain(ddy).any(|&change| change != 0.0) {
                write!(out, "\n  {:>20} {}\n  {:>20} {}", "ddx", Numbers(ddx), "ddy", Numbers(ddy))?;
            }
            writeln!(out)?;
        }
        for Value { name, value } in &self.values {
            writeln!(out, "  {name:20} {}", Numbers(value))?;
        }
        writeln!(out, "  {:20} {}", "returned", Numbers(&self.color))
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "pixel ({}, {})", self.x, self.y)?;
        if self.triangles.is_empty() {
            writeln!(out, "no triangle covers it, apart from any that are culled or clipped")?;
        }
        for covering in &self.triangles {
            let Covering { draw, label, instance, triangle, fate, samples, .. } = covering;
            let label = if label.is_empty() { String::new() } else { format!(" ({label})") };
            let (side, depth) = (if covering.front_facing { "front" } else { "back" }, samples[0].depth);
            write!(
                out,
                "draw {draw}{label}, instance {instance}, triangle {triangle}, {side} face, depth {depth}: {fate}"
            )?;
            if samples.len() > 1 || samples[0].index > 0 {
                let fates: Vec<_> =
                    samples.iter().map(|sample| format!("{} {}", sample.index, sample.fate)).collect();
                write!(out, " (samples: {})", fates.join(", "))?;
            }
            writeln!(out)?;
            if *fate == Fate::Won {
                covering.write_details(out)?;
            }
        }
        let [r, g, b, a] = self.encoded;
        write!(out, "linear  {}\nencoded {r} {g} {b} {a}  #{r:02x}{g:02x}{b:02x}", Numbers(&self.linear))
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Won => "won",
            Self::Overdrawn => "overdrawn",
            Self::Discarded => "discarded",
            Self::Hidden => "hidden",
        })
    }
}

struct Numbers<'a>(&'a [f32]);

impl fmt::Display for Numbers<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&number| match number.abs() {
            0.0 | 1e-3..1e5 => write!(out, "{number:>13.6}"),
            _ => write!(out, "{number:>13.4e}"),
        })
    }
}
