//! The measures of two images, against arithmetic and NVIDIA's FLIP.

use goldrast::Image;
use goldrast::compare::Metrics;
use goldrast::image::Rgba;

type Pattern = fn(u32, u32) -> [u32; 3];

fn image((width, height): (u32, u32), pattern: Pattern) -> Image {
    Image::from_fn(width, height, |x, y| {
        let [red, green, blue] = pattern(x, y).map(|code| code as u8);
        Rgba([red, green, blue, 255])
    })
}

fn ramp(x: u32, y: u32) -> [u32; 3] {
    [x * 3, y * 2, x + y]
}

fn checks(x: u32, y: u32) -> [u32; 3] {
    [255 * ((x / 5 + y / 7) % 2); 3]
}

/// The answers are from `flip_evaluator.evaluate(reference, capture, "LDR")`.
#[test]
fn flip_agrees_with_flip_evaluator() {
    // One size has partial tiles both ways, and the other is smaller than the filters.
    let sizes = [(75, 140), (3, 2)];
    let pairs: [(Pattern, Pattern, [f64; 2]); 6] = [
        (ramp, |x, y| [x * 3 + 1, y * 2, x + y], [0.022_906, 0.008_022]),
        (ramp, |x, y| [x * x * 31 + y * 17, x * y * 13, y * y * 7 + x * 101], [0.805_275, 0.789_404]),
        (checks, |x, y| checks(x + 1, y), [0.421_467, 0.0]),
        (
            |_, _| [20; 3],
            |x, y| [if (x % 13, y % 11) == (0, 0) { 255 } else { 20 }; 3],
            [0.092_96, 0.860_054],
        ),
        (|_, _| [0, 255, 0], |_, _| [0, 0, 255], [1.0, 1.0]),
        (|x, _| [128, 128, 255 * (x / 3 % 2)], |_, y| [128, 128, 255 * (y / 4 % 2)], [0.370_201, 0.0]),
    ];
    for (reference, capture, answers) in pairs {
        for (size, answer) in sizes.into_iter().zip(answers) {
            let flip = Metrics::of(&image(size, reference), &image(size, capture)).unwrap().flip_mean;
            assert!((flip - answer).abs() < 5e-5, "{size:?}: {flip}, not {answer}");
        }
    }
}

#[test]
fn errors_are_counted_in_colour_alone() {
    let reference = image((10, 10), ramp);
    let mut capture = reference.clone();
    capture[(0, 0)][3] = 0;
    let equal = Metrics::of(&reference, &capture).unwrap();
    assert_eq!((equal.differing_pixels, equal.max_error), (0, 0));
    assert_eq!((equal.psnr, equal.flip_mean), (f64::INFINITY, 0.0));

    capture[(9, 9)][0] -= 10;
    capture[(9, 9)][1] += 10;
    capture[(4, 2)][2] += 10;
    let metrics = Metrics::of(&reference, &capture).unwrap();
    assert_eq!((metrics.differing_pixels, metrics.max_error), (2, 10));
    // The mean square is 1.
    assert!((metrics.psnr - 20.0 * 255f64.log10()).abs() < 1e-9);
}

#[test]
fn sizes_must_agree() {
    let error = Metrics::of(&image((4, 2), ramp), &image((2, 4), ramp)).unwrap_err();
    assert_eq!(error.to_string(), "the capture is 2x4, but the reference is 4x2");
}
