//! Single parameters, fitted to the capture.

use super::values::{self, Visitor};
use super::{Likeness, Mistake};
use crate::compare::bench::{Bench, Extent};
use crate::compare::theory::Theory;
use crate::{Result, Scene};

/// Once each parameter has been tried roughly, so many of the best are given so many more steps, in turn.
const HEATS: [(usize, usize); 2] = [(6, 3), (3, 11)];
/// How many guesses may change nothing before a parameter is given up.
const PATIENCE: usize = 4;
const FACTORS: [f64; 13] = [0.0, -1.0, 0.5, 2.0, 0.25, 4.0, 2.0 / 3.0, 1.5, 0.8, 1.25, 0.95, 1.05, 1.1];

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

/// The values that are tried first, and how far apart they are.
fn first_guesses(name: &str, own: &[f64]) -> (Vec<Vec<f64>>, f64) {
    let scaled = |factor: &f64| own.iter().map(|value| value * factor).collect();
    let size = own.iter().fold(0.0, |size: f64, value| size.max(value.abs()));
    if name == "time" {
        let near = (-5..=5).map(|step| f64::from(step * step * step) / 256.0);
        let around = near.chain((3..=20).flat_map(|step| [-0.25, 0.25].map(|size| size * f64::from(step))));
        // A clock that was never set starts at 0.
        let early = (0..=40).map(|step| f64::from(step) * 0.25).filter(|time| (time - own[0]).abs() > 5.0);
        (
            [0.0]
                .into_iter()
                .chain(around.map(|delay| own[0] + delay))
                .chain(early)
                .map(|time| vec![time])
                .collect(),
            0.06,
        )
    } else if name.contains(".phase") {
        ((1..8).map(|step| vec![own[0] + f64::from(step) * std::f64::consts::FRAC_PI_4]).collect(), 0.4)
    } else if own.len() == 1 {
        let factors = match name.split([' ', '.']).next() {
            // Nothing is drawn by a camera of no size, and that says nothing of the camera.
            Some("camera") => FACTORS[2..].to_vec(),
            Some("every") => (-6..3).map(|power| libm::exp2(power.into())).collect(),
            // These change the picture smoothly, so steps find what lies between.
            _ if ["strength", "width", "cap "].iter().any(|word| name.contains(word)) => {
                vec![0.0, -1.0, 0.5, 2.0, 0.8, 1.25, 0.95, 1.05]
            }
            _ => FACTORS.to_vec(),
        };
        (factors.iter().map(scaled).collect(), 0.05 * size.max(0.01))
    } else {
        let step = if name == "camera.position" { 0.01 * size } else { 0.1 * size.max(0.05) };
        let moved = |(index, sign): (usize, f64)| {
            own.iter().enumerate().map(|(i, value)| value + f64::from(i == index) * sign * step).collect()
        };
        let nudged = (0..own.len()).flat_map(|index| [(index, -1.0), (index, 1.0)]).map(moved);
        // Tiling has no slope to follow: only a near guess comes any closer.
        let factors = if name.starts_with("tiling") { &FACTORS[..] } else { &[0.0, -1.0, 0.5, 2.0, 1.05] };
        (factors.iter().map(scaled).chain(nudged).collect(), step)
    }
}

