//! Single parameters, fitted to the capture.

use super::descent::{Descent, Measure, steps_to_zero};
use super::values::{self, Visitor};
use super::{Likeness, Mistake};
use crate::compare::bench::{Bench, Extent};
use crate::compare::theory::Theory;
use crate::{Result, Scene};

/// Once each parameter has been tried roughly, so many of the best are given so many more steps, in turn.
const HEATS: [(usize, usize); 2] = [(6, 2), (3, 6)];
const FACTORS: [f64; 20] = [
    1.25,
    0.0,
    -1.0,
    0.5,
    2.0,
    0.25,
    4.0,
    0.6,
    2.0 / 3.0,
    1.5,
    0.75,
    0.8,
    5.0 / 6.0,
    0.9,
    0.95,
    0.98,
    1.02,
    1.05,
    1.1,
    1.2,
];
/// Guesses are tried only if the capture goes this share of the way towards the first one's picture, or away from
/// it. Where a pattern is wrong altogether, that is about half, since both lack the reference's own detail.
const SUSPICIOUS: f64 = 0.1;

/// The words before a number k, a typical k, and the specular exponent that k and a smoothness then give.
type Exponent = (&'static str, f32, fn(f32, f32) -> f32);
const EXPONENTS: [Exponent; 3] = [
    ("every specular exponent multiplied by", 1.0, |k, smoothness| k * libm::exp2f(10.0 * smoothness + 1.0)),
    ("every specular exponent equal to the smoothness times", 64.0, |k, smoothness| k * smoothness),
    ("every specular exponent equal to", 32.0, |k, _| k),
];

/// Visits the parameters of the scene and of the suspected materials, always in the same order.
fn visit_all(scene: &mut Scene, suspects: &[usize], visit: &mut Visitor) {
    values::of_scene(scene, visit);
    // The first material is the default one.
    let has_several = scene.materials.len() > 2;
    if has_several {
        values::cap(scene.materials.iter_mut().map(|(_, material)| material), visit);
    }
    for &index in suspects {
        let (name, material) = &mut scene.materials[index];
        // At one moment, another speed is only another phase.
        values::of_material(material, &mut |key, values| {
            !key.ends_with(".speed") && visit(&format!("{key} of material `{name}`"), values)
        });
    }
    // Last, so that one material's own smoothness is named where it fits as well.
    for (name, typical, exponent) in EXPONENTS.into_iter().filter(|_| has_several) {
        if let Some(k) = values::imagined(visit, name, typical) {
            for smoothness in scene.materials.iter_mut().map(|(_, material)| &mut material.surface.smoothness)
            {
                *smoothness = (libm::log2f(exponent(k, *smoothness)) - 1.0) / 10.0;
            }
        }
    }
}

fn is_color(key: &str) -> bool {
    key.ends_with("color") || ["specular", "ambient", "image.background"].contains(&key)
}

/// Whether it is one of the [`EXPONENTS`].
fn is_exponent(key: &str) -> bool {
    EXPONENTS.iter().any(|(own, ..)| *own == key)
}

/// The values that are tried first, and the first step from the best. The first of them is far off.
fn first_guesses(key: &str, own: &[f64]) -> (Vec<Vec<f64>>, f64) {
    let scaled = |factors: &[f64]| {
        factors.iter().map(|factor| own.iter().map(|value| value * factor).collect()).collect()
    };
    let size = own.iter().fold(0.0, |size: f64, value| size.max(value.abs()));
    let has = |words: &[&str]| words.iter().any(|word| key.contains(word));
    if key == "time" {
        let around = (1..=20).rev().flat_map(|step| [-0.25, 0.25].map(|size| size * f64::from(step)));
        let delays = [0.6, -0.1, 0.1].into_iter().chain(around);
        // A clock that was never set starts at 0.
        let early = (0..=40)
            .map(|step| f64::from(step) * 0.25)
            .filter(|&time| time == 0.0 || (time - own[0]).abs() > 5.0);
        (delays.map(|delay| own[0] + delay).chain(early).map(|time| vec![time]).collect(), 0.03)
    } else if has(&[".phase"]) {
        ((1..8).map(|step| vec![own[0] + f64::from(step) * std::f64::consts::FRAC_PI_4]).collect(), 0.3)
    } else if key.starts_with("camera") {
        // Nothing is drawn by a camera of no size, and that says nothing of the camera.
        (scaled(&[&FACTORS[..1], &FACTORS[3..]].concat()), 0.01 * size)
    } else if has(&["cap "]) {
        (scaled(&[0.5, 0.7, 0.85, 0.3]), 0.1)
    } else if is_exponent(key) {
        (scaled(&[0.5, 2.0, 4.0, 0.25, 0.125, 0.06, 0.02]), 0.2 * size)
    } else if is_color(key) || has(&["to_light", "normal_strength", "width"]) {
        // These change the picture smoothly, so steps find what lies between.
        (scaled(&[0.5, 0.0, -1.0, 2.0]), 0.15 * size.max(0.05))
    } else {
        (scaled(&FACTORS), 0.03 * size.max(0.03))
    }
}

struct Fit {
    /// Which parameter, in the order of [`visit_all`].
    number: usize,
    key: String,
    /// The words for its material, if it has one. They are the user's, so nothing is read from them.
    owner: String,
    descent: Descent,
}

/// The few parameters that come nearest, each at its best value and with its error in the sample.
pub fn fit(bench: &mut Bench, base: &Theory, suspects: &[usize]) -> Result<Vec<(u64, Mistake)>> {
    let theory = |number: usize, values: &[f64]| {
        let mut numbers = 0..;
        let mut set = |_: &str, own: &mut [f64]| {
            (numbers.next() == Some(number)).then(|| own.copy_from_slice(values)).is_some()
        };
        base.with_scene(|scene| visit_all(scene, suspects, &mut set))
    };
    let (unchanged, mut fits) = (bench.residual(base)?, Vec::new());
    let mut work_on = |fit: &mut Fit, work: &dyn Fn(&str, &mut Descent, &mut Measure) -> Result<()>| {
        work(&fit.key, &mut fit.descent, &mut |values| {
            values.iter_mut().filter(|_| is_color(&fit.key)).for_each(|value| *value = value.max(0.0));
            bench.residual(&theory(fit.number, values))
        })
    };
    base.with_scene(|scene| {
        visit_all(scene, suspects, &mut |name, own| {
            let descent = Descent { values: own.to_vec(), residual: unchanged.clone(), step: 0.0 };
            let (key, owner) = name
                .split_once(" of ")
                .map_or((name, String::new()), |(key, owner)| (key, format!(" in {owner}")));
            fits.push(Fit { number: fits.len(), key: key.to_owned(), owner, descent });
            false
        });
    });
    fits.iter_mut().try_for_each(|fit| work_on(fit, &start))?;
    for (heat, (count, steps)) in HEATS.into_iter().enumerate() {
        fits.sort_by_key(|fit| fit.descent.residual.error);
        let hopeless = unchanged.error - unchanged.error / 4;
        fits.retain(|fit| fit.descent.step > 0.0 && (heat == 0 || fit.descent.residual.error < hopeless));
        // The forms of the exponent fit alike, and together would crowd out one material's own smoothness.
        let mut exponents = 0..;
        fits.retain(|fit| heat == 0 || !is_exponent(&fit.key) || exponents.next() == Some(0));
        fits.truncate(count);
        for fit in &mut fits {
            work_on(fit, &|_, descent, measure| (0..steps).try_for_each(|_| descent.advance(measure)))?;
        }
    }
    for fit in &mut fits {
        work_on(fit, &|_, descent, measure| round(descent, measure, unchanged.error / 2000 + 1))?;
    }
    fits.sort_by_key(|fit| fit.number);
    let mut ranked = Vec::new();
    for Fit { number, key, owner, descent } in &fits {
        let mistake = describe(key, owner, &descent.values, theory(*number, &descent.values));
        super::rank(&mut ranked, bench.error(&mistake.theory, Extent::Sample)?, mistake);
    }
    Ok(ranked)
}

/// Tries a parameter roughly.
fn start(key: &str, descent: &mut Descent, measure: &mut Measure) -> Result<()> {
    let (own, unchanged) = (descent.values.clone(), descent.residual.clone());
    let (mut guesses, step) = first_guesses(key, &own);
    // The scene has no such number, so its picture is not that of the typical one.
    let is_imagined = is_exponent(key) || key.contains("cap ");
    let far = descent.consider(measure, guesses.remove(0), 0)?;
    // Such as the time in a still scene, or the gloss of a matte material. A value of zero cannot be scaled.
    if far.codes == unchanged.codes && own.iter().any(|&value| value != 0.0) {
        return Ok(());
    }
    let is_suspicious = steps_to_zero(&unchanged, &[far]).x.abs() > SUSPICIOUS;
    if is_imagined {
        descent.consider(measure, own.clone(), if descent.values == own { u64::MAX } else { 0 })?;
    }
    if is_suspicious {
        for values in guesses {
            descent.consider(measure, values, 0)?;
        }
    }
    // Guesses lie closer together near the scene's own value, and so must the steps from them.
    let away = descent.distance_from(&own);
    descent.step = match is_exponent(key) {
        true => step * descent.values[0] / own[0],
        false if away > 0.0 => step.min(0.5 * away),
        false => step,
    };
    descent.advance(measure)
}

/// Leaves the fewest digits that fit as well.
fn round(descent: &mut Descent, measure: &mut Measure, leeway: u64) -> Result<()> {
    for scale in [10.0, 100.0, 1000.0] {
        let rounded: Vec<_> = descent.values.iter().map(|value| (value * scale).round() / scale).collect();
        descent.consider(measure, rounded.clone(), descent.residual.error / 50 + leeway)?;
        if descent.values == rounded {
            break;
        }
    }
    Ok(())
}

fn describe(key: &str, owner: &str, values: &[f64], theory: Theory) -> Mistake {
    let numbers: Vec<_> =
        values.iter().map(|value| ((value * 1e4).round() / 1e4 + 0.0).to_string()).collect();
    let value = if let [one] = &numbers[..] { one.clone() } else { format!("[{}]", numbers.join(", ")) };
    let (name, fix) = match key {
        "time" => (
            format!("matches at time {value}"),
            "Fix the clock at the scene's time for the capture, or pass --time.".to_owned(),
        ),
        _ if is_exponent(key) => {
            (format!("matches with {key} {value}"), "The exponent is 2^(10·smoothness + 1).".to_owned())
        }
        "smoothness" => (
            format!(
                "matches with smoothness {value}{owner}, which is a specular exponent of {:.1}",
                libm::exp2(10.0 * values[0] + 1.0)
            ),
            "Check the smoothness that reaches the shader, and that the exponent is 2^(10·smoothness + 1)."
                .to_owned(),
        ),
        _ if key.ends_with(".phase") => (
            format!("matches with {key} {value}{owner}, as at another time"),
            "Check the time, the speed and the phase that reach the shader.".to_owned(),
        ),
        _ => (
            format!("matches with {key} {value}{owner}"),
            format!("Check the value of {key} that reaches the shader, and how the shader uses it."),
        ),
    };
    Mistake { name, fix, theory, likeness: Likeness::Fitted }
}
