//! The part of a picture that is drawn and measured. Trying many things on a few squares keeps a diagnosis quick.

use crate::{Frame, Image, Renderer, Result, Rules};
use rayon::prelude::*;

const SIDE: u32 = 64;
/// How many squares stand for the whole picture.
const SAMPLED: usize = 40;
/// Differences count up to this many codes, so that a few wild pixels cannot outweigh many mild ones.
const CAP: u8 = 32;

/// Draws one subject under some rules. Pixels outside the area may be left out.
pub type Draw<'a> = dyn FnMut(Rules, &Area) -> Result<Image> + 'a;

pub struct Area {
    width: u32,
    height: u32,
    /// One for each square, row by row.
    chosen: Vec<bool>,
}

/// The largest difference among red, green and blue.
#[inline]
pub fn difference(a: &[u8; 4], b: &[u8; 4]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

pub fn pixels(image: &Image) -> &[[u8; 4]] {
    image.as_chunks().0
}

impl Area {
    pub fn whole(image: &Image) -> Self {
        let (width, height) = image.dimensions();
        Self { width, height, chosen: vec![true; (width.div_ceil(SIDE) * height.div_ceil(SIDE)) as usize] }
    }

    /// Some squares from all over the picture, and more of those in which two images differ.
    pub fn sample(a: &Image, b: &Image) -> Self {
        let mut area = Self::whole(a);
        let count = area.chosen.len();
        if count > SAMPLED {
            let errors: Vec<_> =
                (0..count).into_par_iter().map(|square| area.error_in(square, a, b, 0)).collect();
            let mut ranked: Vec<_> = (0..count).collect();
            ranked.sort_by_key(|&square| std::cmp::Reverse(errors[square]));
            area.chosen.fill(false);
            // Ranks that grow as a cube: every one of the worst few, then ever fewer of the rest.
            (0..SAMPLED)
                .for_each(|i| area.chosen[ranked[i + (count - SAMPLED) * i.pow(3) / SAMPLED.pow(3)]] = true);
        }
        area
    }

    pub fn draw(&self, renderer: &mut Renderer, frame: &Frame) -> Result<Image> {
        let mut image = Image::default();
        let has = |x: u32, y: u32| self.chosen[(y / SIDE * self.width.div_ceil(SIDE) + x / SIDE) as usize];
        renderer
            .render_where(frame, &mut image, &|[left, top, bottom]| has(left, top) || has(left, bottom))?;
        Ok(image)
    }

    /// An image that has the pixels which `pixel` gives within the area.
    pub fn paint(&self, pixel: impl Fn(u32, u32) -> [u8; 4] + Sync) -> Image {
        let (mut image, columns) = (Image::new(self.width, self.height), self.width.div_ceil(SIDE) as usize);
        image.as_chunks_mut().0.par_chunks_mut(self.width as usize).enumerate().for_each(|(y, row)| {
            let squares =
                row.chunks_mut(SIDE as usize).zip(0..).zip(&self.chosen[y / SIDE as usize * columns..]);
            for ((row, column), _) in squares.filter(|(_, chosen)| **chosen) {
                row.iter_mut().zip(column * SIDE..).for_each(|(own, x)| *own = pixel(x, y as u32));
            }
        });
        image
    }

    /// How far apart two images are here: the sum of their differences beyond `slack` codes.
    pub fn error(&self, a: &Image, b: &Image, slack: u8) -> u64 {
        let squares = self.chosen.par_iter().enumerate().filter(|(_, chosen)| **chosen);
        squares.map(|(square, _)| self.error_in(square, a, b, slack)).sum()
    }

    fn error_in(&self, square: usize, a: &Image, b: &Image, slack: u8) -> u64 {
        let columns = self.width.div_ceil(SIDE);
        let (left, top) = (square as u32 % columns * SIDE, square as u32 / columns * SIDE);
        let row = |y: u32| {
            let range =
                (y * self.width + left) as usize..(y * self.width + self.width.min(left + SIDE)) as usize;
            let pairs = pixels(a)[range.clone()].iter().zip(&pixels(b)[range]);
            u64::from(
                pairs.map(|(a, b)| u32::from(difference(a, b).saturating_sub(slack).min(CAP))).sum::<u32>(),
            )
        };
        (top..self.height.min(top + SIDE)).map(row).sum()
    }
}
