//! The results of a run, as a page for people and as JUnit XML for CI.

mod heat;
mod html;
mod template;

use crate::{Image, Result};
use minijinja::context;
use std::path::Path;

/// Writes one self-contained page, with failures first. The name must end in `.html`.
///
/// Cases that passed are listed without their images, which keeps the page small.
pub fn write_html(cases: &[Case], path: impl AsRef<Path>) -> Result<()> {
    html::write(cases, path.as_ref())
}

/// Writes JUnit XML, with the cases in the order given. The name must end in `.xml`.
///
/// [`Status::Failed`] is a failure. [`Status::Error`] and [`Status::Unverifiable`] are errors.
pub fn write_junit(cases: &[Case], path: impl AsRef<Path>) -> Result<()> {
    let cases: Vec<_> = cases.iter().map(template::words).collect();
    template::write(path.as_ref(), "xml", include_str!("junit.xml"), context! { cases })
}

/// What became of a [`Case`]. The page lists cases in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The capture is wrong.
    Failed,
    /// Something could not be read or rendered.
    Error,
    /// Nothing was found wrong, but part of the picture has no ground truth.
    Unverifiable,
    /// The capture is right.
    Passed,
}

/// One capture, and how it was judged.
#[derive(Clone, Debug)]
pub struct Case {
    /// The scene's or the image's name.
    pub name: String,
    /// The verdict.
    pub status: Status,
    /// The verdict in words.
    pub summary: String,
    /// What may have gone wrong, the likeliest first.
    pub causes: Vec<Cause>,
    /// Anything else that the reader should know.
    pub notes: Vec<String>,
    /// What was expected.
    pub reference: Option<Image>,
    /// What was judged. Its size may differ from the reference's.
    pub capture: Option<Image>,
    /// How many codes each pixel lies beyond its tolerance. Without it, the heat map is the plain difference.
    pub excess: Option<image::GrayImage>,
}

/// A mistake that would explain a difference.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Cause {
    /// The mistake.
    pub name: String,
    /// What to do about it.
    pub fix: String,
    /// How much of the difference it explains, from 0 to 1.
    pub explains: f32,
}
