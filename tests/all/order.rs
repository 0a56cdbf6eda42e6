//! The picture is as if triangles were drawn one by one, whatever their state and however work is shared.

use crate::support::*;
use goldrast::glam::dvec2;
use goldrast::prelude::*;
use goldrast::{Blend, Cull, DepthTest, State};
use proptest::prelude::*;
use proptest::sample::select as one_of;

const SIZE: [u32; 2] = [128, 32];

/// A triangle of one depth and one colour. Depths come from a few, so that there are ties.
type Flat = ([[i32; 2]; 3], u8, [f32; 4]);

/// A state, whether the shader discards, and the triangles.
pub fn draws() -> impl Strategy<Value = Vec<(State, bool, Vec<Flat>)>> {
    let tests = one_of(&[DepthTest::Less, DepthTest::LessEqual, DepthTest::Always][..]);
    let any_state = (tests, any::<bool>(), one_of(&[Blend::Replace, Blend::Alpha, Blend::Add][..])).prop_map(
        |(depth_test, depth_write, blend)| State { depth_test, depth_write, blend, ..State::default() },
    );
    let state = prop_oneof![2 => Just(State::default()), 1 => any_state]
        .prop_map(|state| State { cull: Cull::None, ..state });
    let triangle =
        (prop::array::uniform3([-4000..36_000, -4000..12_000]), 1u8..6, prop::array::uniform4(0.0..1.0f32));
    prop::collection::vec((state, prop::bool::weighted(0.3), prop::collection::vec(triangle, 1..12)), 1..7)
}

pub fn meshes(draws: &[(State, bool, Vec<Flat>)]) -> Vec<Mesh> {
    let vertices = |&(corners, depth, color): &Flat| {
        corners.map(|[x, y]| {
            (at_pixel(dvec2(x.into(), y.into()) / 256.0, SIZE, f32::from(depth) / 8.0, 1.0), color.into())
        })
    };
    draws
        .iter()
        .map(|(.., triangles)| separate_triangles(&triangles.iter().flat_map(vertices).collect::<Vec<_>>()))
        .collect()
}

pub fn frame<'a>(draws: &[(State, bool, Vec<Flat>)], meshes: &'a [Mesh], four: bool) -> Frame<'a> {
    let mut frame = Frame {
        samples: samples(four),
        background: vec4(0.1, 0.2, 0.3, 1.0),
        ..Frame::new(SIZE[0], SIZE[1])
    };
    for (&(state, discards, _), mesh) in draws.iter().zip(meshes) {
        let shader = Direct(move |color: Float4, fragment: &Fragment| {
            fragment.discard(modulo(fragment.position().x, 3.0).lt(1.0) & color.x.gt(0.3) & discards);
            color
        });
        frame.draw(mesh, shader).state = state;
    }
    frame
}

fn draw_sample(draws: &[(State, bool, Vec<Flat>)], x: u32, sample: oracle::Point) -> Vec4 {
    let (mut stored, mut stored_depth) = (vec4(0.1, 0.2, 0.3, 1.0), 8);
    for (state, discards, triangles) in draws {
        for &(corners, depth, color) in triangles {
            let passes = match state.depth_test {
                DepthTest::Less => depth < stored_depth,
                DepthTest::LessEqual => depth <= stored_depth,
                DepthTest::Always => true,
            };
            let discarded = *discards && x.is_multiple_of(3) && color[0] > 0.3;
            if passes && !discarded && oracle::covers(corners.map(|corner| corner.map(i128::from)), sample) {
                let (rgb, alpha) = (Vec4::from(color).truncate(), color[3]);
                stored = match state.blend {
                    Blend::Replace => color.into(),
                    Blend::Alpha => (rgb * alpha).extend(alpha) + stored * (1.0 - alpha),
                    Blend::Add => (rgb * alpha).extend(0.0) + stored,
                };
                stored_depth = if state.depth_write { depth } else { stored_depth };
            }
        }
    }
    stored
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn equals_drawing_one_sample_at_a_time(draws in draws(), four: bool) {
        for (x, y, pixel) in linear(&frame(&draws, &meshes(&draws), four)).enumerate_pixels() {
            let samples = oracle::samples(x, y, four);
            let mean = samples.iter().map(|&sample| draw_sample(&draws, x, sample)).sum::<Vec4>() / samples.len() as f32;
            prop_assert!(mean.abs_diff_eq(pixel.0.into(), 1e-5), "({x}, {y}): {pixel:?}, not {mean}");
        }
    }
}

/// Enough triangles for many clusters, chunks and early shadings of one tile.
#[test]
fn order_holds_across_chunks() {
    const COUNT: u32 = 40_000;
    for (nearing, test, winner) in [
        (false, DepthTest::Less, 0),
        (false, DepthTest::LessEqual, COUNT - 1),
        (true, DepthTest::Less, COUNT - 1),
    ] {
        let vertices = (0..COUNT).flat_map(|i| {
            let depth = if nearing { 0.9 - i as f32 / 65_536.0 } else { 0.5 };
            [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)]
                .map(|p| (vec4(p.x, p.y, depth, 1.0), Vec4::splat(i as f32)))
        });
        let mesh = separate_triangles(&vertices.collect::<Vec<_>>());
        let mut frame = Frame::new(6, 4);
        frame.draw(&mesh, Direct(vertex_color)).state.depth_test = test;
        assert!(linear(&frame).iter().all(|&value| value == winner as f32), "{test:?}");
    }
}

#[test]
fn a_discarded_lane_still_feeds_derivatives() {
    let corner = |x: f32, y: f32| (vec4(x, y, 0.5, 1.0), Vec4::splat(x * 4.0));
    let mesh = separate_triangles(&[corner(-1.0, -1.0), corner(3.0, -1.0), corner(-1.0, 3.0)]);
    let mut frame = Frame::new(8, 8);
    frame.draw(
        &mesh,
        Direct(|color: Float4, fragment: &Fragment| {
            fragment.discard(modulo(fragment.position().x, 2.0).lt(1.0));
            fragment.ddx(color)
        }),
    );
    for (x, _, pixel) in linear(&frame).enumerate_pixels() {
        assert!((pixel[0] - (x % 2) as f32).abs() < 1e-5);
    }
}

#[test]
fn samples_are_clamped_and_then_averaged_in_linear_light() {
    // Covers the two samples in the left half of the pixel.
    let mesh = separate_triangles(
        &[vec2(0.0, -9.0), vec2(0.0, 9.0), vec2(-9.0, 0.0)]
            .map(|p| (vec4(p.x, p.y, 0.5, 1.0), vec4(50.0, f32::NAN, 0.5, 1.0))),
    );
    let mut frame = Frame { samples: samples(true), ..Frame::new(1, 1) };
    frame.draw(&mesh, Direct(vertex_color));
    assert_eq!(frame.render().unwrap()[(0, 0)].0, [188, 0, 137, 255]);
    assert_eq!(
        goldrast::Renderer::new().render::<u16>(&frame).unwrap()[(0, 0)].0,
        [48_192, 0, 35_199, 65_535]
    );
    assert_eq!(linear(&frame)[(0, 0)][0], 25.0);
}
