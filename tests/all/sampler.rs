//! Mip levels and filtering against an `f64` sampler.

use crate::support::*;
use goldrast::glam::{DVec2, DVec4};
use goldrast::image::{DynamicImage, Rgba, RgbaImage};
use goldrast::math::srgb;
use goldrast::prelude::*;
use goldrast::{Filter, Rules, Sampler, Wrap};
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

fn wrapped(index: f64, size: f64, wrap: Wrap) -> usize {
    (match wrap {
        Wrap::Repeat => index.rem_euclid(size),
        Wrap::Clamp => index.clamp(0.0, size - 1.0),
        Wrap::Mirror => index.rem_euclid(2.0 * size).min((-1.0 - index).rem_euclid(2.0 * size)),
    }) as usize
}

fn filtered(level: &Level, uv: DVec2, filter: Filter, wrap: [Wrap; 2]) -> DVec4 {
    let size = DVec2::new(level[0].len() as f64, level.len() as f64);
    let p = if filter == Filter::Nearest { (uv * size).floor() } else { uv * size - 0.5 };
    let texel = |x: f64, y: f64| {
        level[wrapped(p.y.floor() + y, size.y, wrap[1])][wrapped(p.x.floor() + x, size.x, wrap[0])]
    };
    let weight = p - p.floor();
    texel(0.0, 0.0)
        .lerp(texel(1.0, 0.0), weight.x)
        .lerp(texel(0.0, 1.0).lerp(texel(1.0, 1.0), weight.x), weight.y)
}

/// Vulkan's texel filtering, from its specification.
fn sampled(chain: &[Level], sampler: &Sampler, uv: DVec2, level: f32) -> DVec4 {
    let level = f64::from(level.clamp(sampler.levels[0], sampler.levels[1]));
    let filter = if level > 0.0 { sampler.minify } else { sampler.magnify };
    let level = level.clamp(0.0, (chain.len() - 1) as f64);
    let level = if sampler.mip == Filter::Nearest { (level + 0.5).ceil() - 1.0 } else { level };
    let at = |level: f64| filtered(&chain[level as usize], uv, filter, sampler.wrap);
    at(level.floor()).lerp(at(level.ceil()), level.fract())
}

pub fn samplers() -> impl Strategy<Value = Sampler> {
    let filters = prop::array::uniform3(prop::sample::select(&[Filter::Nearest, Filter::Linear][..]));
    let wraps = prop::array::uniform2(prop::sample::select(&[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror][..]));
    let levels = prop_oneof![3 => Just([0.0, 32.0]), 1 => (0.0..3.0f32, 0.0..2.0f32).prop_map(|(low, more)| [low, low + more])];
    let any = (filters, wraps, levels).prop_map(|([magnify, minify, mip], wrap, levels)| Sampler {
        magnify,
        minify,
        mip,
        wrap,
        levels,
        ..Sampler::default()
    });
    prop_oneof![1 => Just(Sampler::default()), 2 => any]
}

/// Shades one quad, given each pixel's column and row.
fn shaded(
    view: Option<&str>,
    rules: Rules,
    shade: impl Fn(Float2, &Fragment) -> Float4 + Sync,
) -> goldrast::Image<f32> {
    let mesh = separate_triangles(
        &[vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)].map(|p| (vec4(p.x, p.y, 0.5, 1.0), Vec4::ONE)),
    );
    let mut frame = Frame { view: view.map(str::to_owned), rules, ..Frame::new(2, 2) };
    frame.draw(&mesh, Direct(|_, fragment: &Fragment| shade(floor(fragment.position()), fragment)));
    linear(&frame)
}

fn images() -> impl Strategy<Value = RgbaImage> {
    (1u32..40, 1u32..40).prop_flat_map(|(width, height)| {
        prop::collection::vec(any::<u8>(), (width * height * 4) as usize)
            .prop_map(move |bytes| RgbaImage::from_raw(width, height, bytes).unwrap())
    })
}

