//! Rendering to files: a still, numbered frames, or a GIF.
//!
//! ```
//! use goldrast::animation::{Animation, Format, Output};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("waves.gif");
//! let output = Output::new(path, Format::Gif, Some(Animation::new(0..5, 25.0)?))?;
//! output.render(&goldrast::Scene::open("waves")?, || println!("one more frame"))?;
//! # Ok::<(), goldrast::Error>(())
//! ```

mod gif;
mod output;
mod overlap;

use crate::{Error, Result};
pub use output::{Format, Output};
use std::ops::{Range, RangeInclusive};

/// Frames are numbered below this, so six digits always sort them.
const MAX_FRAMES: u32 = 1_000_000;
const FPS: RangeInclusive<f64> = 0.01..=1000.0;

/// Which frames to draw. Frame n shows the time n / fps, whatever the range and the scene's own time are.
#[derive(Clone, Debug)]
pub struct Animation {
    frames: Range<u32>,
    fps: f64,
}

impl Animation {
    /// Fails unless there is a frame, all are numbered below 1,000,000, and `fps` is from 0.01 to 1,000.
    pub fn new(frames: Range<u32>, fps: f64) -> Result<Self> {
        let cause = if frames.is_empty() {
            format!("frames {frames:?} has no frame: A..B starts at A and stops before B")
        } else if frames.end > MAX_FRAMES {
            format!("frames must be numbered below {MAX_FRAMES}, and {frames:?} goes further")
        } else if !FPS.contains(&fps) {
            format!("fps must be from {} to {}, not {fps}", FPS.start(), FPS.end())
        } else {
            return Ok(Self { frames, fps });
        };
        Err(Error::Invalid(cause))
    }

    fn time(&self, frame: u32) -> f64 {
        f64::from(frame) / self.fps
    }
}
