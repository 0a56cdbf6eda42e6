//! Varyings, depth and derivatives against `f64` answers.

use crate::support::*;
use goldrast::glam::{DVec2, DVec3, dvec2};
use goldrast::prelude::*;
use goldrast::{Cull, Derivatives, Rules};
use proptest::prelude::*;

const SIZE: [u32; 2] = [128, 64];

/// The weights of the corners on the screen.
fn screen_weights([a, b, c]: [DVec2; 3], p: DVec2) -> DVec3 {
    DVec3::new((b - p).perp_dot(c - p), (c - p).perp_dot(a - p), (a - p).perp_dot(b - p))
        / (b - a).perp_dot(c - a)
}

proptest! {
    #![proptest_config(cases(128))]

    #[test]
    fn values_and_derivatives_come_from_the_snapped_triangle(
        corners in prop::array::uniform3([-80.0..200.0f64, -60.0..120.0f64]), scale in prop_oneof![Just(0.05), Just(1.0), Just(40.0)],
        exponents in [0..4i32, 0..4, 0..4], values in [0.0..1.0f64, 0.0..1.0, 0.0..1.0], depths in [0.1..0.9f32, 0.1..0.9, 0.1..0.9],
        four: bool, coarse_snapping: bool, coarse: bool, y_up: bool,
    ) {
        let steps = if coarse_snapping { 16.0 } else { 256.0 };
        let snapped = corners.map(|corner| (DVec2::from(corner) * scale * steps).round() / steps);
        let w = exponents.map(|exponent| 2f32.powi(exponent));
        // A third of a step off, which shows in every value if the positions are not the snapped ones.
        let vertex = |i: usize| (at_pixel(snapped[i] + 0.3 / steps, SIZE, depths[i], w[i]), Vec4::splat(values[i] as f32));
        prop_assume!(scale < 40.0 || coarse_snapping);
        let mesh = separate_triangles(&[0, 1, 2].map(vertex));
        let derivatives = if coarse { Derivatives::Coarse } else { Derivatives::Fine };
        let rules = Rules { subpixel_bits: steps.log2() as u32, derivatives, y_up, ..Rules::default() };
        let mut frame = Frame { rules, samples: samples(four), background: Vec4::NAN, ..Frame::new(SIZE[0], SIZE[1]) };
        let shader = Direct(|color: Float4, fragment: &Fragment| {
            float4(color.x, fragment.ddx(color.x), fragment.ddy(color.x), fragment.depth())
        });
        frame.draw(&mesh, shader).state.cull = Cull::None;

        let weights = |x: u32, y: u32| screen_weights(snapped, dvec2(x.into(), y.into()) + 0.5);
        let over_w = |x, y| weights(x, y) / Vec3::from(w).as_dvec3();
        let value = |x, y| over_w(x, y).dot(values.into()) / over_w(x, y).element_sum();
        for (x, y, pixel) in linear(&frame).enumerate_pixels().filter(|(.., pixel)| !pixel[3].is_nan()) {
            let (left, top) = (x & !1, y & !1);
            let (row, column) = if coarse { (top + u32::from(y_up), left) } else { (y, x) };
            let expected = [
                value(x, y),
                value(left + 1, row) - value(left, row),
                value(column, top + 1) - value(column, top),
                weights(x, y).dot(Vec3::from(depths).as_dvec3()),
            ];
            // Helpers that lie far outside a thin triangle have large weights that cancel.
            let corners = [(left, top), (left + 1, top), (left, top + 1), (left + 1, top + 1)];
            let growth = corners.map(|(x, y)| over_w(x, y).abs().element_sum() / over_w(x, y).element_sum().abs());
            let steepness = (weights(x + 1, y + 1) - weights(x, y)).abs().max_element() * 64.0;
            let tolerance = 4e-6 * growth.into_iter().fold(1.0, f64::max).powi(2) * (1.0 + steepness);
            for (actual, expected) in pixel.0.into_iter().zip(expected) {
                prop_assert!((f64::from(actual) - expected).abs() < tolerance, "({x}, {y}): {pixel:?}, not {expected}");
            }
        }
    }

    /// The ground is one pair of triangles, cut by the near plane and the guard band.
    #[test]
    fn a_clipped_ground_shows_the_point_that_each_ray_meets(height in 0.4..5.0f64, size in 50.0..900.0f64, x in -9.0..9.0f64) {
        let ground = scene(&format!(
            "image = {{ width = 97, height = 61 }}
             camera = {{ position = [{x}, {height}, 3], target = [0, 0, -9] }}
             object = [{{ mesh = {{ shape = 'plane', size = {size} }} }}]"
        ));
        let clip_from_world = ground.camera.clip_from_world(97.0 / 61.0);
        let image = view(&ground, "position");
        prop_assert!(rgb(&image, 48, 60) != Vec3::ZERO);
        for (x, y, _) in image.enumerate_pixels().filter(|&(x, y, _)| rgb(&image, x, y) != Vec3::ZERO) {
            let ndc = clip_from_world.project_point3(rgb(&image, x, y).as_dvec3());
            let pixel = dvec2((ndc.x + 1.0) * 48.5, (1.0 - ndc.y) * 30.5);
            prop_assert!(pixel.distance(dvec2(x.into(), y.into()) + 0.5) < 0.01, "({x}, {y}) shows {pixel}");
        }
    }
}

#[test]
fn a_sliver_is_accurate_along_its_length() {
    let corners = [dvec2(0.5, 0.5), dvec2(127.5, 127.5 + 1.0 / 256.0), dvec2(127.5 + 1.0 / 256.0, 127.5)];
    let vertex = |i: usize| (at_pixel(corners[i], [128; 2], 0.5, 1.0), Vec4::splat(corners[i].x as f32));
    let mesh = separate_triangles(&[0, 1, 2].map(vertex));
    let mut frame = Frame::new(128, 128);
    frame.draw(&mesh, Direct(vertex_color));
    let image = linear(&frame);
    for i in 1..127 {
        assert!((image[(i, i)][0] - (i as f32 + 0.5)).abs() < 0.5, "{i}: {:?}", image[(i, i)]);
    }
}

#[test]
fn fragments_know_their_pixel_triangle_and_instance() {
    let mesh = separate_triangles(
        &[vec2(9.0, 9.0), vec2(9.0, 9.0), vec2(9.0, 9.0), vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)]
            .map(|p| (vec4(p.x, p.y, 0.5, 1.0), Vec4::ONE)),
    );
    for y_up in [false, true] {
        let mut frame = Frame { rules: Rules { y_up, ..Rules::default() }, ..Frame::new(131, 67) };
        let draw = frame.draw(
            &mesh,
            Direct(|_, fragment: &Fragment| {
                let [triangle, instance] =
                    [fragment.triangle(), fragment.instance()].map(|id| id.to_int().to_float());
                fragment.position().extend(triangle).extend(instance)
            }),
        );
        (draw.instances, draw.state.depth_test) = (3, goldrast::DepthTest::LessEqual);
        for (x, y, pixel) in linear(&frame).enumerate_pixels() {
            assert_eq!(pixel.0, [x as f32 + 0.5, y as f32 + 0.5, 1.0, 2.0]);
        }
    }
}
