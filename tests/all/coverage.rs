//! Which samples a triangle covers.

use crate::support::*;
use goldrast::glam::{DVec2, dvec2};
use goldrast::prelude::*;
use goldrast::{Blend, Cull, DepthTest, Image, Rules, State, Winding};
use proptest::prelude::*;

/// The share of each pixel's samples that the mesh covers or, when `counting`, how often it covers them.
fn coverage(mesh: &Mesh, [width, height]: [u32; 2], four: bool, rules: Rules, counting: bool) -> Image<f32> {
    let mut frame = Frame { samples: samples(four), rules, ..Frame::new(width, height) };
    let state = &mut frame.draw(mesh, Direct(|_, _: &Fragment| Float4::ONE)).state;
    state.cull = Cull::None;
    if counting {
        (state.blend, state.depth_test) = (Blend::Add, DepthTest::Always);
    }
    linear(&frame)
}

fn triangle_mesh(corners: [DVec2; 3], size: [u32; 2]) -> Mesh {
    separate_triangles(&corners.map(|corner| (at_pixel(corner, size, 0.5, 1.0), Vec4::ONE)))
}

/// Corners in 1/256 pixel: ordinary, tiny, sliver, huge, off-screen, and on samples so that there are ties.
fn triangles() -> impl Strategy<Value = [[i64; 2]; 3]> {
    let corner = |reach: i64| [-reach..reach, -reach..reach].prop_map(|[x, y]| [x + 12_000, y + 9_000]);
    let near = |[x, y]: [i64; 2], [dx, dy]: [i64; 2]| [x + dx, y + dy];
    let step = |reach: i64| [-reach..reach, -reach..reach];
    let on_samples = || {
        [-8i64..800, -8i64..600]
            .prop_map(|eighths| eighths.map(|e| e / 4 * 128 + [0, 0, 96, 32][e as usize % 4]))
    };
    prop_oneof![
        [corner(20_000), corner(20_000), corner(20_000)],
        (corner(9_000), step(500), step(500)).prop_map(move |(a, b, c)| [a, near(a, b), near(a, c)]),
        (corner(60_000), corner(20_000), step(40)).prop_map(move |(a, b, c)| [a, b, near(b, c)]),
        [corner(1_000_000), corner(1_000_000), corner(20_000)],
        [corner(1_000_000), corner(1_000_000), corner(1_000_000)],
        [on_samples(), on_samples(), on_samples()],
        (on_samples(), -40i64..40, -40i64..40).prop_map(move |(a, x, y)| [
            a,
            near(a, [x * 256, 0]),
            near(a, [0, y * 256])
        ]),
    ]
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn equals_the_slow_rasterizer(
        corners in triangles(), size in [65u32..140, 40u32..90], nudge in -0.2..0.2f64,
        four: bool, coarse: bool, y_up: bool, counting: bool,
    ) {
        let step = if coarse { 16 } else { 1 };
        let snapped = corners.map(|corner| corner.map(|value| value / step * step));
        let mesh = triangle_mesh(snapped.map(|[x, y]| (dvec2(x as f64, y as f64) + nudge * step as f64) / 256.0), size);
        let rules = Rules { subpixel_bits: if coarse { 4 } else { 8 }, y_up, ..Rules::default() };
        let bottom = i128::from(size[1]) * 256;
        let triangle = snapped.map(|[x, y]| [x.into(), if y_up { bottom - i128::from(y) } else { y.into() }]);
        for (x, y, pixel) in coverage(&mesh, size, four, rules, counting).enumerate_pixels() {
            let samples = oracle::samples(x, if y_up { size[1] - 1 - y } else { y }, four);
            let covered = samples.iter().filter(|&&sample| oracle::covers(triangle, sample)).count();
            prop_assert_eq!(pixel[0], covered as f32 / samples.len() as f32, "at ({}, {})", x, y);
        }
    }
}

