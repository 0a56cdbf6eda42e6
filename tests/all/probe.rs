//! The probe tells the truth about the picture.

use crate::order;
use crate::support::*;
use goldrast::prelude::*;
use goldrast::probe::Fate;
use goldrast::scene::BuiltIn;
use proptest::prelude::*;

#[test]
fn its_result_is_the_rendered_pixel_in_every_built_in_scene() {
    for (number, built_in) in BuiltIn::all().into_iter().enumerate() {
        let mut scene = Scene::open(built_in.name).unwrap();
        (scene.width, scene.height) = (161, 91);
        let mut frame = scene.frame();
        frame.rules.y_up = number % 3 == 0;
        let image = frame.render().unwrap();
        for i in 0..3 {
            let random = pcg3d_reference(number as i32, i, 0);
            let (x, y) = ((random.x * 161.0) as u32, (random.y * 91.0) as u32);
            assert_eq!(
                frame.probe(x, y).unwrap().encoded,
                image[(x, y)].0,
                "{} at ({x}, {y})",
                built_in.name
            );
        }
    }
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn it_lists_the_covering_triangles_in_order_under_any_state(draws in order::draws(), four: bool, x in 0u32..128, y in 0u32..32) {
        let meshes = order::meshes(&draws);
        let frame = order::frame(&draws, &meshes, four);
        let probe = frame.probe(x, y).unwrap();
        prop_assert_eq!(probe.encoded, frame.render().unwrap()[(x, y)].0);
        let all = draws.iter().enumerate().flat_map(|(draw, (.., triangles))| triangles.iter().zip(0..).map(move |(flat, i)| (draw, i, flat.0)));
        let covering = all.filter(|(.., corners)| {
            oracle::samples(x, y, four).into_iter().any(|sample| oracle::covers(corners.map(|corner| corner.map(i128::from)), sample))
        });
        let listed: Vec<_> = probe.triangles.iter().map(|triangle| (triangle.draw, triangle.triangle)).collect();
        prop_assert_eq!(listed, covering.map(|(draw, triangle, _)| (draw, triangle)).collect::<Vec<_>>());
    }
}

#[test]
fn it_says_what_became_of_each_triangle() {
    let layer = |depth: f32, red: f32| {
        [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)]
            .map(|p| (vec4(p.x, p.y, depth, 1.0), Vec4::splat(red)))
    };
    let mesh =
        separate_triangles(&[layer(0.5, 0.1), layer(0.7, 0.2), layer(0.2, -1.0), layer(0.3, 0.4)].concat());
    let mut frame = Frame::new(4, 4);
    frame.draw(
        &mesh,
        Direct(|color: Float4, fragment: &Fragment| {
            fragment.note("twice", color.x * 2.0);
            fragment.discard(color.x.lt(0.0));
            color
        }),
    );
    let probe = frame.probe(1, 2).unwrap();
    let fates: Vec<_> = probe.triangles.iter().map(|triangle| triangle.fate).collect();
    assert_eq!(fates, [Fate::Overdrawn, Fate::Hidden, Fate::Discarded, Fate::Won]);
    assert_eq!(probe.visible().unwrap().value("twice"), Some(&[0.8][..]));
    assert_eq!(probe.linear, [0.4; 4]);
    assert!(frame.probe(4, 0).unwrap_err().to_string().contains("outside the picture, which is 4x4"));
}

#[test]
fn its_barycentrics_are_those_of_the_mesh_even_after_clipping() {
    let ground = scene(
        "image = { width = 64, height = 64 }\ncamera = { position = [3, 1, 0], target = [3, 0, -4] }
         object = [{ mesh = { shape = 'plane', size = 100 } }]",
    );
    let (frame, positions) = (ground.frame(), view(&ground, "position"));
    let probe = frame.probe(40, 50).unwrap();
    let triangle = probe.visible().unwrap();
    let geometry = Geometry::plane(100.0, 1);
    let corners =
        geometry.triangles[triangle.triangle as usize].map(|index| geometry.positions[index as usize]);
    let position = Mat3::from_cols(corners[0], corners[1], corners[2]) * Vec3::from(triangle.barycentrics);
    assert!(position.abs_diff_eq(rgb(&positions, 40, 50), 1e-3));
    let varying = &triangle.varyings[0];
    assert_eq!(Vec3::from_slice(&varying.ddx), rgb(&positions, 41, 50) - rgb(&positions, 40, 50));
    assert_eq!(Vec3::from_slice(&varying.ddy), rgb(&positions, 40, 51) - rgb(&positions, 40, 50));
}
