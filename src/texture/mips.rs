//! Builds mip levels in linear `f64`, and rounds them as a GPU would store them.

use super::ColorSpace;
use crate::math::srgb;
use glam::DVec4;
use image::{ColorType, DynamicImage, ImageBuffer, Rgba};
use rayon::prelude::*;

/// Replaces the vector's contents with one row of linear texels. Row 0 is the bottom.
pub type ReadRow<'a> = &'a (dyn Fn(usize, &mut Vec<[f64; 4]>) + Sync);

/// The image that a texture is made from.
pub enum Source {
    Eight(ImageBuffer<Rgba<u8>, Vec<u8>>, Codes),
    Sixteen(ImageBuffer<Rgba<u16>, Vec<u16>>, Codes),
    Float(ImageBuffer<Rgba<f32>, Vec<f32>>),
}

/// What an integer image's codes mean.
pub struct Codes {
    space: ColorSpace,
    largest: f64,
    /// The linear colour of each code.
    colors: Vec<f64>,
    /// The least linear colour that rounds to each code but the first.
    thresholds: Vec<f64>,
}

/// A mean that is exactly half-way rounds up, even when `f64` has missed the half by a little.
const HALF: f64 = 0.5 + 1e-6;

impl Codes {
    fn new(largest: u16, space: ColorSpace) -> Self {
        let linear = |code: f64| match space {
            ColorSpace::Srgb => srgb::decode(code / f64::from(largest)),
            ColorSpace::Linear | ColorSpace::RedGreen => code / f64::from(largest),
        };
        let colors = (0..=largest).map(|code| linear(code.into())).collect();
        let thresholds = (1..=largest).map(|code| linear(f64::from(code) - HALF)).collect();
        Self { space, largest: largest.into(), colors, thresholds }
    }

    fn decode<T: Into<usize> + Copy>(&self, &[r, g, b, a]: &[T; 4]) -> [f64; 4] {
        [self.colors[r.into()], self.colors[g.into()], self.colors[b.into()], a.into() as f64 / self.largest]
    }

    fn round(&self, [r, g, b, a]: [f64; 4]) -> [f64; 4] {
        let data = |value: f64| (value * self.largest + HALF) as usize;
        let color = |value: f64| match self.space {
            ColorSpace::Srgb => self.thresholds.partition_point(|&threshold| threshold <= value),
            ColorSpace::Linear | ColorSpace::RedGreen => data(value),
        };
        self.decode(&[color(r), color(g), color(b), data(a)])
    }
}

impl Source {
    pub fn new(image: DynamicImage, space: ColorSpace) -> Self {
        use ColorType::*;
        match image.color() {
            L8 | La8 | Rgb8 | Rgba8 => Self::Eight(image.into_rgba8(), Codes::new(u8::MAX.into(), space)),
            L16 | La16 | Rgb16 | Rgba16 => Self::Sixteen(image.into_rgba16(), Codes::new(u16::MAX, space)),
            _ => Self::Float(image.into_rgba32f()),
        }
    }

    pub fn is_8_bit(&self) -> bool {
        matches!(self, Self::Eight(..))
    }

    /// Calls `level` with the number and the rounded rows of each level, largest first.
    pub fn for_each_level(&self, mut level: impl FnMut(usize, ReadRow)) {
        let top: ReadRow = &|y, row| self.read_row(y, row);
        level(0, top);
        let (mut above, mut size) = (None::<Unrounded>, self.size());
        for index in 1..=size.0.max(size.1).ilog2() as usize {
            let halved = match &above {
                None => halve(size, top),
                Some(above) => halve(size, &|y, row| above.row(y).clone_into(row)),
            };
            level(index, &|y, row| {
                row.clear();
                row.extend(halved.row(y).iter().map(|&texel| self.round(texel)));
            });
            size = (halved.width, halved.texels.len() / halved.width);
            above = Some(halved);
        }
    }

    fn size(&self) -> (usize, usize) {
        let (width, height) = match self {
            Self::Eight(image, _) => image.dimensions(),
            Self::Sixteen(image, _) => image.dimensions(),
            Self::Float(image) => image.dimensions(),
        };
        (width as usize, height as usize)
    }

    fn read_row(&self, y: usize, row: &mut Vec<[f64; 4]>) {
        let (width, height) = self.size();
        let range = (height - 1 - y) * width * 4..(height - y) * width * 4;
        row.clear();
        match self {
            Self::Eight(image, codes) => {
                row.extend(image.as_raw()[range].as_chunks().0.iter().map(|t| codes.decode(t)))
            }
            Self::Sixteen(image, codes) => {
                row.extend(image.as_raw()[range].as_chunks().0.iter().map(|t| codes.decode(t)))
            }
            Self::Float(image) => {
                row.extend(image.as_raw()[range].as_chunks().0.iter().map(|t| t.map(f64::from)))
            }
        }
    }

    fn round(&self, texel: [f64; 4]) -> [f64; 4] {
        match self {
            Self::Eight(_, codes) | Self::Sixteen(_, codes) => codes.round(texel),
            Self::Float(_) => texel,
        }
    }
}

struct Unrounded {
    width: usize,
    texels: Vec<[f64; 4]>,
}

impl Unrounded {
    fn row(&self, y: usize) -> &[[f64; 4]] {
        &self.texels[y * self.width..][..self.width]
    }
}

fn halve((width, height): (usize, usize), read_row: ReadRow) -> Unrounded {
    let (new_width, new_height) = ((width / 2).max(1), (height / 2).max(1));
    let columns: Vec<Vec<_>> = (0..new_width).map(|x| shares(x, width, new_width).collect()).collect();
    let mut texels = vec![[0.0; 4]; new_width * new_height];
    texels.par_chunks_mut(new_width).enumerate().for_each_init(Vec::new, |source, (y, row)| {
        // Reading memory that was never written costs a second page fault, and stops the other threads.
        row.fill([0.0; 4]);
        for (source_y, row_share) in shares(y, height, new_height) {
            read_row(source_y, source);
            for (texel, column) in row.iter_mut().zip(&columns) {
                let mean: DVec4 = column.iter().map(|&(x, share)| DVec4::from(source[x]) * share).sum();
                *texel = (DVec4::from(*texel) + mean * row_share).into();
            }
        }
    });
    Unrounded { width: new_width, texels }
}

/// The texels that texel `index` covers when `from` of them shrink to `to`, and the share of each.
fn shares(index: usize, from: usize, to: usize) -> impl Iterator<Item = (usize, f64)> {
    let (start, end) = (index * from, (index + 1) * from);
    (start / to..end.div_ceil(to))
        .map(move |i| (i, (end.min((i + 1) * to) - start.max(i * to)) as f64 / from as f64))
}
