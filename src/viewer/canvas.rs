//! The window's own pixels: the picture through the lens, and text over it.

use super::lens::Lens;
use crate::Image;
use glam::{IVec2, UVec2};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use rayon::prelude::*;

const WEIGHT: FontWeight = FontWeight::Regular;
const HEIGHT: RasterHeight = RasterHeight::Size16;
const LETTER: IVec2 = IVec2::new(get_raster_width(WEIGHT, HEIGHT) as i32, HEIGHT.val() as i32);
const PADDING: i32 = 8;

pub const GREY: u32 = 0x10_1418;
pub const RED: u32 = 0x70_0808;
const WHITE: u32 = 0xff_ffff;

/// Pixels as `0x00rrggbb`, top row first.
#[derive(Default)]
pub struct Canvas {
    pub size: UVec2,
    pub pixels: Vec<u32>,
}

impl Canvas {
    /// Fills a window of this size with a picture whose sides are its own over `divisor`, rounded up.
    pub fn show(&mut self, size: UVec2, picture: &Image, divisor: u32, lens: &Lens) {
        let convert = |&[red, green, blue, _]: &[u8; 4]| u32::from_be_bytes([0, red, green, blue]);
        let (width, side) = (size.x as usize, (divisor * lens.power()) as usize);
        let [left, top] = lens.origin().to_array().map(|place| place as usize);
        let (source, stride) = (picture.as_chunks().0, picture.width() as usize);
        self.size = size;
        self.pixels.resize(width * size.y as usize, 0);
        self.pixels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            let source = &source[(top + y) / side * stride..][left / side..stride];
            if side == 1 {
                row.iter_mut().zip(source).for_each(|(pixel, own)| *pixel = convert(own));
            } else {
                let (first, rest) = row.split_at_mut((side - left % side).min(width));
                let runs = std::iter::once(first).chain(rest.chunks_mut(side));
                runs.zip(source).for_each(|(run, own)| run.fill(convert(own)));
            }
        });
    }

    /// Draws a frame around one of the picture's pixels.
    pub fn mark(&mut self, pixel: UVec2, lens: &Lens) {
        let (corner, side) =
            ((pixel * lens.power()).as_ivec2() - lens.origin().as_ivec2(), lens.power() as i32);
        for (gap, color) in [(1, 0), (2, WHITE), (3, WHITE), (4, 0)] {
            let last = side + 2 * gap - 1;
            let edges = (0..=last).flat_map(|along| [[along, 0], [along, last], [0, along], [last, along]]);
            edges.for_each(|place| self.blend(corner - gap + IVec2::from(place), color, u8::MAX));
        }
    }

    /// Draws text on a panel. `corner` is 0 for the left or the top, and 1 for the right or the bottom.
    pub fn panel(&mut self, text: &str, corner: IVec2, color: u32) {
        let lines = fit(text, ((self.size.as_ivec2() - 2 * PADDING) / LETTER).max(IVec2::ONE).as_uvec2());
        let columns = lines.iter().map(Vec::len).max().unwrap_or(0);
        let size = IVec2::new(columns as i32, lines.len() as i32) * LETTER + 2 * PADDING;
        let origin = (self.size.as_ivec2() - size) * corner;
        places(size).for_each(|place| self.blend(origin + place, color, 220));
        for (line, row) in lines.iter().zip(0..) {
            for (&letter, column) in line.iter().zip(0..) {
                let glyph = get_raster(letter, WEIGHT, HEIGHT).or(get_raster('?', WEIGHT, HEIGHT));
                let start = origin + PADDING + IVec2::new(column, row) * LETTER;
                for (place, &ink) in places(LETTER).zip(glyph.map_or(&[][..], |glyph| glyph.pixels())) {
                    self.blend(start + place, WHITE, ink);
                }
            }
        }
    }

    fn blend(&mut self, place: IVec2, color: u32, opacity: u8) {
        if place.as_uvec2().cmplt(self.size).all() {
            let pixel = &mut self.pixels[place.y as usize * self.size.x as usize + place.x as usize];
            let (under, over, opacity) = (pixel.to_le_bytes(), color.to_le_bytes(), u32::from(opacity));
            let mix = |i: usize| (u32::from(under[i]) * (255 - opacity) + u32::from(over[i]) * opacity) / 255;
            *pixel = mix(0) | mix(1) << 8 | mix(2) << 16;
        }
    }
}

fn places(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

/// Wraps long lines, at a space if there is one, and keeps as many as there is room for.
fn fit(text: &str, room: UVec2) -> Vec<Vec<char>> {
    let (mut lines, columns) = (Vec::new(), room.x as usize);
    for mut line in text.lines().map(|line| line.chars().collect::<Vec<_>>()) {
        while line.len() > columns {
            let space = line[..columns].iter().rposition(|&letter| letter == ' ');
            lines.push(line.drain(..space.map_or(columns, |space| space + 1)).collect());
        }
        lines.push(line);
    }
    lines.truncate(room.y as usize);
    lines
}
