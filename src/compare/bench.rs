//! Measures theories against the capture, at three costs: a glance, a sample, and the whole picture.

use super::area::{Area, pixels};
use super::crop::Crop;
use super::fit;
use super::mistakes::descent::Residual;
use super::theory::{Easel, Theory};
use super::tolerance::Judgement;
use crate::{Image, Result, Rules};
use image::GrayImage;
use std::borrow::Cow;

/// How many squares a glance has, and how many more a sample.
const GLANCE: usize = 4;
const SAMPLE: usize = 24;

/// Where a theory is measured closely.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Squares from all over the picture.
    Sample,
    Whole,
}

pub struct Bench<'a, 'e> {
    easel: &'a mut Easel<'e>,
    /// The driver's choices, as far as they are known.
    pub rules: Rules,
    glance: Area,
    areas: [Area; 2],
    crop: Option<Crop>,
    /// The capture's excess over the reference's tolerance.
    pub excess: &'a GrayImage,
}

impl<'a, 'e> Bench<'a, 'e> {
    pub fn new(
        easel: &'a mut Easel<'e>,
        base: &Theory,
        rules: Rules,
        reference: &Image,
        excess: &'a GrayImage,
    ) -> Result<Self> {
        let glance = Area::worst(excess, GLANCE);
        let crop = base.scene.as_ref().map(|scene| Crop::new(scene, &glance)).transpose()?.flatten();
        // A mip bias may have been fitted to the mistake itself.
        let rules = Rules { mip_bias: 0.0, ..rules };
        let areas =
            [Area::sample(reference, &base.capture, SAMPLE).with(&glance), Area::whole(&base.capture)];
        Ok(Self { easel, rules, glance, areas, crop, excess })
    }

    /// How far a theory's picture is from the capture.
    pub fn error(&mut self, theory: &Theory, extent: Extent) -> Result<u64> {
        self.error_by(theory, self.rules, extent)
    }

    pub fn error_by(&mut self, theory: &Theory, rules: Rules, extent: Extent) -> Result<u64> {
        self.easel.error(theory, rules, &self.areas[extent as usize])
    }

    /// The same in a few squares that are wrong, which is quick enough for hundreds of theories.
    pub fn glance(&mut self, theory: &Theory) -> Result<u64> {
        self.easel.error(&self.cropped(theory), self.rules, &self.glance)
    }

    fn cropped<'t>(&self, theory: &'t Theory) -> Cow<'t, Theory> {
        self.crop.as_ref().and_then(|crop| crop.apply(theory)).map_or(Cow::Borrowed(theory), Cow::Owned)
    }

    /// A glance, with every third of its pixels.
    pub fn residual(&mut self, theory: &Theory) -> Result<Residual> {
        let drawn = pixels(self.easel.sketch(&self.cropped(theory), self.rules, &self.glance)?);
        let capture = pixels(&theory.capture);
        let codes = |at: usize| [0, 1, 2].map(|i| f32::from(drawn[at][i]) - f32::from(capture[at][i]));
        Ok(Residual::new(self.glance.pixels().step_by(3).flat_map(codes).collect()))
    }

    /// Draws a theory within an area of the caller's own.
    pub fn draw(&mut self, theory: &Theory, area: &Area) -> Result<Image> {
        self.easel.draw(theory, self.rules, area)
    }

    /// The driver's choices, if the theory is true.
    pub fn rules_for(&mut self, theory: &Theory) -> Result<Rules> {
        let mut draw = |rules, area: &Area| self.easel.draw(theory, rules, area);
        fit::rules(&mut draw, theory, &self.areas[Extent::Sample as usize])
    }

    /// Whether a theory passes, and the share of the excess that it takes away.
    pub fn judge(&mut self, theory: &Theory, rules: Rules, extent: Extent) -> Result<(bool, f32)> {
        let (mut draw, area) =
            (|rules, area: &Area| self.easel.draw(theory, rules, area), &self.areas[extent as usize]);
        let centre = draw(rules, area)?;
        let Judgement { passes, excess } = Judgement::new(&mut draw, rules, centre, theory, area)?;
        Ok((passes, (1.0 - area.total(&excess) as f32 / area.total(self.excess).max(1) as f32).max(0.0)))
    }
}
