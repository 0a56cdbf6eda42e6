//! The part of a picture that is drawn and measured. Trying many things on a few squares keeps a diagnosis quick.

use crate::{Frame, Image, Renderer, Result, Rules};
use image::GrayImage;
use rayon::prelude::*;
use std::ops::Range;

const SIDE: u32 = 64;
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
        Self::filled(image.dimensions(), true)
    }

    fn filled((width, height): (u32, u32), chosen: bool) -> Self {
        Self { width, height, chosen: vec![chosen; (width.div_ceil(SIDE) * height.div_ceil(SIDE)) as usize] }
    }

    /// At most `count` squares from all over the picture, and more of those in which two images differ.
    pub fn sample(a: &Image, b: &Image, count: usize) -> Self {
        let area = Self::filled(a.dimensions(), false);
        let errors =
            (0..area.chosen.len()).into_par_iter().map(|square| (area.error_in(square, a, b, 0), square));
        let errors = errors.collect();
        area.with_ranked(errors, count, 3)
    }

    /// At most `count` of the squares that have any excess, and more of the worst.
    pub fn worst(excess: &GrayImage, count: usize) -> Self {
        Self::wrong(excess, count, 3)
    }

    /// At most `count` of the squares that have any excess, as typical of them all.
    pub fn typical(excess: &GrayImage, count: usize) -> Self {
        Self::wrong(excess, count, 1)
    }

    fn wrong(excess: &GrayImage, count: usize, power: u32) -> Self {
        let area = Self::filled(excess.dimensions(), false);
        let totals = (0..area.chosen.len()).map(|square| (area.total_in(square, excess), square));
        let totals = totals.filter(|&(total, _)| total > 0).collect();
        area.with_ranked(totals, count, power)
    }

    /// Chooses ranks that grow as a power. A cube gives every one of the worst few, then ever fewer of the rest.
    fn with_ranked(mut self, mut squares: Vec<(u64, usize)>, count: usize, power: u32) -> Self {
        squares.sort_by_key(|&(error, _)| std::cmp::Reverse(error));
        let count = count.min(squares.len());
        for i in 0..count {
            self.chosen[squares[i + (squares.len() - count) * i.pow(power) / count.pow(power)].1] = true;
        }
        self
    }

    /// Those of its squares that are within `reach` pixels of any excess.
    pub fn near(&self, excess: &GrayImage, reach: u32) -> Self {
        let has_excess =
            |square| self.rows(square, reach).any(|row| excess.as_raw()[row].iter().max() > Some(&0));
        let chosen = self.chosen.par_iter().enumerate().map(|(square, &chosen)| chosen && has_excess(square));
        Self { chosen: chosen.collect(), ..*self }
    }

    pub fn with(mut self, other: &Self) -> Self {
        other.squares(true).for_each(|square| self.chosen[square] = true);
        self
    }

    pub fn is_whole(&self) -> bool {
        !self.chosen.contains(&false)
    }

    fn squares(&self, chosen: bool) -> impl Iterator<Item = usize> {
        (0..self.chosen.len()).filter(move |&square| self.chosen[square] == chosen)
    }

    /// The columns and the rows of a square, with a margin.
    fn bounds(&self, square: usize, margin: u32) -> [Range<u32>; 2] {
        let columns = self.width.div_ceil(SIDE);
        [(square as u32 % columns, self.width), (square as u32 / columns, self.height)]
            .map(|(step, size)| (step * SIDE).saturating_sub(margin)..size.min((step + 1) * SIDE + margin))
    }

    /// The columns and the rows of each of its squares, with a margin.
    pub fn rectangles(&self, margin: u32) -> impl Iterator<Item = [Range<u32>; 2]> {
        self.squares(true).map(move |square| self.bounds(square, margin))
    }

    /// The numbers of the pixels in each row of a square, with a margin.
    fn rows(&self, square: usize, margin: u32) -> impl Iterator<Item = Range<usize>> {
        let [columns, rows] = self.bounds(square, margin);
        rows.map(move |y| (y * self.width + columns.start) as usize..(y * self.width + columns.end) as usize)
    }

    /// The numbers of its pixels.
    pub fn pixels(&self) -> impl Iterator<Item = usize> {
        self.squares(true).flat_map(|square| self.rows(square, 0)).flatten()
    }

    /// `inside` within the area, and `outside` elsewhere.
    pub fn lay(&self, mut inside: Image, outside: &Image) -> Image {
        for row in self.squares(false).flat_map(|square| self.rows(square, 0)) {
            inside.as_chunks_mut().0[row.clone()].copy_from_slice(&pixels(outside)[row]);
        }
        inside
    }

    pub fn draw(&self, renderer: &mut Renderer, frame: &Frame, mut image: Image) -> Result<Image> {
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
        let error = |row: Range<usize>| {
            let pairs = pixels(a)[row.clone()].iter().zip(&pixels(b)[row]);
            pairs.map(|(a, b)| u32::from(difference(a, b).saturating_sub(slack).min(CAP))).sum::<u32>()
        };
        self.rows(square, 0).map(error).map(u64::from).sum()
    }

    /// The sum of the excess here.
    pub fn total(&self, excess: &GrayImage) -> u64 {
        self.squares(true).map(|square| self.total_in(square, excess)).sum()
    }

    fn total_in(&self, square: usize, excess: &GrayImage) -> u64 {
        self.rows(square, 0).flat_map(|row| &excess.as_raw()[row]).map(|&excess| u64::from(excess)).sum()
    }
}
