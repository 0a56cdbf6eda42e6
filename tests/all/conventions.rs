//! Cameras and shapes in both handednesses, against answers worked out by hand.

use crate::support::*;
use goldrast::effects::lighting::Light;
use goldrast::effects::voronoi::Voronoi;
use goldrast::prelude::*;

/// The camera is 2 above the ground and looks down by 45 degrees, with a field of view of 90. In a picture
/// of 100x100, the ray through pixel (74, 49) is (0.49, 0.01, 1) in the camera's right, up and forward. Unity's
/// are +X, (0, 1, 1)/√2 and (0, −1, 1)/√2, so the ray falls by 0.99/√2 and meets the ground after 2√2/0.99.
#[test]
fn in_unity_a_known_point_lands_on_its_pixel_with_its_own_cell() {
    let ground = scene(
        "conventions = 'unity'
         image = { width = 100, height = 100 }
         camera = { position = [-3, 2, -4], rotation = [45, 0, 0], fov_y = 90 }
         object = [{ mesh = { shape = 'plane' }, material = 'm' }]
         material.m.voronoi = { space = 'world', scale = 2 }",
    );
    let point = vec3(-3.0 + 0.49 * 2.0 * 2f32.sqrt() / 0.99, 0.0, -4.0 + 2.0 * 1.01 / 0.99);
    let shown = |name| rgb(&view(&ground, name), 74, 49);
    assert!(shown("position").abs_diff_eq(point, 1e-3), "{}", shown("position"));
    let cell_at = |z: f32| Voronoi::default().cell_at(vec2(point.x, z) * 2.0).as_vec2().extend(0.0);
    assert_eq!(shown("voronoi-cell"), cell_at(point.z));
    assert_ne!(shown("voronoi-cell"), cell_at(-point.z));
    assert!(shown("uv").abs_diff_eq(vec3(0.5 - point.x / 10.0, 0.5 - point.z / 10.0, 0.0), 1e-3));
    assert_eq!(shown("tangent"), Vec3::NEG_X);
    assert_eq!(ground.draws().next().unwrap().mesh.triangle_count(), 200);
}

#[test]
fn euler_angles_turn_about_z_then_x_then_y() {
    // Unity's default light, whose forward vector the Inspector's numbers give as (−0.321, −0.766, 0.557).
    let Light::Directional { to_light, .. } =
        scene("conventions = 'unity'\nlight = [{ rotation = [50, -30, 0] }]").lights[0]
    else {
        panic!()
    };
    assert!(to_light.abs_diff_eq(vec3(0.3214, 0.7660, -0.5567), 1e-4));
    // +X turns to +Y, then to +Z, then to +X. In the other order it would end at −X.
    let turned =
        scene("object = [{ mesh = { shape = 'quad' }, rotation = [90, 90, 90], scale = [2, 1, 1] }]");
    let matrix = turned.draws().next().unwrap().shader.stage.instances[0].world_from_object;
    assert!(
        matrix.x_axis.abs_diff_eq(vec4(2.0, 0.0, 0.0, 0.0), 1e-6) && matrix.y_axis.abs_diff_eq(Vec4::Z, 1e-6)
    );
}

#[test]
fn every_shape_shows_its_outside_with_an_upright_texture() {
    for (conventions, side) in [("right-handed", 1.0), ("unity", -1.0)] {
        for (mesh, reach) in [
            ("shape = 'quad', size = 2", 0.0),
            ("shape = 'box', size = 2, cells = 3", 1.0),
            ("shape = 'sphere', radius = 1, segments = 200", 1.0),
        ] {
            for mirror in [1.0, -1.0] {
                let shape = scene(&format!(
                    "conventions = '{conventions}'
                     image = {{ width = 9, height = 9 }}
                     camera = {{ position = [0, 0, {}], projection = 'orthographic', size = 0.9 }}
                     object = [{{ mesh = {{ {mesh} }}, scale = [{mirror}, 1, 1] }}]",
                    5.0 * side,
                ));
                let (positions, uv) = (view(&shape, "position"), view(&shape, "uv"));
                assert!(
                    rgb(&positions, 4, 4).abs_diff_eq(vec3(0.0, 0.0, reach * side), 1e-3),
                    "{conventions} {mesh}"
                );
                assert!(rgb(&positions, 6, 3).truncate().abs_diff_eq(vec2(0.4, 0.2), 1e-3));
                assert!(rgb(&view(&shape, "normal"), 4, 4).abs_diff_eq(Vec3::Z * side, 1e-3));
                let change = rgb(&uv, 7, 2) - rgb(&uv, 6, 3);
                assert!(change.x * mirror > 0.0 && change.y > 0.0, "{conventions} {mesh}");
            }
        }
    }
}

#[test]
fn depth_runs_from_near_to_far() {
    for (projection, expected) in
        [("perspective", 10.0 / 8.0 * (1.0 - 2.0 / 5.0)), ("orthographic", 3.0 / 8.0)]
    {
        let wall = scene(&format!(
            "image = {{ width = 2, height = 2 }}
             camera = {{ near = 2, far = 10, projection = '{projection}' }}
             object = [{{ mesh = {{ shape = 'quad', size = 50 }} }}]"
        ));
        assert!((view(&wall, "depth")[(0, 0)][0] - expected).abs() < 1e-6);
    }
}
