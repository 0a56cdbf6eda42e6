//! Ways to spoil a port's textures, which all have 8 bits.

use goldrast::export::{MipFormat, Mips, Port};
use goldrast::glam::Vec3;
use goldrast::image::{Rgba, RgbaImage, imageops};

fn of_format(port: &mut Port, format: MipFormat) -> impl Iterator<Item = &mut Mips> {
    port.textures.iter_mut().map(|it| &mut it.mips).filter(move |mips| mips.format == format)
}

pub fn reinterpret(port: &mut Port, from: MipFormat, to: MipFormat) {
    of_format(port, from).for_each(|mips| mips.format = to);
}

fn change_levels(mips: &mut Mips, change: impl Fn(&mut Vec<RgbaImage>)) {
    let mut bytes = mips.bytes.iter().copied();
    let level = |level: u32| {
        let [width, height] = [mips.width, mips.height].map(|side| (side >> level).max(1));
        RgbaImage::from_vec(width, height, bytes.by_ref().take((4 * width * height) as usize).collect())
    };
    let mut levels = (0..mips.levels).map(level).collect::<Option<Vec<_>>>().unwrap();
    change(&mut levels);
    mips.levels = levels.len() as u32;
    mips.bytes = levels.into_iter().flat_map(RgbaImage::into_raw).collect();
}

fn change_all(port: &mut Port, change: fn(&mut Vec<RgbaImage>)) {
    port.textures.iter_mut().for_each(|it| change_levels(&mut it.mips, change));
}

pub fn drop_mips(port: &mut Port) {
    change_all(port, |levels| levels.truncate(1));
}

pub fn flip_rows(port: &mut Port) {
    change_all(port, |levels| levels.iter_mut().for_each(imageops::flip_vertical_in_place));
}

pub fn compress(port: &mut Port) {
    change_all(port, |levels| levels.iter_mut().for_each(through_bc1));
}

pub fn average_codes(port: &mut Port) {
    for mips in of_format(port, MipFormat::Srgb8) {
        change_levels(mips, |levels| {
            for level in 1..levels.len() {
                levels[level] = halved(&levels[level - 1]);
            }
        });
    }
}

fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let four = [0, 1, 2, 3].map(|i| image[((2 * x + i % 2) % width, (2 * y + i / 2) % height)]);
        Rgba([0, 1, 2, 3].map(|i| ((four.iter().map(|it| u32::from(it[i])).sum::<u32>() + 2) / 4) as u8))
    })
}

/// Each 4x4 block keeps four colours, evenly spaced between its two furthest texels in 5:6:5 bits.
fn through_bc1(image: &mut RgbaImage) {
    let (width, height) = image.dimensions();
    let steps = Vec3::new(31.0, 63.0, 31.0) / 255.0;
    for (left, top) in (0..width).step_by(4).flat_map(|x| (0..height).step_by(4).map(move |y| (x, y))) {
        let places = (0..16).map(|i| ((left + i % 4) % width, (top + i / 4) % height));
        let block: Vec<_> =
            places.map(|at| (at, Vec3::from([0, 1, 2].map(|i| image[at][i].into())))).collect();
        let pairs = block.iter().flat_map(|a| block.iter().map(|b| [a.1, b.1]));
        let ends = pairs.max_by_key(|[a, b]| a.distance_squared(*b) as u32).unwrap();
        let [low, high] = ends.map(|end| (end * steps).round() / steps);
        for (at, color) in block {
            let palette = (0..4u8).map(|i| low.lerp(high, f32::from(i) / 3.0));
            let nearest = palette.min_by_key(|it| it.distance_squared(color) as u32).unwrap();
            image[at].0[..3].copy_from_slice(&nearest.round().to_array().map(|it| it as u8));
        }
    }
}
