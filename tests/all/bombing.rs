//! Texture bombing.

use crate::support::*;
use goldrast::Image;
use goldrast::effects::bombing::{Bombing, Method};
use goldrast::effects::hash;
use goldrast::image::{Rgb, RgbImage};
use goldrast::prelude::*;
use proptest::prelude::*;
use std::f32::consts::TAU;

/// Bombs the square from `corner` to `corner + span`, and gives albedo in red and the bump in green and blue.
fn bombed(
    bombing: Bombing,
    albedo: &Texture,
    normal_map: Option<&Texture>,
    corner: Vec2,
    span: f32,
) -> Image<f32> {
    plane(corner, span, |p, fragment| {
        let texels = bombing.sample(fragment, p, Some(albedo), normal_map);
        float4(texels.color.x, texels.bump.x, texels.bump.y, 1.0)
    })
}

fn plane(corner: Vec2, span: f32, shade: impl Fn(Float2, &Fragment) -> Float4 + Sync + Send) -> Image<f32> {
    let mesh = separate_triangles(
        &[vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)].map(|p| (vec4(p.x, p.y, 0.5, 1.0), Vec4::ONE)),
    );
    let mut frame = Frame::new(128, 128);
    frame.draw(
        &mesh,
        Direct(move |_, fragment: &Fragment| shade(fragment.position() * (span / 128.0) + corner, fragment)),
    );
    linear(&frame)
}

/// A texture from a function of UV.
fn texture(width: u32, height: u32, texel: impl Fn(Vec2) -> Vec2) -> Texture {
    let image = RgbImage::from_fn(width, height, |x, y| {
        let value =
            texel(vec2((x as f32 + 0.5) / width as f32, 1.0 - (y as f32 + 0.5) / height as f32)) * 255.0;
        Rgb([value.x.round() as u8, value.y.round() as u8, 0])
    });
    Texture::new(image, ColorSpace::Linear).unwrap()
}

fn ripples() -> Texture {
    texture(128, 64, |uv| Vec2::splat(0.5 + 0.5 * (TAU * uv.x).sin()))
}

fn largest_step(image: &Image<f32>) -> f32 {
    let step = |x: u32, y: u32| {
        (image[(x, y)][0] - image[(x - 1, y)][0]).abs().max((image[(x, y)][0] - image[(x, y - 1)][0]).abs())
    };
    (1..128).flat_map(|y| (1..128).map(move |x| (x, y))).map(|(x, y)| step(x, y)).fold(0.0, f32::max)
}

