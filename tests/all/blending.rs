//! Alpha, draw state and supersampling in scenes, against answers worked out by hand.

use crate::support::*;
use goldrast::prelude::*;
use goldrast::{Blend, Renderer, Rules};
use proptest::prelude::*;

/// Unlit sheets that fill the picture, each with its height and its material's keys.
fn sheets(settings: &str, sheets: &[(f32, String)]) -> Scene {
    let mut text = format!("{settings}\n{}", from_above(8, 1.0));
    for (index, (height, keys)) in sheets.iter().enumerate() {
        text += &format!(
            "[[object]]\nmesh.shape = 'plane'\nposition = [0, {height}, 0]\nmaterial = 'm{index}'\n"
        );
        text += &format!("[material.m{index}]\nshading = 'unlit'\n{keys}\n");
    }
    scene(&text)
}

proptest! {
    #![proptest_config(cases(48))]

    /// Whatever the order of the file, the picture is that of the sheets laid down from the farthest.
    #[test]
    fn sheets_blend_from_far_to_near(
        layers in prop::collection::vec((prop::array::uniform3(0.0..1.0f32), 0.1..0.9f32, 0..3usize), 1..7),
        heights in Just((0..7).collect::<Vec<u8>>()).prop_shuffle(),
    ) {
        let described = layers.iter().zip(&heights).map(|((color, opacity, kind), &height)| {
            let blend = [String::new(), format!("opacity = {opacity}"), format!("opacity = {opacity}\nblend = 'add'")];
            (height.into(), format!("color = {color:?}\n{}", blend[*kind]))
        });
        let mut sorted: Vec<_> = heights.iter().zip(&layers).collect();
        sorted.sort_by_key(|(height, _)| **height);
        let expected = sorted.into_iter().fold(Vec3::ZERO, |below, (_, &(color, opacity, kind))| {
            let color = Vec3::from(color);
            [color, below.lerp(color, opacity), below + color * opacity][kind]
        });
        let image = linear(&sheets("", &described.collect::<Vec<_>>()).frame());
        prop_assert!(rgb(&image, 3, 5).abs_diff_eq(expected, 1e-5), "{} is not {expected}", rgb(&image, 3, 5));
    }

    #[test]
    fn a_cutoff_leaves_holes_that_write_no_depth(cutoff in 0.0..1.0f32, opacity in 0.5..1.0f32) {
        let keys = format!("color = [1, 0, 0]\nopacity = {opacity}\nopacity_field = 'x'\nalpha_cutoff = {cutoff}");
        let scene = sheets("field.x = { linear = [1, 0], space = 'screen' }", &[(1.0, keys), (0.0, "color = [0, 1, 0]".into())]);
        for (x, _, pixel) in linear(&scene.frame()).enumerate_pixels() {
            let kept = opacity * (x as f32 + 0.5) / 8.0 >= cutoff;
            prop_assert_eq!(pixel.0, if kept { [1.0, 0.0, 0.0, 1.0] } else { [0.0, 1.0, 0.0, 1.0] });
        }
    }

    #[test]
    fn supersampling_is_the_mean_of_a_larger_picture(
        draws in crate::order::draws(), four: bool, power in 1..4u32, size in (1..80u32, 1..40u32), y_up: bool,
    ) {
        let (meshes, times) = (crate::order::meshes(&draws), 1 << power);
        let frame = |scale: u32, supersample| Frame {
            width: size.0 * scale,
            height: size.1 * scale,
            supersample,
            rules: Rules { y_up, ..Rules::default() },
            ..crate::order::frame(&draws, &meshes, four)
        };
        let (small, large) = (frame(1, times), linear(&frame(times, 1)));
        for (x, y, pixel) in linear(&small).enumerate_pixels() {
            let parts = (0..times * times).map(|i| Vec4::from(large[(x * times + i % times, y * times + i / times)].0));
            prop_assert!((parts.sum::<Vec4>() / (times * times) as f32).abs_diff_eq(pixel.0.into(), 1e-4));
        }
        let (x, y) = (size.0 / 2, size.1 / 3);
        prop_assert_eq!(small.probe(x, y).unwrap().encoded, small.render().unwrap()[(x, y)].0);
    }
}

#[test]
fn without_sorting_the_order_of_the_file_stands() {
    let half = |color: &str| format!("color = {color}\nopacity = 0.5");
    let mut scene = sheets("", &[(2.0, half("[1, 0, 0]")), (1.0, half("[0, 1, 0]"))]);
    assert_eq!(rgb(&linear(&scene.frame()), 0, 0), vec3(0.5, 0.25, 0.0));
    scene.sort = false;
    assert_eq!(rgb(&linear(&scene.frame()), 0, 0), vec3(0.25, 0.5, 0.0));
}

#[test]
fn depth_state_decides_what_hides_what() {
    let top = |first: &str, height: f32, second: &str| {
        let layers =
            [(1.0, format!("color = [1, 0, 0]\n{first}")), (height, format!("color = [0, 1, 0]\n{second}"))];
        rgb(&linear(&sheets("", &layers).frame()), 0, 0)
    };
    assert_eq!(top("", 1.0, ""), Vec3::X);
    assert_eq!(top("", 1.0, "depth_test = 'less-equal'"), Vec3::Y);
    assert_eq!(top("", 0.0, "depth_test = 'less-equal'"), Vec3::X);
    assert_eq!(top("", 0.0, "depth_test = 'always'"), Vec3::Y);
    assert_eq!(top("depth_write = false", 0.0, ""), Vec3::Y);
    assert_eq!(top("cull = 'front'", 0.0, ""), Vec3::Y);
}

#[test]
fn a_back_face_is_lit_as_the_other_side() {
    let lit = |turn: u32, cull: &str| {
        let text = format!(
            "light = [{{ to_light = [1, 2, 0] }}]\nmaterial.a.cull = '{cull}'\n\
             object = [{{ mesh.shape = 'plane', material = 'a', rotation = [{turn}, 0, 0] }}]\n{}",
            from_above(8, 1.0)
        );
        linear(&scene(&text).frame())
    };
    assert!(largest_difference(&lit(180, "none"), &lit(0, "back")) < 1e-5);
    assert!(rgb(&lit(180, "none"), 4, 4).x > 0.9);
    assert_eq!(rgb(&lit(180, "back"), 4, 4), Vec3::ZERO);
}

#[test]
fn an_integer_target_clamps_what_lies_below_a_blend() {
    let scene =
        sheets("", &[(0.0, "color = [4, 4, 4]".into()), (1.0, "color = [0, 0, 0]\nopacity = 0.5".into())]);
    assert_eq!(scene.render().unwrap()[(0, 0)].0, [188, 188, 188, 255]);
    assert_eq!(Renderer::new().render::<f32>(&scene.frame()).unwrap()[(0, 0)][0], 2.0);
}

#[test]
fn a_debug_view_does_not_blend() {
    let scene =
        sheets("", &[(0.0, "color = [1, 0, 0]".into()), (1.0, "color = [0, 1, 0]\nblend = 'add'".into())]);
    assert_eq!(scene.frame().draws[1].state.blend, Blend::Add);
    assert_eq!(rgb(&view(&scene, "albedo"), 0, 0), Vec3::Y);
}
