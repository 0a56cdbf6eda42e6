//! One golden against one rendered image.

use super::{Outcome, Record};
use crate::{Image, Result, file};
use image::Rgba;
use std::path::PathBuf;

pub struct Golden {
    pub path: PathBuf,
    /// None if there is no such file.
    pixels: Option<Result<Image>>,
    /// Where a failure leaves the rendered image and the differences.
    evidence: [PathBuf; 2],
}

impl Golden {
    pub fn read(path: PathBuf, evidence: PathBuf) -> Self {
        let pixels = path.exists().then(|| file::read_image(&path).map(Image::from));
        let evidence = ["actual.png", "diff.png"].map(|extension| evidence.with_extension(extension));
        Self { path, pixels, evidence }
    }

    pub fn judge(self, image: &Image, record: impl FnOnce() -> Record) -> Result<Outcome> {
        self.forget_evidence();
        let [actual, diff] = self.evidence;
        let Some(expected) = self.pixels.transpose()? else {
            crate::save(image.clone(), &actual)?;
            return Ok(Outcome::NoGolden { actual });
        };
        if *image == expected {
            return Ok(Outcome::Same);
        }
        let (summary, picture) = differences(image, &expected);
        let summary = format!("{summary}; {}", record().changes_since(&Record::read(&self.path)));
        crate::save(picture, &diff)?;
        crate::save(image.clone(), &actual)?;
        Ok(Outcome::Different { summary, actual, diff })
    }

    pub fn bless(self, image: Image, record: &Record) -> Result<Outcome> {
        self.forget_evidence();
        if matches!(&self.pixels, Some(Ok(old)) if *old == image)
            && record.is_within(&Record::read(&self.path))
        {
            return Ok(Outcome::Same);
        }
        // A golden is kept for long, so it is worth making small, and waiting until the disk has it.
        file::write_with(&self.path, |file| {
            file::encode_png(&image.into(), png::Compression::Balanced, &record.chunks(), file)?;
            file.sync_all()
        })?;
        Ok(Outcome::Blessed)
    }

    /// Removes what an earlier failure left, if anything.
    fn forget_evidence(&self) {
        self.evidence.iter().for_each(|path| drop(std::fs::remove_file(path)));
    }
}

fn differences(image: &Image, expected: &Image) -> (String, Image) {
    let (mut count, mut largest, mut first) = (0u64, 0, None);
    let picture = Image::from_fn(image.width(), image.height(), |x, y| {
        let pixel = image[(x, y)].0;
        let error = |other: &Rgba<u8>| (0..4).map(|i| pixel[i].abs_diff(other[i])).fold(0, u8::max);
        let error = expected.get_pixel_checked(x, y).map_or(u8::MAX, error);
        if error == 0 {
            return Rgba([pixel[1] / 4, pixel[1] / 4, pixel[1] / 4, 255]);
        }
        (count, largest, first) = (count + 1, largest.max(error), first.or(Some((x, y))));
        Rgba([255, if error > 8 { 255 } else { 0 }, 0, 255])
    });
    let ((width, height), (golden_width, golden_height)) = (image.dimensions(), expected.dimensions());
    let summary = match first {
        Some((x, y)) if (width, height) == (golden_width, golden_height) => {
            format!(
                "{count} of {} pixels differ, by up to {largest} codes, the first at ({x}, {y})",
                width * height
            )
        }
        _ => format!("is {width}x{height}, but its golden is {golden_width}x{golden_height}"),
    };
    (summary, picture)
}
