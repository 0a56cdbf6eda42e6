//! Where waves put the surface, at any time.

use crate::support::*;
use goldrast::effects::time::Phase;
use goldrast::effects::waves::{self, Wave};
use goldrast::prelude::*;
use proptest::prelude::*;
use std::f64::consts::TAU;

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn offsets_follow_the_formula_at_any_time(
        layers in prop::collection::vec((0.01..1.0f32, 0.2..4.0f32, 0.0..7.0f32, -3.0..3.0f64, 0.0..0.3f32), 0..5),
        time in prop_oneof![0.0..9.0f64, 1e6..1e8], p in points(10.0),
    ) {
        let wave = |&(amplitude, frequency, heading, speed, steepness): &(_, _, f32, _, _)| {
            Wave { amplitude, frequency, direction: Vec2::from_angle(heading), phase: Phase { angle: 1.0, speed }, steepness }
        };
        let layers: Vec<_> = layers.iter().map(wave).collect();
        let actual = waves::offset(&layers.iter().map(|wave| wave.at(time)).collect::<Vec<_>>(), p);
        for lane in 0..LANES {
            let one = |wave: &Wave| {
                let angle = p.lane(lane).as_dvec2().dot(wave.direction.as_dvec2()) * f64::from(wave.frequency) + time * wave.phase.speed + 1.0;
                let pull = wave.direction * (wave.steepness / wave.frequency) * angle.cos() as f32;
                vec3(pull.x, wave.amplitude * angle.sin() as f32, pull.y)
            };
            prop_assert!(actual.lane(lane).abs_diff_eq(layers.iter().map(one).sum(), 5e-5));
        }
    }

    /// The camera looks down on the middle of the tiles, so any background is a crack.
    #[test]
    fn adjacent_tiles_leave_no_crack(x in -50i32..50, time in 0.0..9.0f64, steepness in 0.0..0.6f64, four: bool) {
        let tiles = scene(&format!(
            "time = {time}
             image = {{ width = 48, height = 48, samples = {}, background = [1, 0, 0] }}
             camera = {{ position = [{x}, 7, 2], target = [{x}, 0, 0], fov_y = 40 }}
             [[object]]
             mesh = {{ shape = 'plane', size = 2.5, cells = 7 }}
             material = 'm'
             position = [{x}, 0, 0]
             grid = {{ count = [6, 1, 6], spacing = [2.5, 0, 2.5] }}
             [material.m]
             color = [0, 0, 1]
             shading = 'unlit'
             wave = [{{ amplitude = 0.3, frequency = 1.7, direction = [1, 0.4], steepness = {steepness} }}]",
            if four { 4 } else { 1 }
        ));
        prop_assert!(linear(&tiles.frame()).pixels().all(|pixel| pixel[0] == 0.0));
    }
}

#[test]
fn a_million_seconds_on_looks_the_same_as_that_phase_near_zero() {
    let mut sea = scene(
        "image = { width = 160, height = 90 }
         camera = { position = [0, 3, 6] }
         light = [{ to_light = [0, 1, -1] }]
         object = [{ mesh = { shape = 'plane', cells = 40 }, material = 'm' }]
         [material.m]
         wave = [{ speed = 1 }, { amplitude = 0.1, frequency = 3, speed = 2, direction = [0, 1], steepness = 0.3 }]
         voronoi = { motion = 0.5, pulse = 0.02, period = 5, speed = [0.7957747154594768, 0] }",
    );
    let mut at = |time: f64| {
        sea.time = time;
        linear(&sea.frame())
    };
    // Everything repeats after one turn, in which the cells scroll by their period.
    assert!(largest_difference(&at(1e6), &at(1e6 % TAU)) < 1e-3);
    assert!(largest_difference(&at(1e6), &at(1e6 + 0.01)) > 0.05);
}

#[test]
fn object_space_waves_move_with_their_object() {
    let picture = |space: &str, placement: &str, camera: &str| {
        let flag = scene(&format!(
            "image = {{ width = 64, height = 64 }}
             camera = {{ {camera} }}
             object = [{{ mesh = {{ shape = 'plane', size = 9, cells = 30 }}, material = 'm', {placement} }}]
             material.m = {{ wave = [{{ amplitude = 0.2, frequency = 2 }}], wave_space = '{space}' }}"
        ));
        view(&flag, "depth")
    };
    let still = |space| picture(space, "scale = 1", "position = [0, 4, 0], up = [0, 0, -1]");
    let moved = |space| {
        picture(
            space,
            "position = [1, 2, 3], rotation = [90, 0, 0]",
            "position = [1, 2, 7], target = [1, 2, 3]",
        )
    };
    assert!(largest_difference(&still("object"), &moved("object")) < 1e-5);
    assert!(largest_difference(&still("world"), &moved("world")) > 1e-3);
}
