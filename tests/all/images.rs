//! Textures from each kind of image file, and from scenes.

use crate::command::Desk;
use crate::support::*;
use goldrast::ColorSpace;
use goldrast::image::{DynamicImage, Rgba32FImage};
use goldrast::prelude::*;
use std::path::Path;

/// Compares a file's texels with RGBA values, from the top row.
#[track_caller]
pub fn assert_texels(path: &Path, expected: &[f32], tolerance: f32) {
    let texture = Texture::open(path, ColorSpace::Linear).unwrap().with_sampler(goldrast::Sampler::NEAREST);
    let size = texture.size();
    assert_eq!(4 * size.element_product() as usize, expected.len(), "{}", path.display());
    for (index, &expected) in expected.as_chunks::<4>().0.iter().enumerate() {
        let (x, y) = (index % size.x as usize, index / size.x as usize);
        let uv = vec2(x as f32 + 0.5, size.y - y as f32 - 0.5) / size;
        let texel: Vec4 = texture.sample_level(uv.into(), 0.0).lane(0);
        assert!(
            texel.abs_diff_eq(expected.into(), tolerance),
            "{} at {x}, {y}: {texel}, not {expected:?}",
            path.display()
        );
    }
}

#[test]
fn png_tga_and_exr_keep_their_values_at_any_size() {
    let desk = Desk::new();
    let color = |x: u32, y: u32| [x as f32 / 4.3, y as f32 / 2.1, 0.123_456, 1.0 - x as f32 / 7.0].into();
    let floats = DynamicImage::from(Rgba32FImage::from_fn(5, 3, color));
    for (name, image) in [
        ("grey.png", floats.to_luma8().into()),
        ("grey-alpha.png", floats.to_luma_alpha16().into()),
        ("rgb.png", floats.to_rgb8().into()),
        ("rgba.PNG", floats.to_rgba16().into()),
        ("rgba.TGA", floats.to_rgba8().into()),
        ("grey.tga", floats.to_luma8().into()),
        ("floats.exr", floats.clone()),
    ] {
        DynamicImage::save(&image, desk.path(name)).unwrap();
        assert_texels(&desk.path(name), &image.to_rgba32f(), 4e-6);
        let scene = Scene::parse(&format!("material.m.texture = '{name}'"), desk.path("")).unwrap();
        assert_eq!(scene.files(), [desk.path(name)]);
    }
}

#[test]
fn a_palette_takes_its_alpha_from_trns() {
    let desk = Desk::new();
    let mut encoder = png::Encoder::new(std::fs::File::create(desk.path("a.png")).unwrap(), 2, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[255, 0, 0, 0, 0, 255][..]);
    encoder.set_trns(&[51][..]);
    encoder.write_header().unwrap().write_image_data(&[1, 0]).unwrap();
    assert_texels(&desk.path("a.png"), &[0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.2], 1e-6);
}

/// A 3x2 baseline JPEG with one block for each component, each 64 codes above the middle or at it.
fn flat_jpeg(is_bright: &[bool], adobe_transform: Option<u8>) -> Vec<u8> {
    let segment = |marker: u8, body: &[u8]| [&[0xff, marker, 0, body.len() as u8 + 2], body].concat();
    let count = is_bright.len() as u8;
    let each = |rest: &[u8]| (1..=count).flat_map(|id| [&[id], rest].concat()).collect::<Vec<_>>();
    // DC has the codes 000000 for no difference and 000001 for one of three bits. AC has 0 to end a block.
    let dc = [&[0x00, 0, 0, 0, 0, 0, 2][..], &[0; 10], &[0, 3]].concat();
    let ac = [&[0x10, 1][..], &[0; 15], &[0]].concat();
    let mut bits: String =
        is_bright.iter().map(|&bright| if bright { "0000011000" } else { "0000000" }).collect();
    bits += &"1".repeat(bits.len().wrapping_neg() % 8);
    let scan = (0..bits.len()).step_by(8).map(|at| u8::from_str_radix(&bits[at..at + 8], 2).unwrap());
    [
        vec![0xff, 0xd8],
        adobe_transform
            .map_or(Vec::new(), |kind| segment(0xee, &[&b"Adobe\0\x64\0\0\0\0"[..], &[kind]].concat())),
        segment(0xdb, &[&[0][..], &[128; 64]].concat()),
        // Padding, which some cameras write.
        vec![0; 5],
        segment(0xc0, &[vec![8, 0, 2, 0, 3, count], each(&[0x11, 0])].concat()),
        segment(0xc4, &dc),
        segment(0xc4, &ac),
        segment(0xda, &[vec![count], each(&[0]), vec![0, 63, 0]].concat()),
        scan.chain([0xff, 0xd9]).collect(),
    ]
    .concat()
}

