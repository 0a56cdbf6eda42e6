//! Fields, and what a material does with them.

use crate::support::*;
use goldrast::Image;
use goldrast::effects::noise::Noise;
use goldrast::effects::voronoi::{Output, Voronoi};
use goldrast::prelude::*;
use proptest::prelude::*;

/// The field `f` as grey, on a plane that fills the picture from −4 to 4.
fn grey(side: u32, fields: &str) -> Scene {
    scene(&format!(
        "{}object = [{{ mesh = {{ shape = 'plane', size = 4 }}, material = 'm', scale = 2 }}]
         material.m = {{ shading = 'unlit', paint = [{{ field = 'f', colors = [[0, 0, 0], [64, 64, 64]], stops = [0, 64] }}] }}
         [field]\n{fields}",
        from_above(side, 4.0)
    ))
}

#[track_caller]
fn assert_each(image: &Image<f32>, tolerance: f32, expected: impl Fn(Vec2) -> f32) {
    for (x, y, pixel) in image.enumerate_pixels() {
        let world = (vec2(x as f32, y as f32) + 0.5) * 8.0 / image.width() as f32 - 4.0;
        assert!(
            (pixel[0] - expected(world)).abs() < tolerance,
            "{} at {world}, not {}",
            pixel[0],
            expected(world)
        );
    }
}

#[test]
fn each_space_has_its_coordinates() {
    type Coordinates = fn(Vec2) -> Vec2;
    let uv: Coordinates = |world| vec2(world.x + 4.0, 4.0 - world.y) / 8.0;
    let spaces: [(_, Coordinates); 4] =
        [("uv", uv), ("screen", uv), ("world", |world| world), ("object", |world| world / 2.0)];
    for (space, coordinates) in spaces {
        let field =
            format!("f = {{ linear = [1, 3], space = '{space}', scale = [2, 1], gain = 0.5, bias = 20 }}");
        assert_each(&linear(&grey(8, &field).frame()), 1e-4, |world| {
            coordinates(world).dot(vec2(2.0, 3.0)) * 0.5 + 20.0
        });
    }
}

#[test]
fn each_voronoi_output_is_the_one_that_its_name_says() {
    let cells = Voronoi::default();
    type Expected = fn(&[goldrast::effects::voronoi::Site; 3]) -> Float;
    let outputs: [(_, Expected); 10] = [
        ("'f1'", |sites| sites[0].distance),
        ("'f2'", |sites| sites[1].distance),
        ("'f3'", |sites| sites[2].distance),
        ("'f2-f1'", |sites| sites[1].distance - sites[0].distance),
        ("'f2-f1', squared = true", |sites| {
            dot(sites[1].offset, sites[1].offset) - dot(sites[0].offset, sites[0].offset)
        }),
        ("'random'", |sites| sites[0].random),
        ("'cell-x'", |sites| sites[0].cell.corner().x),
        ("'cell-y'", |sites| sites[0].cell.corner().y),
        ("'point-x'", |sites| sites[0].point.x),
        ("'point-y'", |sites| sites[0].point.y),
    ];
    let picture = |output: &str| {
        linear(
            &grey(8, &format!("f = {{ voronoi = {{ output = {output} }}, space = 'world', bias = 9 }}"))
                .frame(),
        )
    };
    for (output, expected) in outputs {
        assert_each(&picture(output), 1e-4, |world| 9.0 + expected(&cells.nearest(world.into())).lane(0));
    }
    assert_each(&picture("'border'"), 1e-4, |world| 9.0 + cells.border(world.into()).0.lane(0));
    assert_each(&picture("'f1', smooth = 0.3"), 1e-4, |world| {
        9.0 + cells.value(world.into(), Output::SmoothF1(0.3), false).lane(0)
    });
}

#[test]
fn sums_and_products_combine_their_parts() {
    let parts = "a = { noise = { octaves = 3, seed = 2 }, space = 'world' }\nb = { voronoi = {}, space = 'world', scale = 2 }\n";
    let noise =
        |p: Vec2| Noise { octaves: 3, seed: 2, ..Noise::default() }.value_and_gradient(p.into()).0.lane(0);
    let gap = |p: Vec2| Voronoi::default().value((p * 2.0).into(), Output::F2MinusF1, false).lane(0);
    assert_each(&linear(&grey(8, &format!("{parts}f.sum = ['a', 'b']")).frame()), 1e-4, |p| {
        noise(p) + gap(p)
    });
    assert_each(&linear(&grey(8, &format!("{parts}f.product = ['a', 'b']")).frame()), 1e-4, |p| {
        noise(p) * gap(p)
    });
}

#[test]
fn height_picks_from_a_ramp_after_displacement() {
    let sea = scene(&format!(
        "{}object = [{{ mesh = {{ shape = 'plane', size = 8, cells = 200 }}, material = 'm' }}]
         field.depth.height = {{ level = -0.25, gradient = 2 }}
         material.m = {{ shading = 'unlit', wave = [{{}}], paint = [{{ field = 'depth', colors = [[0.2, 0, 0], [1, 0, 0], [0.6, 0, 0]] }}] }}",
        from_above(32, 4.0)
    ));
    assert_each(&linear(&sea.frame()), 2e-3, |world| {
        match ((0.5 * world.x.sin() + 0.25) * 2.0).clamp(0.0, 1.0) {
            low @ ..0.5 => 0.2 + 1.6 * low,
            high => 1.4 - 0.8 * high,
        }
    });
}

