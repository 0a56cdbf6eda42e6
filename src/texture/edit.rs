//! Copies of a texture whose mip levels have been changed, to draw what a wrong upload would show.

use super::{FIXED_ONE, Level, Texels, Texture, widened};
use crate::math::block::Row;
use glam::Vec4;
use rayon::prelude::*;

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

    fn edit_levels<T: Copy + Send + Sync>(
        &self,
        mut texels: Vec<T>,
        get: impl Fn(T) -> Vec4 + Sync,
        set: impl Fn(Vec4) -> T + Sync,
        mut edit: impl FnMut(usize, &mut [Vec4]),
    ) -> Vec<T> {
        for &Level { start, stride, width, height } in &self.levels {
            let (start, stride, width, height) =
                (start as usize, stride as usize, width as usize, height as usize);
            let bordered = &mut texels[start..start + (height + 2) * stride];
            let mut level = vec![Vec4::ZERO; width * height];
            level.par_chunks_mut(width).zip(bordered[stride + 1..].par_chunks(stride)).for_each(
                |(row, stored)| {
                    row.iter_mut().zip(stored).for_each(|(texel, &stored)| *texel = get(stored));
                },
            );
            edit(width, &mut level);
            bordered.par_chunks_mut(stride).enumerate().for_each(|(y, stored)| {
                let row = &level[(y + height - 1) % height * width..][..width];
                let wrapped = row.iter().cycle().skip(width - 1);
                stored.iter_mut().zip(wrapped).for_each(|(stored, &texel)| *stored = set(texel));
            });
        }
        texels
    }
}
