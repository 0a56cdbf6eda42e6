//! The result of a comparison.

use super::{Cause, Metrics};
use crate::report::{Case, Status};
use crate::{Error, Image, Result};
use image::GrayImage;
use std::fmt;

/// Whether a capture is right, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It is.
    Match,
    /// Nothing was found wrong, but part of the picture has no ground truth.
    Unverifiable,
    /// It is not.
    Mismatch,
}

/// A verdict, with its evidence and its causes. As JSON it has everything but the images.
#[derive(Clone, serde::Serialize)]
#[must_use = "a mismatch is not an error until `ensure_match` makes it one"]
pub struct Comparison {
    /// Whether the capture is right.
    pub verdict: Verdict,
    /// Why, in a line.
    pub summary: String,
    /// The mistakes that explain a mismatch, best first. There are none if the cause is unknown.
    pub causes: Vec<Cause>,
    /// What else the reader should know, such as the choices that the driver was found to make.
    pub notes: Vec<String>,
    /// For [`stages`](super::stages()), the one that this verdict is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<String>,
    /// The plain differences from the reference, with no tolerance.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// The reference, by Direct3D's rules.
    #[serde(skip)]
    pub reference: Image,
    /// What was judged.
    #[serde(skip)]
    pub capture: Image,
    /// How many codes each pixel lies beyond its tolerance. A capture that passes a scene's tolerance has none.
    #[serde(skip)]
    pub excess: GrayImage,
}

impl Comparison {
    pub(super) fn new(reference: Image, capture: &Image, excess: GrayImage) -> Result<Self> {
        let (metrics, capture) = (Metrics::of(&reference, capture)?, capture.clone());
        let (summary, causes, notes, stage) = Default::default();
        Ok(Self {
            verdict: Verdict::Match,
            summary,
            causes,
            notes,
            stage,
            metrics,
            reference,
            capture,
            excess,
        })
    }

    /// A picture of one colour proves nothing, so it never passes.
    pub(super) fn call_blank(&mut self) {
        if super::is_blank(&self.reference)
            && self.verdict != Verdict::Mismatch
            && self.metrics.max_error <= 1
        {
            (self.verdict, self.summary) =
                (Verdict::Unverifiable, "the capture is blank, and so is the reference".to_owned());
            return;
        }
        self.verdict = Verdict::Mismatch;
        let mut blank = Cause {
            name: "the capture is blank".to_owned(),
            fix: "Read the target back after the frame has finished. If that is so, nothing was drawn: check culling, the depth test and the matrices.".to_owned(),
            explains: 1.0,
        };
        // A cleared background shows that the frame ran. Many mistakes then draw nothing, so none is certain.
        let [red, green, blue, _] = self.capture[(0, 0)].0;
        let is_black = (red, green, blue) == (0, 0, 0);
        if let Some(cause) = self.causes.first().filter(|cause| !is_black && !cause.name.contains("matches"))
        {
            blank.name += &format!(", as it would be if {}", cause.name);
            blank.fix = format!("{} {}", cause.fix, blank.fix);
        }
        self.causes = vec![blank];
    }

    /// Fails unless the verdict is a match, with the whole explanation as the error. For use in tests.
    pub fn ensure_match(&self) -> Result<()> {
        if self.verdict == Verdict::Match { Ok(()) } else { Err(Error::Mismatch(self.to_string())) }
    }

    /// An entry for a [report](crate::report).
    pub fn into_case(mut self, name: &str) -> Case {
        let status = match self.verdict {
            Verdict::Match => Status::Passed,
            Verdict::Unverifiable => Status::Unverifiable,
            Verdict::Mismatch => Status::Failed,
        };
        self.notes.push(self.measures());
        let Self { summary, causes, notes, reference, capture, excess, .. } = self;
        Case {
            name: name.to_owned(),
            status,
            summary,
            causes,
            notes,
            reference: Some(reference),
            capture: Some(capture),
            excess: Some(excess),
        }
    }

    fn measures(&self) -> String {
        let Metrics { differing_pixels, max_error, psnr, flip_mean } = self.metrics;
        format!(
            "{differing_pixels} differing pixels, maximum error {max_error}, PSNR {psnr:.2} dB, mean FLIP {flip_mean:.5}"
        )
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Match => "match",
            Self::Unverifiable => "unverifiable",
            Self::Mismatch => "mismatch",
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}: {}", self.verdict, self.summary)?;
        for Cause { name, fix, explains } in &self.causes {
            writeln!(
                out,
                "cause: {name}: explains {:.0}% of the difference\n  fix: {fix}",
                100.0 * explains
            )?;
        }
        if self.verdict == Verdict::Mismatch && self.causes.is_empty() {
            writeln!(out, "cause: unknown. Captures of debug views can show the first stage that diverges.")?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
        out.write_str(&self.measures())
    }
}
