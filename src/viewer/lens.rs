//! Magnifies part of the picture, without drawing it any finer.

use glam::{DVec2, UVec2};

const MOST_DOUBLINGS: u32 = 6;

#[derive(Clone, Copy, Default)]
pub struct Lens {
    doublings: u32,
    /// The window's top-left corner in the magnified picture.
    origin: DVec2,
}

impl Lens {
    /// The side of one of the picture's pixels in the window.
    pub fn power(&self) -> u32 {
        1 << self.doublings
    }

    pub fn origin(&self) -> UVec2 {
        self.origin.as_uvec2()
    }

    /// The picture's pixel at a place in the window, if that is inside it.
    pub fn pixel_at(&self, place: DVec2, size: UVec2) -> Option<UVec2> {
        let inside = place.min_element() >= 0.0 && place.as_uvec2().cmplt(size).all();
        inside.then(|| (self.origin() + place.as_uvec2()) / self.power())
    }

    pub fn magnify(&mut self, doublings: i32, place: DVec2, size: UVec2) {
        let place = place.clamp(DVec2::ZERO, size.as_dvec2() - 1.0).floor();
        let fixed = (self.origin + place + 0.5) / f64::from(self.power());
        self.doublings = self.doublings.saturating_add_signed(doublings).min(MOST_DOUBLINGS);
        self.origin = fixed * f64::from(self.power()) - place - 0.5;
        self.slide(DVec2::ZERO, size);
    }

    /// Drags the picture, as far as its edges.
    pub fn slide(&mut self, drag: DVec2, size: UVec2) {
        self.origin = (self.origin - drag).clamp(DVec2::ZERO, (size * (self.power() - 1)).as_dvec2());
    }
}
