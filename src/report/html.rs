//! Gathers what the page shows.

use super::{Case, Status, heat, template};
use crate::{Error, Image, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageResult};
use minijinja::value::Serde;
use minijinja::{Value, context};
use rayon::prelude::*;
use std::path::Path;

pub(super) fn write(cases: &[Case], path: &Path) -> Result<()> {
    let mut cases: Vec<_> = cases.iter().collect();
    cases.sort_by_key(|case| case.status);
    let section = |case: &Case| {
        let pictures = if case.status == Status::Passed {
            context! {}
        } else {
            pictures(case)?
        };
        Ok(context! { pictures, ..template::words(case) })
    };
    let cases: ImageResult<Vec<_>> = cases.into_par_iter().map(section).collect();
    let values = context! {
        cases => cases.map_err(|cause| Error::file(path, cause))?,
        scale => Serde(heat::SCALE),
        style => Value::from_safe_string(include_str!("page.css").into()),
        script => Value::from_safe_string(include_str!("page.js").into()),
    };
    template::write(path, "html", include_str!("page.html"), values)
}

fn pictures(case: &Case) -> ImageResult<Value> {
    let (reference, capture) = (case.reference.as_ref(), case.capture.as_ref());
    let errors = case.excess.clone().or_else(|| heat::difference(reference?, capture?));
    let opaque = |image: &Image| embed(DynamicImage::from(image.clone()).into_rgb8());
    Ok(context! {
        reference => reference.map(opaque).transpose()?,
        capture => capture.map(opaque).transpose()?,
        heat => errors.as_ref().map(|errors| embed(heat::paint(errors, reference))).transpose()?,
        overview => errors.as_ref().and_then(heat::overview).map(embed).transpose()?,
        excess => case.excess.clone().map(embed).transpose()?,
        worst => Serde(errors.as_ref().and_then(heat::worst)),
    })
}

fn embed(image: impl Into<DynamicImage>) -> ImageResult<Value> {
    let (image, mut png) = (image.into(), Vec::new());
    image.write_with_encoder(PngEncoder::new_with_quality(
        &mut png,
        CompressionType::Fast,
        FilterType::Adaptive,
    ))?;
    let url = Value::from_safe_string(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)));
    Ok(context! { url, width => image.width(), height => image.height() })
}
