//! The heat map, whose scale is the same for every case so that a faint error looks faint.

use crate::Image;
use image::{GrayImage, Luma, Rgb, RgbImage, Rgba};

/// The lowest and the highest error of each colour, in codes.
pub(super) const SCALE: [(u8, u8, [u8; 3]); 6] = [
    (1, 1, [59, 82, 196]),
    (2, 2, [141, 72, 204]),
    (3, 8, [214, 62, 140]),
    (9, 32, [247, 108, 60]),
    (33, 96, [252, 184, 44]),
    (97, 255, [252, 252, 170]),
];

/// About how wide the page shows a heat map, in pixels.
const SHOWN_WIDTH: u32 = 400;

/// The largest difference in red, green or blue, if the sizes agree.
pub(super) fn difference(reference: &Image, capture: &Image) -> Option<GrayImage> {
    (reference.dimensions() == capture.dimensions()).then(|| {
        GrayImage::from_fn(reference.width(), reference.height(), |x, y| {
            Luma([(0..3).map(|i| reference[(x, y)][i].abs_diff(capture[(x, y)][i])).fold(0, u8::max)])
        })
    })
}

/// Errors in colour, on a dim copy of the picture that shows where they are.
pub(super) fn paint(errors: &GrayImage, picture: Option<&Image>) -> RgbImage {
    RgbImage::from_fn(errors.width(), errors.height(), |x, y| {
        // A few shades of grey compress well.
        let dim =
            picture.and_then(|image| image.get_pixel_checked(x, y)).map_or(0, |pixel| pixel[1] / 32 * 8);
        Rgb(color(errors[(x, y)][0]).unwrap_or([dim; 3]))
    })
}

/// The worst error in each block of a large map, on a clear ground.
///
/// The page lays this over the map, because a browser that shrinks it would average lone pixels away.
pub(super) fn overview(errors: &GrayImage) -> Option<Image> {
    let block = errors.width().div_ceil(SHOWN_WIDTH);
    (block > 1).then(|| {
        let mut worst = GrayImage::new(errors.width().div_ceil(block), errors.height().div_ceil(block));
        for (x, y, &Luma([error])) in errors.enumerate_pixels() {
            let Luma([largest]) = &mut worst[(x / block, y / block)];
            *largest = error.max(*largest);
        }
        Image::from_fn(worst.width(), worst.height(), |x, y| {
            Rgba(color(worst[(x, y)][0]).map_or([0; 4], |[red, green, blue]| [red, green, blue, u8::MAX]))
        })
    })
}

fn color(error: u8) -> Option<[u8; 3]> {
    SCALE.iter().rfind(|(lowest, ..)| error >= *lowest).map(|&(.., color)| color)
}

/// The first pixel that has the largest error.
pub(super) fn worst(errors: &GrayImage) -> Option<[u32; 2]> {
    errors.enumerate_pixels().min_by_key(|(.., error)| u8::MAX - error[0]).map(|(x, y, _)| [x, y])
}