struct Fit {
    /// Which parameter, in the order of [`visit_all`].
    number: usize,
    name: String,
    values: Vec<f64>,
    step: f64,
    error: u64,
    /// Whether any value has changed the error.
    matters: bool,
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
    let unchanged = bench.glance(base)?;
    let hopeless = unchanged / 2;
    let mut improve = |fit: &mut Fit, mut values: Vec<f64>, leeway: u64| {
        if fit.name.contains("color") || fit.name.starts_with("specular") {
            values.iter_mut().for_each(|value| *value = value.max(0.0));
        }
        let error = bench.glance(&theory(fit.number, &values))?;
        fit.matters |= error != unchanged;
        let better = error < fit.error.saturating_add(leeway);
        if better {
            (fit.values, fit.error) = (values, error);
        }
        Result::Ok(better)
    };
    let mut fits = Vec::new();
    base.with_scene(|scene| {
        visit_all(scene, suspects, &mut |name, own| {
            fits.push(Fit {
                number: fits.len(),
                name: name.to_owned(),
                values: own.to_vec(),
                step: 0.0,
                error: u64::MAX,
                matters: false,
            });
            false
        });
    });
    for fit in &mut fits {
        let guesses;
        (guesses, fit.step) = first_guesses(&fit.name, &fit.values);
        let (own, mut tried) = (fit.values.clone(), 0);
        for values in guesses {
            // Such as the time in a still scene, or the gloss of a matte material.
            if tried == PATIENCE && !fit.matters {
                break;
            }
            tried += usize::from(values != own);
            improve(fit, values, 0)?;
        }
        // Guesses lie closer together near the scene's own value, and so must the steps from them.
        let away = fit.values.iter().zip(&own).map(|(best, own)| (best - own).abs()).fold(0.0, f64::max);
        if fit.name.starts_with("every") {
            fit.step = 0.2 * fit.values[0];
        } else if away > 0.0 {
            fit.step = fit.step.min(0.5 * away);
        }
    }
    for (heat, (count, steps)) in HEATS.into_iter().enumerate() {
        fits.sort_by_key(|fit| fit.error);
        fits.retain(|fit| fit.matters && (heat == 0 || fit.error <= hopeless));
        // The forms of the exponent fit alike, and together would crowd out one material's own smoothness.
        let mut exponents = 0..;
        fits.retain(|fit| heat == 0 || !fit.name.starts_with("every") || exponents.next() == Some(0));
        fits.truncate(count);
        // A compass search: steps are taken while they help, and then shrink.
        for fit in &mut fits {
            for _ in 0..steps {
                let mut moved = false;
                // A colour's error is that of its worst channel, so all must be able to move together.
                let size = fit.values.iter().fold(f64::MIN_POSITIVE, |size, value| size.max(value.abs()));
                let outward =
                    (fit.values.len() > 1).then(|| fit.values.iter().map(|value| value / size).collect());
                let axis = |index| (0..fit.values.len()).map(|i| f64::from(i == index)).collect();
                let directions: Vec<Vec<f64>> =
                    outward.into_iter().chain((0..fit.values.len()).map(axis)).collect();
                for direction in directions {
                    for step in [-fit.step, fit.step] {
                        let values =
                            fit.values.iter().zip(&direction).map(|(value, along)| value + step * along);
                        if improve(fit, values.collect(), 0)? {
                            moved = true;
                            break;
                        }
                    }
                }
                fit.step *= if moved { 1.25 } else { 0.4 };
            }
        }
    }
    for fit in &mut fits {
        // The fewest digits that fit as well.
        for scale in [10.0, 100.0, 1000.0] {
            let rounded = fit.values.iter().map(|value| (value * scale).round() / scale).collect();
            if improve(fit, rounded, fit.error / 50 + unchanged / 5000 + 1)? {
                break;
            }
        }
    }
    fits.sort_by_key(|fit| fit.number);
    let mut ranked = Vec::new();
    for fit in &fits {
        let mistake = describe(fit, theory(fit.number, &fit.values));
        super::rank(&mut ranked, bench.error(&mistake.theory, Extent::Sample)?, mistake);
    }
    Ok(ranked)
}

fn describe(Fit { name, values, .. }: &Fit, theory: Theory) -> Mistake {
    let numbers: Vec<_> =
        values.iter().map(|value| ((value * 1e4).round() / 1e4 + 0.0).to_string()).collect();
    let value = if let [one] = &numbers[..] { one.clone() } else { format!("[{}]", numbers.join(", ")) };
    let (key, owner) = name
        .split_once(" of ")
        .map_or((&name[..], String::new()), |(key, owner)| (key, format!(" in {owner}")));
    let (name, fix) = match key {
        "time" => (
            format!("matches at time {value}"),
            "Fix the clock at the scene's time for the capture, or pass --time.".to_owned(),
        ),
        _ if key.starts_with("every") => {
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