#[test]
fn a_jpeg_may_be_grey_ycbcr_or_cmyk() {
    let desk = Desk::new();
    for (jpeg, [r, g, b]) in [
        (flat_jpeg(&[true], None), [192.0; 3]),
        (flat_jpeg(&[false, false, true], None), [128.0 + 1.402 * 64.0, 128.0 - 0.714 * 64.0, 128.0]),
        // Adobe stores inks inverted, so each channel is its value times black's.
        (
            flat_jpeg(&[true, false, false, true], Some(0)),
            [192.0, 128.0, 128.0].map(|ink| ink * 192.0 / 255.0),
        ),
    ] {
        std::fs::write(desk.path("a.jpg"), jpeg).unwrap();
        assert_texels(&desk.path("a.jpg"), &[r / 255.0, g / 255.0, b / 255.0, 1.0].repeat(6), 1.0 / 255.0);
    }
}

#[test]
fn a_truncated_image_is_an_error_that_names_it() {
    let desk = Desk::new();
    for (source, name) in [("models/bricks.jpg", "a.jpg"), ("textures/grid.png", "a.png")] {
        let bytes = std::fs::read(root().join("scenes").join(source)).unwrap();
        for length in (0..bytes.len() - 30).step_by(23) {
            std::fs::write(desk.path(name), &bytes[..length]).unwrap();
            let error = Texture::open(desk.path(name), ColorSpace::Srgb).err();
            assert!(error.is_some_and(|error| error.to_string().contains(name)), "{name} of {length} bytes");
        }
    }
}

fn screen(texture: &str) -> String {
    format!(
        "image = {{ width = 16, height = 16 }}\ncamera = {{ projection = 'orthographic', size = 0.5 }}\n\
         object = [{{ mesh.shape = 'quad', material = 'm' }}]\n\
         material.m = {{ shading = 'unlit', texture = '{texture}' }}"
    )
}

#[test]
fn a_scene_is_a_texture_as_its_picture_is() {
    let desk = Desk::new();
    desk.write("inner/in.toml", &screen("grid.png"));
    std::fs::copy(root().join("scenes/textures/grid.png"), desk.path("inner/grid.png")).unwrap();
    desk.write("out.toml", &screen("inner/in.toml"));
    let [inner, outer] = ["inner/in.toml", "out.toml"].map(|name| Scene::open(desk.path(name)).unwrap());
    assert!(outer.render().unwrap() == inner.render().unwrap());
    assert_eq!(outer.files(), ["out.toml", "inner/grid.png", "inner/in.toml"].map(|name| desk.path(name)));
}

#[test]
fn scenes_as_textures_cannot_go_on_for_ever() {
    let desk = Desk::new();
    desk.write("a.toml", &screen("b.toml"));
    desk.write("b.toml", &screen("./a.toml"));
    desk.run("render a.toml", 2, "would be a texture of itself");
    (0..9).for_each(|depth| desk.write(&format!("{depth}.toml"), &screen(&format!("{}.toml", depth + 1))));
    desk.write("9.toml", "image = { width = 1, height = 1 }");
    desk.run("render 1.toml", 0, "wrote");
    desk.run("render 0.toml", 2, "at most 8 deep");
}