const CELLS: Method = Method::Cell { samples: 3, sine_hash: false, average: false };

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn hex_is_continuous_where_cells_have_seams(corner in [-40i32..40, -40i32..40], sharpness in 1u32..8) {
        // Around a corner of the square grid, and across several borders of the triangle grid.
        let corner = vec2(corner[0] as f32, corner[1] as f32) - 0.5;
        let step = |method| largest_step(&bombed(Bombing { method, rotation: 1.0, offset: 1.0, ..Bombing::default() }, &ripples(), None, corner, 1.0));
        prop_assert!(step(Method::Hex { sharpness }) < 0.1, "a seam");
        prop_assert!(step(CELLS) > 0.1);
    }

    #[test]
    fn hex_without_randomness_is_plain_tiling(corner in [-9.0..9.0f32, -9.0..9.0], cell_size in 0.3..3.0f32, tiling in 0.2..4.0f32, square: bool) {
        let texture = texture(32, if square { 32 } else { 20 }, |uv| (uv * 5.0).fract());
        let bombing = Bombing { cell_size, tiling, rotation: 0.0, offset: 0.0, ..Bombing::default() };
        let tiled = plane(corner.into(), 5.0, |p, fragment| float4(fragment.sample(&texture, p * (tiling / cell_size)).x, 0.0, 0.0, 1.0));
        prop_assert!(largest_difference(&bombed(bombing, &texture, None, corner.into(), 5.0), &tiled) < 2e-3);
    }

    /// The albedo is a height and the normal map its slope, so the bump must point down the bombed height.
    #[test]
    fn bumps_are_lit_from_the_right_side_at_every_rotation(corner in [-9.0..9.0f32, -9.0..9.0], hex: bool) {
        let slopes = texture(128, 64, |uv| vec2(0.5 - 0.25 * (TAU * uv.x).cos(), 0.5));
        let method = if hex { Method::Hex { sharpness: 400 } } else { Method::Cell { samples: 1, sine_hash: false, average: false } };
        let image = bombed(Bombing { method, rotation: 1.0, ..Bombing::default() }, &ripples(), Some(&slopes), corner.into(), 4.0);
        let agrees = |x: u32, y: u32| {
            let rise = vec2(image[(x + 1, y)][0] - image[(x - 1, y)][0], image[(x, y + 1)][0] - image[(x, y - 1)][0]) * 16.0;
            (rise / -TAU).abs_diff_eq(vec2(image[(x, y)][1], image[(x, y)][2]), 0.04)
        };
        // The rest are on borders between taps.
        let share = (1..127).flat_map(|y| (1..127).map(move |x| (x, y))).filter(|&(x, y)| agrees(x, y)).count() as f32 / 126f32.powi(2);
        prop_assert!(share > 0.8, "{share}");
    }

    #[test]
    fn cell_taps_follow_the_published_formula(p in points(30.0), samples in 1u32..14, sine_hash: bool, average: bool) {
        let bombing = Bombing { method: Method::Cell { samples, sine_hash, average }, cell_size: 2.0, tiling: 1.5, ..Bombing::default() };
        let mut taps = Vec::new();
        bombing.for_each_tap(p, |tap| taps.push(tap));
        prop_assert_eq!(taps.len(), samples as usize);
        for (index, lane) in (0..samples).flat_map(|index| (0..LANES).map(move |lane| (index, lane))) {
            let (p, cell) = (p.lane(lane) / 2.0, (p.lane(lane) / 2.0).floor());
            let sine = |at: Vec2| hash::sine(at.into(), hash::K1).lane(0);
            let first = sine(cell + vec2(17.3, 23.7) * index as f32);
            let r = if sine_hash { vec3(first, sine(cell + 1.0), first) } else { pcg3d_reference(cell.x as i32, cell.y as i32, index).as_vec3() };
            let q = Vec2::from_angle(TAU * 0.5 * r.z).rotate((p - cell) * 1.5 + (r.truncate() - 0.5) * 0.3 - 0.5) + 0.5;
            let weight = if average { 1.0 } else { (1.0 - 0.5 * (q - 0.5).length()).max(0.1) };
            let tap = taps[index as usize];
            prop_assert!(tap.uv.lane(lane).abs_diff_eq(q, 1e-5) && (tap.weight.lane(lane) - weight).abs() < 1e-5);
        }
    }
}

#[test]
fn the_variance_preserving_blend_keeps_the_textures_variance() {
    let texture = texture(128, 128, |uv| {
        Vec2::splat(0.5 + 0.12 * (TAU * 2.0 * uv.x).sin() + 0.12 * (TAU * 3.0 * uv.y).sin())
    });
    let variance = |preserve_variance| {
        let bombing = Bombing {
            method: Method::Hex { sharpness: 1 },
            cell_size: 0.25,
            tiling: 0.25,
            rotation: 1.0,
            offset: 1.0,
            preserve_variance,
        };
        let images = (0..40).map(|i| bombed(bombing, &texture, None, vec2(i as f32 * 3.0, 0.0), 1.0));
        images.map(|image| image.pixels().map(|pixel| (pixel[0] - 0.5).powi(2)).sum::<f32>()).sum::<f32>()
            / (40.0 * 128.0 * 128.0)
    };
    let own = 0.12f32.powi(2);
    assert!((variance(true) / own - 1.0).abs() < 0.05, "{}", variance(true) / own);
    assert!((variance(false) / own - 0.5).abs() < 0.05, "{}", variance(false) / own);
}

#[test]
fn a_scene_bombs_across_the_world_or_across_uv() {
    let picture = |layout: &str| {
        let text = format!(
            "{}object = [{{ mesh = {{ shape = 'plane', size = 4 }}, material = 'm', position = [2, 0, 2], scale = [1, 1, -1] }}]
             [material.m]\ntexture = 'textures/pebbles.png'\nnormal_map = 'textures/pebbles-normal.png'\n{layout}",
            from_above(64, 4.0)
        );
        ["albedo", "normal"].map(|name| view(&scene(&text), name))
    };
    // This plane's UV is a quarter of its world XZ.
    let (world, uv) =
        (picture("bombing = { cell_size = 2 }"), picture("bombing = { space = 'uv', cell_size = 0.5 }"));
    assert!(world.iter().zip(&uv).all(|(world, uv)| largest_difference(world, uv) < 1e-3));
    assert!(largest_difference(&world[0], &picture("tiling = [2, 2]")[0]) > 0.05);
}
