//! Captures in every form that engines save.

use goldrast::Image;
use goldrast::compare::read_capture;
use goldrast::image::{DynamicImage, ImageBuffer, ImageFormat, Luma, LumaA, Rgb, Rgba};

fn read(name: &str, bytes: &[u8]) -> goldrast::Result<Image> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    read_capture(folder.path().join(name))
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn pattern(alpha: u8) -> Image {
    Image::from_fn(7, 5, |x, y| Rgba([x as u8 * 40, y as u8 * 60, 200, alpha]))
}

#[test]
fn eight_bit_formats_keep_their_colours_and_lose_their_alpha() {
    for (name, format) in
        [("a.png", ImageFormat::Png), ("a.tga", ImageFormat::Tga), ("a.bmp", ImageFormat::Bmp)]
    {
        let without_alpha = DynamicImage::from(pattern(255)).into_rgb8();
        for bytes in [encoded(pattern(0), format), encoded(without_alpha, format)] {
            assert_eq!(read(name, &bytes).unwrap(), pattern(255), "{name}");
            assert_eq!(read(&name.to_uppercase(), &bytes).unwrap(), pattern(255), "{name}");
        }
    }
}

#[test]
fn a_tga_may_start_at_the_bottom() {
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0];
    let image = read("a.tga", &[&header[..], &[1, 2, 3, 4, 5, 6]].concat()).unwrap();
    assert_eq!(*image, [6, 5, 4, 255, 3, 2, 1, 255]);
}

#[test]
fn sixteen_bits_round_to_the_nearest_code() {
    let value = |x: u32, y: u32| (y * 256 + x) as u16;
    let expected = Image::from_fn(256, 256, |x, y| {
        let code = (f64::from(value(x, y)) / 257.0).round() as u8;
        Rgba([code, code, code, 255])
    });
    let images: [DynamicImage; 4] = [
        ImageBuffer::from_fn(256, 256, |x, y| Luma([value(x, y)])).into(),
        ImageBuffer::from_fn(256, 256, |x, y| LumaA([value(x, y), 9])).into(),
        ImageBuffer::from_fn(256, 256, |x, y| Rgb([value(x, y); 3])).into(),
        ImageBuffer::from_fn(256, 256, |x, y| Rgba([value(x, y); 4])).into(),
    ];
    for image in images {
        let color = image.color();
        assert!(read("a.png", &encoded(image, ImageFormat::Png)).unwrap() == expected, "{color:?}");
    }
}

#[test]
fn an_exr_is_clamped_and_encoded() {
    use exr::prelude::{f16, write_rgb_file, write_rgba_file};
    let values = [0.0, 0.002, 0.18, 0.6, 1.0, 7.0, -1.0, f32::INFINITY, f32::NAN];
    let expected = [0, 7, 118, 203, 255, 255, 0, 255, 0].map(|code| [code, 0, 255, 255]).concat();
    let folder = tempfile::tempdir().unwrap();
    let [full, half] = ["full.exr", "HALF.EXR"].map(|name| folder.path().join(name));
    write_rgba_file(&full, values.len(), 1, |x, _| (values[x], 0f32, 1f32, 0f32)).unwrap();
    write_rgb_file(&half, values.len(), 1, |x, _| (f16::from_f32(values[x]), f16::ZERO, f16::ONE)).unwrap();
    assert_eq!(*read_capture(full).unwrap(), expected);
    assert_eq!(*read_capture(half).unwrap(), expected);
}

#[test]
fn a_jpeg_is_refused_under_any_name() {
    let jpeg = b"\xff\xd8\xff\xe0\0\x10JFIF\0";
    for (name, bytes) in [("a.png", &jpeg[..]), ("a", jpeg), ("a.JPG", b""), ("a.jpeg", b"")] {
        let message = read(name, bytes).unwrap_err().to_string();
        assert!([name, "lossy", "PNG"].iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_missing_or_broken_file_is_named() {
    assert!(read_capture("absent.png").unwrap_err().to_string().starts_with("absent.png: "));
    let files = [
        ("cut.png", encoded(pattern(255), ImageFormat::Png)),
        ("cut.tga", encoded(pattern(255), ImageFormat::Tga)),
        ("cut.bmp", encoded(pattern(255), ImageFormat::Bmp)),
        ("cut.exr", encoded(Image::<f32>::new(7, 5), ImageFormat::OpenExr)),
    ];
    for (name, bytes) in files {
        for length in [0, 10, bytes.len() / 2] {
            assert!(read(name, &bytes[..length]).unwrap_err().to_string().contains(name));
        }
    }
}
