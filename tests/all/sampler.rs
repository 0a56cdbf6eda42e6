//! Mip levels and filtering against an `f64` sampler.

use crate::support::*;
use goldrast::glam::{DVec2, DVec4};
use goldrast::image::{DynamicImage, Rgba, RgbaImage};
use goldrast::math::srgb;
use goldrast::prelude::*;
use proptest::prelude::*;

/// Linear texels, bottom row first.
type Level = Vec<Vec<DVec4>>;

fn color_map(texel: DVec4, space: ColorSpace, f: fn(f64) -> f64) -> DVec4 {
    if space == ColorSpace::Srgb { texel.truncate().map(f).extend(texel.w) } else { texel }
}

/// Repeats each texel `to` times and averages runs of `from`, which is the area-weighted mean.
fn shrink(texels: &[DVec4]) -> Vec<DVec4> {
    let (from, to) = (texels.len(), (texels.len() / 2).max(1));
    (0..to).map(|i| (i * from..(i + 1) * from).map(|j| texels[j / to]).sum::<DVec4>() / from as f64).collect()
}

fn transposed(level: Level) -> Level {
    (0..level[0].len()).map(|x| level.iter().map(|row| row[x]).collect()).collect()
}

fn mip_chain(image: &RgbaImage, space: ColorSpace, largest: f64) -> Vec<Level> {
    let decode =
        |pixel: &Rgba<u8>| color_map(DVec4::from(pixel.0.map(f64::from)) / 255.0, space, srgb::decode);
    let mut chain: Vec<Level> = vec![image.rows().rev().map(|row| row.map(decode).collect()).collect()];
    while let Some(last) = chain.last().filter(|level| level.len() * level[0].len() > 1) {
        let narrower = transposed(last.iter().map(|row| shrink(row)).collect());
        chain.push(transposed(narrower.iter().map(|column| shrink(column)).collect()));
    }
    for texel in chain.iter_mut().flatten().flatten() {
        *texel = color_map(
            (color_map(*texel, space, srgb::encode) * largest + 0.500_001).floor() / largest,
            space,
            srgb::decode,
        );
    }
    chain
}

fn bilinear(level: &Level, uv: DVec2) -> DVec4 {
    let size = DVec2::new(level[0].len() as f64, level.len() as f64);
    let p = uv * size - 0.5;
    let texel = |x: f64, y: f64| {
        level[(p.y.floor() + y).rem_euclid(size.y) as usize][(p.x.floor() + x).rem_euclid(size.x) as usize]
    };
    let weight = p - p.floor();
    texel(0.0, 0.0)
        .lerp(texel(1.0, 0.0), weight.x)
        .lerp(texel(0.0, 1.0).lerp(texel(1.0, 1.0), weight.x), weight.y)
}

fn images() -> impl Strategy<Value = RgbaImage> {
    (1u32..40, 1u32..40).prop_flat_map(|(width, height)| {
        prop::collection::vec(any::<u8>(), (width * height * 4) as usize)
            .prop_map(move |bytes| RgbaImage::from_raw(width, height, bytes).unwrap())
    })
}

proptest! {
    #![proptest_config(cases(128))]

    #[test]
    fn matches_an_f64_sampler(
        image in images(), uv in points(3.0), level in -1.0..6.0f32, spread in prop_oneof![Just(0.0f32), Just(0.2)],
        space in prop::sample::select(&[ColorSpace::Srgb, ColorSpace::Linear, ColorSpace::RedGreen][..]), sixteen: bool,
    ) {
        let chain = mip_chain(&image, space, if sixteen { 65_535.0 } else { 255.0 });
        let image = DynamicImage::from(image);
        let texture = Texture::new(if sixteen { image.into_rgba16().into() } else { image }, space).unwrap();
        prop_assert_eq!(texture.level_count(), chain.len());
        let levels = Float::from_fn(|lane| level + spread * lane as f32);
        let actual = texture.sample_level(uv, levels);
        for lane in 0..LANES {
            let level = f64::from(levels.lane(lane)).clamp(0.0, (chain.len() - 1) as f64);
            let at = |level: f64| bilinear(&chain[level as usize], uv.lane(lane).as_dvec2());
            let mut expected = at(level.floor()).lerp(at(level.ceil()), level.fract());
            if space == ColorSpace::RedGreen {
                (expected.z, expected.w) = (0.0, 1.0);
            }
            // Under half of the smallest sRGB step.
            prop_assert!(actual.lane(lane).as_dvec4().abs_diff_eq(expected, 1.3e-4), "{} is not {expected}", actual.lane(lane));
        }
    }

    #[test]
    fn the_level_is_that_of_the_longer_coarse_gradient(slopes in prop::array::uniform4(-0.2..0.2f32), bias in -0.5..1.0f32) {
        let texture = Texture::new(RgbaImage::new(256, 64), ColorSpace::Srgb).unwrap();
        let (across, down) = (vec2(slopes[0], slopes[1]), vec2(slopes[2], slopes[3]));
        let mesh = separate_triangles(&[vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)].map(|p| (vec4(p.x, p.y, 0.5, 1.0), Vec4::ONE)));
        let mut frame = Frame { view: Some("mip-level".into()), ..Frame::new(2, 2) };
        frame.rules.mip_bias = bias;
        frame.draw(&mesh, Direct(|_, fragment: &Fragment| {
            // The last term is in fine-grained derivatives only.
            let p = floor(fragment.position());
            fragment.sample(&texture, across * p.x + down * p.y + p.x * p.y)
        }));
        let expected = ((across * texture.size()).length().max((down * texture.size()).length()).log2() + bias).clamp(0.0, 8.0);
        prop_assert!(linear(&frame).pixels().all(|pixel| (pixel[0] - expected).abs() < 1e-4));
    }
}

#[test]
fn every_srgb_code_survives_sampling_and_encoding() {
    let image = RgbaImage::from_fn(256, 1, |x, _| Rgba([x as u8; 4]));
    let texture = Texture::new(image.clone(), ColorSpace::Srgb).unwrap();
    let mesh = separate_triangles(
        &[vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)].map(|p| (vec4(p.x, p.y, 0.5, 1.0), Vec4::ONE)),
    );
    let mut frame = Frame::new(256, 1);
    frame.draw(
        &mesh,
        Direct(|_, fragment: &Fragment| {
            texture.sample_level(fragment.position() / fragment.resolution(), 0.0)
        }),
    );
    assert_eq!(frame.render().unwrap(), image);
}

#[test]
fn float_texels_are_neither_clamped_nor_rounded() {
    let image = goldrast::Image::<f32>::from_fn(2, 1, |x, _| Rgba([[-3.0, 1000.5][x as usize]; 4]));
    let texture = Texture::new(image, ColorSpace::Linear).unwrap();
    assert_eq!(texture.sample_level(vec2(0.25, 0.5).into(), 0.0).lane(0), Vec4::splat(-3.0));
    assert_eq!(texture.mean(), Vec4::splat(498.75));
}
