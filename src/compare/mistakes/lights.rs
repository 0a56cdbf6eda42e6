//! Mistakes in the lights, and in the other colours that no material owns.

use super::Trials;
use super::material::{LINEARISE, PADDING, SHIFTS, UNDECODED, every_color, lengthen_waves};
use crate::Scene;
use crate::effects::lighting::Light;
use glam::Vec3;

/// Changes each light's unit direction, given the length that it had in the file.
fn each_direction(scene: &mut Scene, change: &dyn Fn(Vec3, f32) -> Vec3) {
    for (light, &length) in scene.lights.iter_mut().zip(&scene.lengths.lights) {
        if let Light::Directional { to_light, .. } = light {
            *to_light = change(*to_light, length);
        }
    }
}

pub fn try_all(trials: &mut Trials) {
    if trials.base.scene.is_none() {
        return;
    }
    let mut directions = |name, fix, change: &dyn Fn(Vec3, f32) -> Vec3| {
        trials.scene(name, fix, |scene| each_direction(scene, change));
    };
    directions(
        "the light's direction is not normalised",
        "Normalise to_light before using it.",
        &|unit, length| unit * length,
    );
    directions(
        "the light's direction is reversed",
        "to_light points from the surface towards the light.",
        &|unit, _| -unit,
    );
    for shift in SHIFTS {
        directions(
            "the light's direction is shifted by one float, as by uniform padding",
            PADDING,
            &|unit, _| shift(unit),
        );
    }
    if trials.any(|material| !material.waves.is_empty()) {
        trials.scene(
            "the directions of lights and waves are not normalised",
            "Normalise each before using it.",
            |scene| {
                each_direction(scene, &|unit, length| unit * length);
                for ((_, material), lengths) in scene.materials.iter_mut().zip(&scene.lengths.waves) {
                    lengthen_waves(material, lengths);
                }
            },
        );
    }
    let mut colors = |name: &str, fix, change: fn(Vec3) -> Vec3| {
        trials.scene(&format!("the lights' colour {name}"), fix, |scene| {
            for Light::Directional { color, .. } | Light::Point { color, .. } in &mut scene.lights {
                *color = change(*color);
            }
        });
        trials
            .scene(&format!("the ambient colour {name}"), fix, |scene| scene.ambient = change(scene.ambient));
        trials.scene(&format!("the background colour {name}"), fix, |scene| {
            scene.background = change(scene.background)
        });
    };
    UNDECODED.into_iter().for_each(|change| colors("is not linearised", LINEARISE, change));
    for shift in SHIFTS {
        colors("is shifted by one float, as by uniform padding", PADDING, shift);
    }
    // The host clears the target, and so may get the background right.
    for (change, has_background) in UNDECODED.into_iter().flat_map(|change| [(change, true), (change, false)])
    {
        trials.scene("the scene's colours are not linearised", LINEARISE, |scene| {
            let lights = scene
                .lights
                .iter_mut()
                .map(|(Light::Directional { color, .. } | Light::Point { color, .. })| color);
            let materials = scene.materials.iter_mut().flat_map(|(_, material)| every_color(material));
            let others =
                [&mut scene.ambient].into_iter().chain(has_background.then_some(&mut scene.background));
            lights.chain(materials).chain(others).for_each(|color| *color = change(*color));
        });
    }
}