#[test]
fn a_height_texture_scrolls_and_moves_vertices() {
    let hills = Texture::open(root().join("scenes/textures/hills.png"), ColorSpace::Linear).unwrap();
    let dunes = scene(&format!(
        "time = 1000002.5\n{}object = [{{ mesh = {{ shape = 'plane', size = 8, cells = 32 }}, material = 'm' }}]
         field.hills = {{ texture = 'textures/hills.png', space = 'world', scale = 0.1, speed = [0.1, 0] }}
         material.m.displace = [{{ field = 'hills', strength = 2 }}]",
        from_above(16, 4.0)
    ));
    // Every pixel's centre is on a vertex.
    let mut heights = view(&dunes, "position");
    heights.pixels_mut().for_each(|pixel| pixel[0] = pixel[1]);
    assert_each(&heights, 1e-3, |world| {
        2.0 * hills.sample_level((world * 0.1 + vec2(0.25, 0.0)).into(), 0.0).x.lane(0)
    });
}

#[test]
fn a_mask_blends_colour_gloss_and_bumps() {
    let picture = |keys: &str| {
        let text = format!(
            "light = [{{ to_light = [0.3, 1, 0] }}]\n{}object = [{{ mesh = {{ shape = 'plane', size = 8 }}, material = 'm' }}]
             field.half = {{ linear = [1, 0], gain = 8, bias = -3.5 }}
             [material.m]\nnormal_map = 'textures/water-normal.png'\n{keys}",
            from_above(32, 4.0)
        );
        linear(&scene(&text).frame())
    };
    let below = "color = [0.1, 0.5, 0.9]\nsmoothness = 0.6\nspecular = [1, 1, 1]";
    let above = "color = [0.7, 0.2, 0]\nsmoothness = 0.1\nspecular = [0.2, 0, 0]\nnormal_strength = 2";
    let (both, below, above) = (
        picture(&format!("{below}\n[material.m.cover]\nmask = 'half'\n{above}")),
        picture(below),
        picture(above),
    );
    for (x, y, _) in both.enumerate_pixels().filter(|(x, ..)| !(14..18).contains(x)) {
        assert!(rgb(&both, x, y).abs_diff_eq(rgb(if x < 14 { &below } else { &above }, x, y), 1e-4));
    }
    assert!(
        !rgb(&both, 16, 9).abs_diff_eq(rgb(&below, 16, 9), 0.05)
            && !rgb(&both, 16, 9).abs_diff_eq(rgb(&above, 16, 9), 0.05)
    );
}

#[test]
fn filtered_lines_come_near_to_a_supersampled_picture() {
    for scale in [0.5, 1.5, 12.0] {
        let lines = |side, filter| {
            linear(&grey(side, &format!("f = {{ voronoi = {{ line_width = 0.06, filter = {filter} }}, space = 'world', scale = {scale} }}")).frame())
        };
        let truth = goldrast::image::imageops::resize(
            &lines(768, false),
            48,
            48,
            goldrast::image::imageops::Triangle,
        );
        let error = |image: Image<f32>| {
            image.iter().zip(truth.iter()).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
        };
        let (plain, filtered) = (error(lines(48, false)), error(lines(48, true)));
        assert!(filtered < 0.5 * plain, "{filtered} against {plain} at scale {scale}");
    }
}

#[test]
fn a_periodic_field_and_its_baked_texture_tile() {
    let parts = "cells = { voronoi = { output = 'f1', squared = true, smooth = 0.3, period = 3 }, space = 'world', scale = 0.75 }
                 noise = { noise = { octaves = 2, period = 2 }, space = 'world', gain = 2 }
                 f.sum = ['cells', 'noise']";
    let mut original = grey(64, parts);
    let field = linear(&original.frame());
    assert!(
        field
            .enumerate_pixels()
            .all(|(x, y, pixel)| (pixel[0] - field[((x + 32) % 64, (y + 32) % 64)][0]).abs() < 1e-5)
    );

    (original.width, original.height) = (512, 512);
    let baked = original.bake("f", None).unwrap();
    assert!(baked.tiles && baked.span == Vec2::splat(4.0));
    assert!(!original.bake("f", Some(Vec2::splat(3.0))).unwrap().tiles);
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    goldrast::save(baked.quantized::<u8>(), path("8.png")).unwrap();
    goldrast::save(baked.quantized::<u16>(), path("16.png")).unwrap();
    goldrast::save(baked.image.clone(), path("32.exr")).unwrap();
    let range = baked.gain_and_bias();
    for (name, (gain, bias), tolerance) in
        [("8.png", range, 0.012), ("16.png", range, 4e-3), ("32.exr", (1.0, 0.0), 4e-3)]
    {
        let stand_in = format!(
            "f = {{ texture = '{}', space = 'world', scale = 0.25, gain = {gain}, bias = {bias} }}",
            path(name).display()
        );
        let (field, texture) = (linear(&grey(1024, parts).frame()), linear(&grey(1024, &stand_in).frame()));
        assert!(
            largest_difference(&field, &texture) < tolerance,
            "{name}: {}",
            largest_difference(&field, &texture)
        );
    }
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn noise_is_a_half_on_the_grid_and_has_the_gradient_that_it_says(p in points(6.0), octaves in 1u32..4, seed: u32) {
        let noise = Noise { octaves, seed, ..Noise::default() };
        prop_assert!(noise.value_and_gradient(floor(p)).0.eq(0.5).all());
        for axis in Vec2::AXES {
            let difference = (noise.value_and_gradient(p + axis / 512.0).0 - noise.value_and_gradient(p - axis / 512.0).0) * 256.0;
            prop_assert!(abs(difference - dot(noise.value_and_gradient(p).1, axis)).lt(3e-3).all());
        }
    }
}
