//! Judges a capture from a GPU against the reference, and names the mistake when it is wrong.
//!
//! ```
//! use goldrast::{Scene, compare, image};
//!
//! let scene = Scene::open("waves")?;
//! let capture = image::imageops::flip_vertical(&scene.render()?);
//! let comparison = compare::scene(&scene, &capture)?;
//! assert_eq!(comparison.verdict, compare::Verdict::Mismatch);
//! assert_eq!(comparison.causes[0].name, "the capture is upside down");
//! # Ok::<(), goldrast::Error>(())
//! ```

mod area;
mod bench;
mod capture;
mod comparison;
mod crop;
mod diagnose;
mod fit;
mod flip;
mod folder;
mod hidden;
mod metrics;
mod mistakes;
mod sine;
mod stages;
mod theory;
mod tolerance;

pub use crate::report::Cause;
use crate::{Error, Frame, Image, Renderer, Result, Rules, Samples, Scene};
use area::{Area, difference, pixels};
use bench::Bench;
pub use capture::read_capture;
pub use comparison::{Comparison, Verdict};
use folder::captures_in;
pub use folder::folder;
pub use metrics::Metrics;
pub use stages::stages;
use theory::{Easel, Fixed, Theory};
use tolerance::Judgement;

/// How many squares stand for the whole picture.
const SAMPLED: usize = 40;

/// Judges a capture of a scene. The tolerance comes from the scene, and from what GPUs are allowed to do.
pub fn scene(scene: &Scene, capture: &Image) -> Result<Comparison> {
    check_size((scene.width, scene.height), capture)?;
    judge(Easel::new(None, sine::unknown_pixels(scene)?), &Theory::new(Some(scene), capture))
}

/// Judges a capture of a frame with your own shaders, with the same tolerance as [`scene()`].
///
/// Only mistakes in the capture, in the draws' state and in mipmapping can be named. For the tolerance to cover
/// filtering, sample through the [`Fragment`](crate::Fragment).
pub fn frame(frame: Frame, capture: &Image) -> Result<Comparison> {
    check_size((frame.width, frame.height), capture)?;
    judge(Easel::new(Some(Fixed::Frame(frame)), Vec::new()), &Theory::new(None, capture))
}

/// How far two plain images may be apart and still match. By default, not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    /// A pixel counts as different only if a channel is more than this many codes away.
    pub max_error: u8,
    /// How many pixels may be different.
    pub max_pixels: u64,
    /// The largest mean FLIP. If it is the only limit, pixels are not counted.
    pub max_flip: Option<f64>,
}

/// Compares two plain images. Only mistakes in the capture can be named.
pub fn images(reference: &Image, capture: &Image, limits: Limits) -> Result<Comparison> {
    if let Some(most) = limits.max_flip.filter(|most| !(0.0..=1.0).contains(most)) {
        return Err(Error::Invalid(format!(
            "the limit on mean FLIP (max-flip) must be from 0 to 1, not {most}"
        )));
    }
    check_size(reference.dimensions(), capture)?;
    let beyond = pixels(reference)
        .iter()
        .zip(pixels(capture))
        .map(|(a, b)| difference(a, b).saturating_sub(limits.max_error));
    let excess =
        image::GrayImage::from_vec(capture.width(), capture.height(), beyond.collect()).unwrap_or_default();
    let count = excess.iter().filter(|&&excess| excess > 0).count() as u64;
    let mut comparison = Comparison::new(reference.clone(), capture, excess)?;
    let counted = limits.max_flip.is_none() || (limits.max_error, limits.max_pixels) != (0, 0);
    let passes = (!counted || count <= limits.max_pixels)
        && limits.max_flip.is_none_or(|most| comparison.metrics.flip_mean <= most);
    comparison.summary =
        format!("{count} of {} pixels differ by more than {} codes", pixels(capture).len(), limits.max_error);
    if is_blank(capture) {
        comparison.call_blank();
    } else if !passes {
        comparison.verdict = Verdict::Mismatch;
        comparison.causes = diagnose::image(reference, capture)?;
    }
    Ok(comparison)
}

