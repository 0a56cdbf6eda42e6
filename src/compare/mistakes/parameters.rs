//! Single parameters, fitted to the capture.

use super::Mistake;
use super::material::{each_leaf, layouts};
use crate::compare::theory::Theory;
use crate::effects::lighting::Light;
use crate::material::{Layout, Material, Source};
use crate::scene::Projection;
use crate::{Result, Scene};

/// How many parameters are fitted closely, once each has been tried roughly.
const FINALISTS: usize = 3;
/// How many guesses may change nothing before a parameter is given up.
const PATIENCE: usize = 6;
const FACTORS: [f64; 11] = [0.0, -1.0, 0.5, 2.0, 0.25, 4.0, 0.8, 1.25, 0.95, 1.05, 1.1];

/// Is shown each parameter's name and numbers, and may change them.
type Visitor<'a> = dyn FnMut(&str, &mut [f64]) + 'a;

fn floats(visit: &mut Visitor, name: &str, values: &mut [f32]) {
    let mut wide: Vec<f64> = values.iter().map(|&value| value.into()).collect();
    visit(name, &mut wide);
    values.iter_mut().zip(wide).for_each(|(value, wide)| *value = wide as f32);
}

fn float(visit: &mut Visitor, name: &str, value: &mut f32) {
    floats(visit, name, std::slice::from_mut(value));
}

/// Visits the parameters of the scene and of the suspected materials, always in the same order.
fn visit_all(scene: &mut Scene, suspects: &[usize], visit: &mut Visitor) {
    visit("time", std::slice::from_mut(&mut scene.time));
    match &mut scene.camera.projection {
        Projection::Perspective { fov_y } => visit("camera.fov_y", std::slice::from_mut(fov_y)),
        Projection::Orthographic { size } => visit("camera.size", std::slice::from_mut(size)),
    }
    visit("camera.position", scene.camera.position.as_mut());
    floats(visit, "ambient", scene.ambient.as_mut());
    floats(visit, "image.background", scene.background.as_mut());
    for (index, light) in scene.lights.iter_mut().enumerate().take(4) {
        let (Light::Directional { color, .. } | Light::Point { color, .. }) = light;
        floats(visit, &format!("light.{index}.color"), color.as_mut());
        match light {
            Light::Directional { to_light, .. } => {
                floats(visit, &format!("light.{index}.to_light"), to_light.as_mut())
            }
            Light::Point { position, .. } => {
                floats(visit, &format!("light.{index}.position"), position.as_mut())
            }
        }
    }
    for &index in suspects {
        let (name, material) = &mut scene.materials[index];
        visit_material(material, &mut |key, values| visit(&format!("{key} of material `{name}`"), values));
    }
    // Last, so that one material's own smoothness is named where it fits as well.
    let mut factor = [1.0];
    visit("every specular exponent multiplied by", &mut factor);
    scene
        .materials
        .iter_mut()
        .for_each(|(_, material)| material.surface.smoothness += libm::log2(factor[0]) as f32 / 10.0);
}

fn visit_material(material: &mut Material, visit: &mut Visitor) {
    floats(visit, "color", material.surface.color.as_mut());
    if material.blends() {
        float(visit, "opacity", &mut material.alpha.opacity);
    }
    material.alpha.cutoff.iter_mut().for_each(|cutoff| float(visit, "alpha_cutoff", cutoff));
    if !material.unlit {
        float(visit, "smoothness", &mut material.surface.smoothness);
        floats(visit, "specular", material.surface.specular.as_mut());
    }
    if material.maps().any(|maps| maps.normal_map.is_some()) {
        float(visit, "normal_strength", &mut material.surface.normal_strength);
    }
    for layout in layouts(material) {
        match layout {
            Layout::Tiled { tiling, offset } => {
                floats(visit, "tiling", tiling.as_mut());
                floats(visit, "offset", offset.as_mut());
            }
            Layout::BombedFromAbove(bombing) | Layout::BombedInUv(bombing) => {
                float(visit, "bombing.cell_size", &mut bombing.cell_size);
                float(visit, "bombing.tiling", &mut bombing.tiling);
                float(visit, "bombing.rotation", &mut bombing.rotation);
                float(visit, "bombing.offset", &mut bombing.offset);
                if let crate::effects::bombing::Method::Hex { sharpness } = &mut bombing.method {
                    let mut power = [f64::from(*sharpness)];
                    visit("bombing.sharpness", &mut power);
                    *sharpness = (power[0].round() as u32).max(1);
                }
            }
        }
    }
    for (index, wave) in material.waves.iter_mut().enumerate().take(4) {
        float(visit, &format!("wave.{index}.amplitude"), &mut wave.amplitude);
        float(visit, &format!("wave.{index}.frequency"), &mut wave.frequency);
        visit(&format!("wave.{index}.phase"), std::slice::from_mut(&mut wave.phase.angle));
    }
    for displace in &mut material.displace {
        float(visit, "the displacement's strength", &mut displace.strength);
    }
    each_leaf(material, &mut |field| {
        if let Source::Voronoi(source) = &mut field.source {
            floats(visit, "voronoi.scale", field.scale.as_mut());
            source.lines.iter_mut().for_each(|lines| float(visit, "voronoi.line_width", &mut lines.width));
            let mut cap = source.cells.max_distance.min(1.0);
            let before = cap;
            float(visit, "the distance cap voronoi.max_distance", &mut cap);
            source.cells.max_distance = if cap == before { source.cells.max_distance } else { cap };
        }
    });
}