proptest! {
    #![proptest_config(cases(96))]

    /// Clipping makes new vertices, and snapping those moves an edge by up to half a step each way.
    #[test]
    fn beyond_the_guard_band_only_samples_on_an_edge_may_differ(
        far in [[-1e7..1e7f64, -1e7..1e7f64], [-1e7..1e7f64, -1e7..1e7f64]], near in [0.0..64.0f64, 0.0..64.0f64],
    ) {
        let corners = [near.into(), far[0].into(), far[1].into()].map(|corner: DVec2| corner.round());
        let triangle = corners.map(|corner| corner.to_array().map(|value| value as i128 * 256));
        for (x, y, pixel) in coverage(&triangle_mesh(corners, [64; 2]), [64; 2], false, Rules::default(), true).enumerate_pixels() {
            let [px, py] = oracle::samples(x, y, false)[0];
            let around = [[-1, -1], [1, -1], [-1, 1], [1, 1]].map(|[dx, dy]| oracle::covers(triangle, [px + dx, py + dy]));
            prop_assert!(around.contains(&(pixel[0] == 1.0)) && pixel[0] <= 1.0, "at ({}, {})", x, y);
        }
    }

    /// From inside a bumpy ball, every ray meets it once. It crosses the near plane, and w = 0 behind that.
    #[test]
    fn a_closed_mesh_covers_each_sample_once(
        segments in 6u32..40, seed: u32, eye in [-0.2..0.2f64, -0.2..0.2f64, -0.2..0.2f64],
        fov_y in prop_oneof![0.01..0.3f64, 20.0..150.0], near in 0.001..0.03f64, four: bool, size in [30u32..150, 30u32..90],
    ) {
        let camera = Camera { near, projection: goldrast::scene::Projection::Perspective { fov_y }, ..Camera::looking([0.0; 3], eye) };
        let clip_from_world = camera.clip_from_world(1.3);
        let ball = Geometry::sphere(1.0, segments);
        let vertex = |position: &Vec3| {
            let whole = (*position * 1e4).round().as_ivec3();
            let radius = 0.6 + pcg3d_reference(whole.x, whole.y, seed ^ whole.z as u32).x;
            ((clip_from_world * (position.as_dvec3() * radius).extend(1.0)).as_vec4(), Vec4::ONE)
        };
        let mesh = clip_mesh(&ball.positions.iter().map(vertex).collect::<Vec<_>>(), ball.triangles);
        for counting in [false, true] {
            let image = coverage(&mesh, size, four, Rules::default(), counting);
            prop_assert_eq!(image.enumerate_pixels().find(|(.., pixel)| pixel[0] != 1.0), None);
        }
    }
}

#[test]
fn snapping_rounds_ties_to_even() {
    // The first column's centre is 128 steps in, and is covered if the left edge is at most there.
    for (left, covered) in [(128.5, 1.0), (128.75, 0.0), (129.5, 0.0)] {
        let corners = [dvec2(left / 256.0, -9.0), dvec2(left / 256.0, 9.0), dvec2(9.0, 0.0)];
        assert_eq!(
            coverage(&triangle_mesh(corners, [4; 2]), [4; 2], false, Rules::default(), false)[(0, 0)][0],
            covered
        );
    }
    // At a right edge it is covered only if the edge is beyond it, so here a tie must round down.
    let corners = [dvec2(128.5 / 256.0, -9.0), dvec2(128.5 / 256.0, 9.0), dvec2(-9.0, 0.0)];
    assert_eq!(
        coverage(&triangle_mesh(corners, [4; 2]), [4; 2], false, Rules::default(), false)[(0, 0)][0],
        0.0
    );
}

#[test]
fn depth_is_clipped_at_both_planes() {
    // Depth runs from −0.5 at the left to 1.5 at the right.
    let corner = |x: f32, y: f32| (vec4(x, y, 0.5 + x, 1.0), Vec4::ONE);
    let mesh = clip_mesh(
        &[corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)],
        vec![[0, 1, 2], [0, 2, 3]],
    );
    for (x, _, pixel) in coverage(&mesh, [16; 2], false, Rules::default(), true).enumerate_pixels() {
        assert_eq!(pixel[0], f32::from((4..12).contains(&x)));
    }
}

#[test]
fn a_position_that_is_not_finite_drops_only_its_own_triangle() {
    let good = [vec4(-1.0, -1.0, 0.5, 1.0), vec4(3.0, -1.0, 0.5, 1.0), vec4(-1.0, 3.0, 0.5, 1.0)]
        .map(|clip| (clip, Vec4::ONE));
    for (component, value) in
        (0..4).flat_map(|component| [f32::NAN, f32::INFINITY].map(|value| (component, value)))
    {
        let mut bad = good;
        bad[1].0[component] = value;
        let image =
            coverage(&separate_triangles(&[bad, good].concat()), [8; 2], false, Rules::default(), true);
        assert!(image.pixels().all(|pixel| pixel[0] == 1.0), "{value} in component {component}");
    }
}

#[test]
fn culling_and_facing_follow_the_winding_in_the_picture() {
    let counter_clockwise = triangle_mesh([dvec2(0.0, 0.0), dvec2(0.0, 8.0), dvec2(8.0, 0.0)], [4; 2]);
    for y_up in [false, true] {
        for (front, cull, expected) in [
            (Winding::CounterClockwise, Cull::Back, 1.0),
            (Winding::CounterClockwise, Cull::Front, 0.0),
            (Winding::Clockwise, Cull::Back, 0.0),
            (Winding::Clockwise, Cull::Front, 0.5),
            (Winding::Clockwise, Cull::None, 0.5),
        ] {
            let mut frame = Frame { rules: Rules { y_up, ..Rules::default() }, ..Frame::new(4, 4) };
            let facing =
                Direct(|_, fragment: &Fragment| select(fragment.is_front_facing(), Float4::ONE, 0.5));
            frame.draw(&counter_clockwise, facing).state = State { front, cull, ..State::default() };
            assert_eq!(linear(&frame)[(1, 1)][0], expected, "{front:?} {cull:?}");
        }
    }
}