proptest! {
    #![proptest_config(cases(256))]

    #[test]
    fn matches_an_f64_sampler(
        image in images(), uv in points(3.0), level in -1.0..6.0f32, spread in prop_oneof![Just(0.0f32), Just(0.2)],
        space in prop::sample::select(&[ColorSpace::Srgb, ColorSpace::Linear, ColorSpace::RedGreen][..]), sixteen: bool,
        sampler in samplers(),
    ) {
        let chain = mip_chain(&image, space, if sixteen { 65_535.0 } else { 255.0 });
        let image = DynamicImage::from(image);
        let texture = Texture::new(if sixteen { image.into_rgba16().into() } else { image }, space).unwrap().with_sampler(sampler);
        // On a grid, so that ties between texels are exact, and common.
        let uv = if [sampler.magnify, sampler.minify].contains(&Filter::Nearest) { round(uv * 64.0) / 64.0 } else { uv };
        prop_assert_eq!(texture.level_count(), chain.len());
        let levels = Float::from_fn(|lane| level + spread * lane as f32);
        let actual = texture.sample_level(uv, levels);
        for lane in 0..LANES {
            let mut expected = sampled(&chain, &sampler, uv.lane(lane).as_dvec2(), levels.lane(lane));
            if space == ColorSpace::RedGreen {
                (expected.z, expected.w) = (0.0, 1.0);
            }
            // Under half of the smallest sRGB step.
            prop_assert!(actual.lane(lane).as_dvec4().abs_diff_eq(expected, 1.3e-4), "{} is not {expected}", actual.lane(lane));
        }
    }

    #[test]
    fn the_level_is_that_of_the_longer_coarse_gradient(
        slopes in prop::array::uniform4(-0.2..0.2f32), biases in prop::array::uniform3(-0.5..1.0f32),
    ) {
        let sampler = Sampler { bias: biases[0], ..Sampler::default() };
        let texture = Texture::new(RgbaImage::new(256, 64), ColorSpace::Srgb).unwrap().with_sampler(sampler);
        let (across, down) = (vec2(slopes[0], slopes[1]), vec2(slopes[2], slopes[3]));
        let levels = shaded(Some("mip-level"), Rules { mip_bias: biases[1], ..Rules::default() }, |p, fragment| {
            // The last term is in fine-grained derivatives only.
            fragment.sample_bias(&texture, across * p.x + down * p.y + p.x * p.y, biases[2])
        });
        let unbiased = (across * texture.size()).length().max((down * texture.size()).length()).log2();
        let expected = (unbiased + biases.iter().sum::<f32>()).clamp(0.0, 8.0);
        prop_assert!(levels.pixels().all(|pixel| (pixel[0] - expected).abs() < 1e-4));
    }

    /// Stripes along the long axis of a footprint stay crisp, and stripes across it average out.
    #[test]
    fn anisotropy_blurs_along_the_footprint_only(ratio in 4.0..16.0f32, place in 0.0..1.0f32, stripe in 0u8..16, turned: bool) {
        let turn = |v: Vec2| if turned { vec2(v.y, v.x) } else { v };
        let read = |vertical: bool, anisotropy: u8| {
            let image = RgbaImage::from_fn(64, 64, |x, y| Rgba([255 * (if vertical { x } else { 63 - y } % 2) as u8; 4]));
            let texture = Texture::new(image, ColorSpace::Linear).unwrap().with_sampler(Sampler { anisotropy, ..Sampler::default() });
            let [uv, ddx, ddy] = [vec2(place * 64.0, f32::from(stripe) + 0.5), vec2(ratio, 0.0), Vec2::Y].map(|v| (turn(v) / 64.0).into());
            shaded(None, Rules::default(), |_, fragment| fragment.sample_grad(&texture, uv, ddx, ddy))[(0, 0)][0]
        };
        prop_assert!((read(turned, 16) - f32::from(stripe % 2)).abs() < 1e-3);
        prop_assert!((read(turned, 1) - 0.5).abs() < 0.01);
        prop_assert!((read(!turned, 16) - 0.5).abs() < 0.15);
        // Too few taps take a coarser level, and do not alias.
        prop_assert!((read(!turned, 2) - 0.5).abs() < 0.01);
    }
}

#[test]
fn a_scene_gives_its_textures_their_sampler() {
    let sampler_of = |keys: &str| {
        let scene = scene(&format!(
            "object = [{{ mesh.shape = 'quad', material = 'a' }}]\nmaterial.a = {{ texture = 'textures/grid.png', sampler = {{ {keys} }} }}"
        ));
        let draw = scene.draws().next().unwrap();
        *draw.shader.material().surface.maps.as_ref().unwrap().texture.as_ref().unwrap().sampler()
    };
    assert_eq!(sampler_of(""), Sampler::TRILINEAR);
    assert_eq!(sampler_of("filter = 'nearest', level = 2"), Sampler { levels: [2.0; 2], ..Sampler::NEAREST });
    assert_eq!(
        sampler_of("anisotropy = 8, bias = -1, wrap = 'mirror', wrap_v = 'clamp'"),
        Sampler { anisotropy: 8, bias: -1.0, wrap: [Wrap::Mirror, Wrap::Clamp], ..Sampler::TRILINEAR }
    );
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
