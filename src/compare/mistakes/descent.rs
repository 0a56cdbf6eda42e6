//! Moves one parameter towards the value that fits the capture, by Gauss-Newton steps on the pixels of a glance.

use crate::Result;
use glam::{DMat3, DVec3};

/// By how many codes each channel of a glance is above the capture's, and the sum of their sizes.
#[derive(Clone)]
pub struct Residual {
    pub codes: Vec<f32>,
    pub error: u64,
}

impl Residual {
    pub fn new(codes: Vec<f32>) -> Self {
        Self { error: codes.iter().map(|code| code.abs().min(2.0 * TYPICAL) as u64).sum(), codes }
    }
}

/// Draws a parameter of up to three numbers at some value. It may bring that value into range.
pub type Measure<'a> = dyn FnMut(&mut [f64]) -> Result<Residual> + 'a;

/// Residuals beyond this many codes count less, so that a few edges cannot decide a step.
const TYPICAL: f32 = 16.0;

pub struct Descent {
    /// The best value so far.
    pub values: Vec<f64>,
    pub residual: Residual,
    /// How far apart the values are that give a slope.
    pub step: f64,
}

impl Descent {
    /// Moves to `values` if their error is less, or is more by under `leeway`. Returns their residual.
    pub fn consider(&mut self, measure: &mut Measure, mut values: Vec<f64>, leeway: u64) -> Result<Residual> {
        let residual = measure(&mut values)?;
        if residual.error < self.residual.error.saturating_add(leeway) {
            (self.values, self.residual) = (values, residual.clone());
        }
        Ok(residual)
    }

    /// The most that any of its numbers differs from `other`.
    pub fn distance_from(&self, other: &[f64]) -> f64 {
        self.values.iter().zip(other).map(|(own, other)| (own - other).abs()).fold(0.0, f64::max)
    }

    pub fn advance(&mut self, measure: &mut Measure) -> Result<()> {
        let (start, here) = (self.values.clone(), self.residual.clone());
        let moved = |by: DVec3| start.iter().zip(by.to_array()).map(|(value, by)| value + by).collect();
        let mut probes = Vec::new();
        for axis in &DVec3::AXES[..start.len()] {
            probes.push(self.consider(measure, moved(axis * self.step), 0)?);
        }
        let change = steps_to_zero(&here, &probes) * self.step;
        // A pattern that is finer than the step makes slopes look steep, and the change too short.
        for share in [1.0, 2.5] {
            if change == DVec3::ZERO
                || self.consider(measure, moved(change * share), 0)?.error > self.residual.error
            {
                break;
            }
        }
        // Where slopes mislead, a plain search still works.
        if self.values == start && start.len() == 1 {
            self.consider(measure, moved(DVec3::NEG_X * self.step), 0)?;
        }
        self.step = self.distance_from(&start).clamp(0.4 * self.step, self.step);
        Ok(())
    }
}

/// How many times each probe's change takes `here` nearest to zero.
pub fn steps_to_zero(here: &Residual, probes: &[Residual]) -> DVec3 {
    // The small diagonal keeps a number that changes nothing where it is.
    let (mut squares, mut pull) = (DMat3::IDENTITY, DVec3::ZERO);
    for (index, &code) in here.codes.iter().enumerate() {
        let mut slope = DVec3::ZERO;
        probes.iter().enumerate().for_each(|(axis, probe)| slope[axis] = (probe.codes[index] - code).into());
        let weighted = slope * f64::from(TYPICAL / code.abs().max(TYPICAL));
        squares += DMat3::from_cols(weighted * slope.x, weighted * slope.y, weighted * slope.z);
        pull -= weighted * f64::from(code);
    }
    squares.inverse() * pull
}