fn judge(mut easel: Easel, theory: &Theory) -> Result<Comparison> {
    let (capture, whole) = (&*theory.capture, Area::whole(&theory.capture));
    let unknown = std::mem::take(&mut easel.unknown);
    let reference = easel.draw(theory, Rules::default(), &whole)?;
    let unknown_share =
        unknown.iter().filter(|&&unknown| unknown).count() as f64 / pixels(capture).len() as f64;
    easel.unknown = unknown;
    let known = if unknown_share > 0.0 { &easel.draw(theory, Rules::default(), &whole)? } else { &reference };

    let mut draw = |rules, area: &Area| easel.draw(theory, rules, area);
    let rules = fit::rules(&mut draw, theory, &Area::sample(known, capture, SAMPLED))?;
    let centre = if rules == Rules::default() { known.clone() } else { draw(rules, &whole)? };
    let anisotropic = if theory.may_be_anisotropic() {
        tolerance::anisotropic_share(&mut draw, rules, &centre)?
    } else {
        0.0
    };
    let mut judgement = Judgement::new(&mut draw, rules, centre.clone(), theory, &whole)?;
    let mut causes = Vec::new();
    if !judgement.passes {
        let mut bench = Bench::new(&mut easel, theory, rules, known, &judgement.excess)?;
        causes = diagnose::scene(&mut bench, theory, known)?;
    } else if let Some((cause, stricter)) = hidden::find(&mut easel, theory, rules, &centre)? {
        (causes, judgement) = (vec![cause], stricter);
    }

    let beyond = 100.0 * judgement.excess.iter().filter(|&&excess| excess > 0).count() as f64
        / judgement.excess.len() as f64;
    let most = judgement.excess.iter().copied().max().unwrap_or_default();
    let mut comparison = Comparison { causes, ..Comparison::new(reference, capture, judgement.excess)? };
    comparison.notes.push(fit::describe(rules));
    (comparison.verdict, comparison.summary) = match judgement.passes {
        false => (
            Verdict::Mismatch,
            format!("{beyond:.3}% of pixels are beyond their tolerance, by up to {most} codes"),
        ),
        true if unknown_share > 0.0 => {
            (Verdict::Unverifiable, "the pixels that can be judged are right".to_owned())
        }
        true => (Verdict::Match, "the capture is within what GPUs are allowed to do".to_owned()),
    };
    if anisotropic > 0.0 {
        comparison.notes.push(format!(
            "{:.1}% of pixels are filtered anisotropically, which each vendor does in its own way. Their colour and \
             placement are judged, but their sharpness only loosely",
            100.0 * anisotropic
        ));
    }
    if unknown_share > 0.0 {
        comparison.notes.push(format!(
            "{:.1}% of pixels depend on a sine hash, which has no ground truth. The integer hash in ports/ is a drop-in \
             replacement: use it, with hash = \"pcg\" in the scene",
            100.0 * unknown_share
        ));
    }
    if is_blank(capture) {
        comparison.call_blank();
    }
    Ok(comparison)
}

fn is_blank(image: &Image) -> bool {
    pixels(image).iter().all(|pixel| pixel[..3] == pixels(image)[0][..3])
}

fn check_size((width, height): (u32, u32), capture: &Image) -> Result<()> {
    let (own_width, own_height) = capture.dimensions();
    let hint = if (own_width, own_height) == (width, height) {
        return Ok(());
    } else if (own_height, own_width) == (width, height) {
        "Width and height are swapped"
    } else if (u64::from(own_width) * u64::from(height)).abs_diff(u64::from(own_height) * u64::from(width))
        < u64::from(width)
    {
        "It has been scaled, perhaps by a high-DPI display or a render scale"
    } else {
        "It may include a window's border, or come from a window of another shape"
    };
    Err(Error::Invalid(format!(
        "the capture's size is {own_width}x{own_height}, but the reference's is {width}x{height}. {hint}. Capture at the \
         reference's size or, for a scene, pass --size {own_width}x{own_height}"
    )))
}

/// The scene in a picture that is large enough for statistics, and the pixel that each of its own stands for.
fn shrunk(scene: &Scene) -> (Scene, Vec<usize>) {
    let step = (scene.width * scene.height).div_ceil(1 << 17).isqrt();
    let mut small = scene.clone();
    (small.width, small.height) = (scene.width.div_ceil(step), scene.height.div_ceil(step));
    let centre = |at: u32, own: u32, full: u32| ((2 * at + 1) * full / (2 * own)) as usize;
    let rows = (0..small.height).map(|y| centre(y, small.height, scene.height) * scene.width as usize);
    let places = rows
        .flat_map(|row| (0..small.width).map(move |x| row + centre(x, small.width, scene.width)))
        .collect();
    (small, places)
}

/// The raw values of a debug view at each pixel's centre, and −1 where nothing is drawn.
fn raw_view(scene: &Scene, view: &str) -> Result<Image<f32>> {
    let (view, background) = (Some(view.to_owned()), glam::Vec4::NEG_ONE);
    Renderer::new().render(&Frame {
        view,
        background,
        samples: Samples::One,
        supersample: 1,
        ..scene.frame()
    })
}

/// The number of the material at each pixel's centre, where anything is drawn.
fn materials_shown(scene: &Scene) -> Result<Vec<Option<usize>>> {
    let number = |name: &str| scene.materials.partition_point(|(own, _)| own.as_str() < name);
    let materials: Vec<_> = scene.draws().map(|draw| number(draw.material)).collect();
    Ok(raw_view(scene, "triangle")?
        .pixels()
        .map(|ids| (ids[2] >= 0.0).then(|| materials[ids[2] as usize]))
        .collect())
}
