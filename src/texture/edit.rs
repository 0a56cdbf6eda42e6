//! Copies of a texture whose mip levels have been changed, to draw what a wrong upload would show.

use super::{FIXED_ONE, Level, Texels, Texture, widened};
use crate::math::block::Row;
use glam::Vec4;

impl Texture {
    /// Hands `edit` each level's width and linear texels, from the largest level and the row at v = 0.
    pub(crate) fn edited(&self, edit: impl FnMut(usize, &mut [Vec4])) -> Self {
        let get = |texel: [u16; 4]| Vec4::from(texel.map(f32::from)) / FIXED_ONE;
        let set = |texel: Vec4| (texel.saturate() * FIXED_ONE + 0.5).to_array().map(|value| value as u16);
        let texels = match &*self.texels {
            Texels::Fixed(texels) => Texels::Fixed(self.edit_levels(texels.clone(), get, set, edit)),
            // An edit may need more than 8 bits.
            Texels::Pairs(texels) => {
                Texels::Fixed(self.edit_levels(texels.iter().copied().map(widened).collect(), get, set, edit))
            }
            Texels::Float(texels) => {
                let (get, set) = (|row: Row| row.to_array().into(), |texel: Vec4| texel.to_array().into());
                Texels::Float(self.edit_levels(texels.clone(), get, set, edit))
            }
        };
        Self { texels: texels.into(), ..self.clone() }
    }

    fn edit_levels<T: Copy>(
        &self,
        mut texels: Vec<T>,
        get: impl Fn(T) -> Vec4,
        set: impl Fn(Vec4) -> T,
        mut edit: impl FnMut(usize, &mut [Vec4]),
    ) -> Vec<T> {
        for &Level { start, stride, width, height } in &self.levels {
            let (start, stride, width, height) =
                (start as usize, stride as usize, width as usize, height as usize);
            let rows = (0..height).flat_map(|y| (0..width).map(move |x| start + (y + 1) * stride + x + 1));
            let mut level: Vec<_> = rows.map(|index| get(texels[index])).collect();
            edit(width, &mut level);
            for y in 0..height + 2 {
                let row = &level[(y + height - 1) % height * width..][..width];
                for (x, column) in (0..stride).zip((0..width).cycle().skip(width - 1)) {
                    texels[start + y * stride + x] = set(row[column]);
                }
            }
        }
        texels
    }
}