/// The values that are tried first, and how far apart they are.
fn first_guesses(name: &str, own: &[f64]) -> (Vec<Vec<f64>>, f64) {
    let scaled = |factor: &f64| own.iter().map(|value| value * factor).collect();
    let size = own.iter().fold(0.0, |size: f64, value| size.max(value.abs()));
    if name == "time" {
        let near = (-8..=8).map(|step| own[0] + f64::from(step * step * step) / 256.0);
        (near.chain((0..=40).map(|step| f64::from(step) * 0.25)).map(|time| vec![time]).collect(), 0.06)
    } else if name.contains(".phase") {
        ((1..8).map(|step| vec![own[0] + f64::from(step) * std::f64::consts::FRAC_PI_4]).collect(), 0.4)
    } else if own.len() == 1 {
        (FACTORS.iter().map(scaled).collect(), 0.05 * size.max(0.01))
    } else {
        let step = if name == "camera.position" { 0.01 * size } else { 0.1 * size.max(0.05) };
        let moved = |(index, sign): (usize, f64)| {
            own.iter().enumerate().map(|(i, value)| value + f64::from(i == index) * sign * step).collect()
        };
        let nudged = (0..own.len()).flat_map(|index| [(index, -1.0), (index, 1.0)]).map(moved);
        (FACTORS[..4].iter().chain(&FACTORS[9..]).map(scaled).chain(nudged).collect(), step)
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

/// The few parameters that come nearest, each at its best value. `error` measures a theory.
pub fn fit(
    base: &Theory,
    suspects: &[usize],
    error: &mut dyn FnMut(&Theory) -> Result<u64>,
) -> Result<Vec<Mistake>> {
    let theory = |number: usize, values: &[f64]| {
        let mut numbers = 0..;
        let mut set = |_: &str, own: &mut [f64]| {
            numbers.next().filter(|&own| own == number).map_or((), |_| own.copy_from_slice(values))
        };
        base.with_scene(|scene| visit_all(scene, suspects, &mut set))
    };
    let unchanged = error(base)?;
    let hopeless = unchanged / 2;
    let mut improve = |fit: &mut Fit, values: Vec<f64>, leeway: f64| {
        let error = error(&theory(fit.number, &values))?;
        fit.matters |= error != unchanged;
        let better = (error as f64) < leeway * (fit.error as f64 + leeway - 1.0);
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
            improve(fit, values, 1.0)?;
        }
    }
    fits.sort_by_key(|fit| fit.error);
    fits.truncate(FINALISTS);
    for fit in &mut fits {
        // A compass search: steps are taken while they help, and then shrink.
        for round in 0..14 {
            if round == 4 && fit.error > hopeless {
                break;
            }
            let mut moved = false;
            for (index, sign) in (0..fit.values.len()).flat_map(|index| [(index, -1.0), (index, 1.0)]) {
                let mut values = fit.values.clone();
                values[index] += sign * fit.step;
                moved |= improve(fit, values, 1.0)?;
            }
            fit.step *= if moved { 1.25 } else { 0.4 };
        }
        // The fewest digits that fit as well.
        for scale in [10.0, 100.0, 1000.0] {
            if improve(fit, fit.values.iter().map(|value| (value * scale).round() / scale).collect(), 1.02)? {
                break;
            }
        }
    }
    fits.sort_by_key(|fit| (fit.error, fit.number));
    Ok(fits.iter().map(|fit| describe(fit, theory(fit.number, &fit.values))).collect())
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
        "every specular exponent multiplied by" => {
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
        _ => (
            format!("matches with {key} {value}{owner}"),
            format!("Check the value of {key} that reaches the shader, and how the shader uses it."),
        ),
    };
    Mistake { name, fix, theory }
}
